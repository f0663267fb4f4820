"""The models, and the folder in which they are kept compiled."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from openzim_fast.errors import ConfigError
from openzim_fast.models import integrity
from openzim_fast.settings import Settings
from openzim_fast.system import expanded

# Raised whenever the same weights would compile to a different graph.
GRAPH_VERSION = 1
_ABANDONED_SECONDS = 86_400
_SOURCE_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Model(NamedTuple):
    id: str
    revision: str | None = None
    digest: str | None = None
    """Of its compiled weights, as `integrity.weights_digest` gives it."""
    is_embedder: bool = False


TINY = Model(
    "cross-encoder/ms-marco-TinyBERT-L2-v2",
    "81d1926f67cb8eee2c2be17ca9f793c7c3bd20cc",
    "bfc6ead91a8297043565a9326da819b1",
)
MINI = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "845d258e9b5b73a63830462f14d50d6e",
)
MULTILINGUAL = Model(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "1427fd652930e4ba29e8149678df786c240d8825",
    "613afe8145313a67ad7b9c3ad6df7ea4",
)
EMBEDDER = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "fde3854651fd1b659f134bbc95ad97e6",
    is_embedder=True,
)
MULTILINGUAL_EMBEDDER = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "50920c5e93fee7e50def504e6e9d3692",
    is_embedder=True,
)
ENGLISH = (TINY, MINI, EMBEDDER)
DEFAULTS = (*ENGLISH, MULTILINGUAL, MULTILINGUAL_EMBEDDER)


def embedder_for(language: str) -> Model:
    return EMBEDDER if language == "en" else MULTILINGUAL_EMBEDDER


def named(model_id: str) -> Model:
    return next((model for model in (TINY, MINI, MULTILINGUAL) if model.id == model_id), Model(model_id))


class ModelStore:
    """A folder of compiled models. It refers to nothing outside itself, so it can be carried elsewhere."""

    def __init__(self, folder: Path, *, may_download: bool) -> None:
        self.folder, self.may_download = folder, may_download

    @classmethod
    def of(cls, settings: Settings) -> Self:
        own = settings.ml.reranker.cache_dir
        offline = os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE")
        folder = expanded(own) if own else settings.cache_dir / "models"
        return cls(folder, may_download=settings.ml.reranker.allow_model_download and not offline)

    def location(self, model: Model) -> Path:
        local = expanded(model.id)
        if (local / "model.onnx").is_file():
            return local
        if local.is_dir():
            weights = (local / "model.safetensors").stat()
            identity = f"{local.resolve()} {weights.st_size} {weights.st_mtime_ns}"
            name = f"local-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]}"
        else:
            name = re.sub(r"[^\w.-]", "--", model.id) + (f"-{model.revision[:12]}" if model.revision else "")
        return self.folder / f"{name}-v{GRAPH_VERSION}"

    def is_staged(self, model: Model) -> bool:
        return all((self.location(model) / name).is_file() for name in integrity.FILES)

    def is_sealed(self, model: Model) -> bool:
        """A quicker test than `is_whole`, which needs no model library and may fail a whole one."""
        return self.is_staged(model) and bool(integrity.is_sealed(self.location(model)))

    def is_whole(self, model: Model) -> bool:
        return self.is_staged(model) and integrity.is_whole(self.location(model), model.digest)

    def stage(self, model: Model, *, force: bool = False) -> Path:
        """The folder that holds the compiled model, after any download and compilation."""
        target = self.location(model)
        is_ours = target.parent == self.folder
        if not (force and is_ours) and self.is_whole(model):
            if is_ours and not (target / integrity.MANIFEST).exists():
                # The manifest makes the next check quicker. The folder may be read-only.
                with suppress(OSError):
                    integrity.seal(target)
            return target
        damaged = ConfigError(f"{target} is damaged. Copy it again")
        if not is_ours:
            raise damaged
        try:
            source = self.source(model)
        except ConfigError as error:
            raise damaged if self.is_staged(model) else error from None
        self._compile(model, source, target, force=force)
        return target

    def _compile(self, model: Model, source: Path, target: Path, *, force: bool) -> None:
        from openzim_fast.models.graph import compile_model

        self.folder.mkdir(parents=True, exist_ok=True)
        for leftover in self.folder.glob("*.tmp"):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=self.folder, suffix=".tmp") as scratch:
            (made := Path(scratch, "model")).mkdir()
            compile_model(source, made / "model.onnx", is_embedder=model.is_embedder)
            shutil.copyfile(source / "tokenizer.json", made / "tokenizer.json")
            if not integrity.is_whole(made, model.digest):
                raise ConfigError(f"The files of {model.id} in {source} are damaged. Delete them, and download again")
            integrity.seal(made)
            # Another process may have staged it meanwhile.
            if force or not self.is_whole(model):
                shutil.rmtree(target, ignore_errors=True)
                made.rename(target)

    def source(self, model: Model) -> Path:
        """The folder with the model's own files, as the hub has them."""
        if (local := expanded(model.id)).is_dir():
            return local
        # huggingface-hub otherwise reports on its environment, in a request of its own.
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        files = []
        for name in _SOURCE_FILES:
            file = try_to_load_from_cache(model.id, name, revision=model.revision)
            if not isinstance(file, str):
                if not self.may_download:
                    raise ConfigError(f"{model.id} is not in {self.folder}, and downloads are forbidden")
                file = hf_hub_download(model.id, name, revision=model.revision)
            files.append(Path(file))
        return files[0].parent
