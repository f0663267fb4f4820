"""`openzim-fast download-models`"""

from argparse import Namespace

from openzim_fast.errors import ConfigError, ZimError
from openzim_fast.models import store as models
from openzim_fast.settings import Settings


def download_models(given: Namespace, settings: Settings) -> int:
    store = models.ModelStore(settings)
    # Asking by name is consent, even where the server itself may not download.
    store.may_download = True
    chosen = given.reranker_model_id or settings.ml.reranker.model_id
    defaults = [model for model in models.DEFAULTS if not (given.english_only and model is models.MULTILINGUAL)]
    try:
        from openzim_fast.models.encoder import Encoder
    except ImportError as error:
        raise ConfigError("The reranker is not installed. Install openzim-fast with its [reranker] extra.") from error
    for model in [models.named(chosen)] if chosen else defaults:
        try:
            # Staged afresh, so that this command also mends a damaged folder.
            Encoder(store.stage(model, force=True)).score("a test", ["of the model"])
        # Five libraries and the network can fail here, each with exceptions of its own.
        except Exception as error:
            raise ZimError(f"{model.id} cannot be staged: {error}. Check its name and the network.") from error
        print(f"Staged {model.id}")
    print(f"For another machine, copy {store.folder} and set OPENZIM_MCP_ML__RERANKER__CACHE_DIR to the copy.")
    return 0
