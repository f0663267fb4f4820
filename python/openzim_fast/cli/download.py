"""`openzim-fast download-models`"""

from argparse import Namespace
from contextlib import closing

from openzim_fast.errors import ConfigError, ZimError
from openzim_fast.models import store as models
from openzim_fast.models.runner import NOT_INSTALLED, ModelFailed, Runner, stage
from openzim_fast.settings import Settings


def download_models(given: Namespace, settings: Settings) -> int:
    store = models.ModelStore.of(settings)
    # Asking by name is consent, even where the server itself may not download.
    store.may_download = True
    chosen = given.reranker_model_id or settings.ml.reranker.model_id
    wanted: tuple[models.Model, ...] = models.ENGLISH if given.english_only else models.DEFAULTS
    if chosen:
        wanted = (models.named(chosen), *(model for model in wanted if model.is_embedder))
    if not Runner(settings).is_installed:
        raise ConfigError(NOT_INSTALLED)
    for model in wanted:
        try:
            # Staged afresh, so that this command also mends a damaged folder.
            stage(model, store, force=True)
            with closing(Runner(settings)) as runner:
                runner.load(model)
        except (ModelFailed, OSError) as error:
            raise ZimError(f"{model.id} cannot be staged: {error}. Check its name and the network.") from error
        print(f"Staged {model.id}")
    print(f"For another machine, copy {store.folder} and set OPENZIM_MCP_ML__RERANKER__CACHE_DIR to the copy.")
    return 0
