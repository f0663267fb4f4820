"""Loads models in the background, and runs them in a worker process. Importing this imports no model library."""

import logging
import marshal
import sys
import threading
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from openzim_fast.children import Child, ChildEnded
from openzim_fast.errors import ZimError
from openzim_fast.models.integrity import FILES, WORDS
from openzim_fast.models.store import Model, ModelStore
from openzim_fast.once import once
from openzim_fast.settings import Settings
from openzim_fast.states import ModelState

LONGEST_WAIT = 5.0
NOT_INSTALLED = "The models' libraries are not installed. Install openzim-fast with its [reranker] extra."
_LIBRARIES = ("onnxruntime", "tokenizers", "sentencepiece", "huggingface_hub", "onnx", "safetensors")
_WORKER = (sys.executable, "-P", "-m", "openzim_fast.models.worker")
# As measured: the worker with its libraries and its vectors, and a tokenizer for each byte of its file.
_EMPTY_WORKER_BYTES = 80_000_000
_TOKENIZER_FACTOR = 3
# How much more of a graph is held while it loads.
_LOADING_SHARE = 0.4

log = logging.getLogger(__name__)


class ModelFailed(ZimError):
    pass


class _WorkerEnded(ModelFailed):
    pass


def _exchange(child: Child, *request: Any) -> Any:
    try:
        result, failure = child.exchange(marshal.dumps(request))
    except BaseException as error:
        # Even after Ctrl-C, as its reply would be taken for the next call's.
        child.stop()
        if isinstance(error, ChildEnded):
            raise _WorkerEnded(f"its process ended with status {error.status}, most likely out of memory") from error
        raise
    if failure:
        raise ModelFailed(failure)
    return result


def stage(model: Model, store: ModelStore, *, force: bool = False) -> None:
    """In a process of its own, so that neither a download nor a compilation holds up the loaded models."""
    child = Child(_WORKER)
    try:
        _exchange(child, "stage", str(store.folder), store.may_download, tuple(model), force)
    finally:
        child.stop()


class Runner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.failures: dict[Model, str] = {}
        """Each is final until the next start."""
        self._folders: dict[Model, str] = {}
        self._loaders: dict[Model, tuple[threading.Thread, float]] = {}
        self._worker: Child | None = None
        self._bytes, self._has_warned = _EMPTY_WORKER_BYTES, False
        self._starting, self._staging, self._working = threading.Lock(), threading.Lock(), threading.RLock()

    @once
    def is_installed(self) -> bool:
        return all(map(find_spec, _LIBRARIES))

    @property
    def is_available(self) -> bool:
        return self._settings.ml.reranker.enabled and self.is_installed

    @property
    def state(self) -> ModelState:
        if not self.is_available:
            return ModelState.NOT_INSTALLED if self._settings.ml.reranker.enabled else ModelState.DISABLED
        if any(loader.is_alive() for loader, _ in list(self._loaders.values())):
            return ModelState.LOADING
        if self.failures:
            return ModelState.FAILED
        return ModelState.READY if self._loaders else ModelState.NOT_LOADED

    @property
    def failure(self) -> str:
        return "; ".join(f"{model.id}: {reason}" for model, reason in list(self.failures.items()))

    def start(self, models: Sequence[Model]) -> None:
        with self._starting:
            for model in models:
                if model not in self._loaders:
                    # A daemon, so that shutdown never waits for a download.
                    loader = threading.Thread(target=self._load_quietly, args=(model,), daemon=True)
                    self._loaders[model] = loader, time.monotonic() + LONGEST_WAIT
                    loader.start()

    def is_ready(self, model: Model) -> bool:
        """Only the first few seconds of a load are waited for."""
        if model not in self._folders:
            self.start([model])
            loader, deadline = self._loaders[model]
            loader.join(max(0, deadline - time.monotonic()))
        return model in self._folders and model not in self.failures

    def _load_quietly(self, model: Model) -> None:
        try:
            self.load(model)
        except (ZimError, OSError) as error:
            self._fail(model, error)

    def _fail(self, model: Model, error: Exception) -> None:
        self.failures[model] = str(error).removesuffix(".")
        log.warning("%s stays off until the next start (%s). `openzim-fast doctor` says more.", model.id, error)

    def load(self, model: Model) -> None:
        store = ModelStore.of(self._settings)
        if not store.is_sealed(model):
            # One at a time, as each takes memory. After any failure nothing more is downloaded.
            with self._staging:
                store.may_download &= not self.failures
                stage(model, store)
        folder = store.location(model)
        with self._working:
            kept = self._room_for(folder)
            self._call("load", str(folder))
            self._bytes += kept
        self._folders[model] = str(folder)

    def _room_for(self, folder: Path) -> int:
        """How much memory the model there will keep. In time all of a mapped table is read."""
        graph, tokenizer = ((folder / name).stat().st_size for name in FILES)
        table = (folder / WORDS).stat().st_size if (folder / WORDS).exists() else 0
        kept, limit = graph + table + _TOKENIZER_FACTOR * tokenizer, self._settings.ml.max_bytes
        if (needed := self._bytes + kept + int(_LOADING_SHARE * graph)) > limit:
            raise ModelFailed(
                f"the models would need {needed // 10**6} MB with it, and may use {limit // 10**6}. "
                "To use it, raise OPENZIM_MCP_ML__MAX_BYTES"
            )
        return kept

    def _call(self, *request: Any) -> Any:
        """A new worker loads each model again as it is asked for."""
        with self._working:
            if self._worker is None or not self._worker.is_alive:
                self._worker = Child(_WORKER)
            return _exchange(self._worker, *request)

    def _run(self, operation: str, model: Model, *arguments: Any) -> Any:
        if not self.is_ready(model):
            return None
        try:
            return self._call(operation, self._folders[model], *arguments)
        except (_WorkerEnded, OSError) as error:
            self._fail(model, error)
        except ModelFailed as error:
            # One odd text must not turn a model off for good.
            log.log(logging.DEBUG if self._has_warned else logging.WARNING, "Reranking failed: %s", error)
            self._has_warned = True
        return None

    def score(self, model: Model, query: str, texts: list[str]) -> list[float] | None:
        """A cross-encoder's logits. Here and below, `None` means that the model is not at hand."""
        logits: list[float] | None = self._run("score", model, query, texts)
        return logits

    def compare(self, model: Model, query: str, texts: list[str]) -> tuple[bytes, list[float]] | None:
        """The query's vector, and its cosine with each text's. Vectors are remembered."""
        compared: tuple[bytes, list[float]] | None = self._run("compare", model, query, texts)
        return compared

    def embed(self, model: Model, texts: list[str]) -> bytes:
        """For a build, which has called `load`. Raises `ModelFailed`."""
        return bytes(self._call("embed", self._folders[model], texts))

    def close(self) -> None:
        with self._working:
            if self._worker:
                self._worker.stop()
