"""Should a model reorder these texts, and is one ready? Importing this imports no model library."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from openzim_fast import _core
from openzim_fast.models.store import MINI, MULTILINGUAL, TINY, Model, ModelStore, named
from openzim_fast.parameters import Parameters
from openzim_fast.settings import Settings
from openzim_fast.states import ModelState

if TYPE_CHECKING:
    from openzim_fast.models.encoder import Encoder

LONGEST_WAIT = 5.0
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "onnx", "safetensors")
_ENGAGED = "reranker_engaged"
_NOT_INSTALLED = "reranker_skipped.not_installed"
_NO_RESULTS = "reranker_skipped.no_results"
_PASSED_THROUGH = "reranker_skipped.passthrough"
COUNTERS = (_ENGAGED, _NOT_INSTALLED, _NO_RESULTS, _PASSED_THROUGH)

log = logging.getLogger(__name__)


class Order(NamedTuple):
    places: Sequence[tuple[int, float]] = ()
    """The index of each text with its score, best first. Empty if the lexical order stands."""
    best_logit: float | None = None


class Round(NamedTuple):
    model: Model
    pool: int
    """How many of the best texts so far it scores."""


class _Cascade:
    """The models for one kind of language, which load in the background."""

    def __init__(self, rounds: Sequence[Round], store: ModelStore) -> None:
        self.encoders: list[Encoder] | None = None
        self.failure: str | None = None
        self._deadline = time.monotonic() + LONGEST_WAIT
        # A daemon, so that shutdown never waits for a download.
        self._loader = threading.Thread(target=self._load, args=(rounds, store), daemon=True)
        self._loader.start()

    def _load(self, rounds: Sequence[Round], store: ModelStore) -> None:
        try:
            folders = [store.stage(each.model) for each in rounds]
            from openzim_fast.models.encoder import Encoder

            self.encoders = [Encoder(folder) for folder in folders]
        # Five libraries and the network can fail here, each with exceptions of its own.
        except Exception as error:  # noqa: BLE001
            self.failure = f"{type(error).__name__}: {error}"
            log.warning(
                "The reranker stays off until the next start (%s). Run `openzim-fast download-models`.", self.failure
            )

    def wait(self) -> "list[Encoder] | None":
        if self.encoders is None:
            self._loader.join(max(0, self._deadline - time.monotonic()))
        return self.encoders


class Reranker:
    def __init__(self, settings: Settings, parameters: Parameters, counters: Counter[str]) -> None:
        self._settings, self._parameters, self._counters = settings, parameters, counters
        self._options = settings.ml.reranker
        self._is_available = self._options.enabled and all(map(find_spec, _LIBRARIES))
        self._cascades: dict[tuple[Round, ...], _Cascade] = {}
        self._lock = threading.Lock()
        self._has_warned = False

    @property
    def state(self) -> ModelState:
        if not self._is_available:
            return ModelState.NOT_INSTALLED if self._options.enabled else ModelState.DISABLED
        if self.failure:
            return ModelState.FAILED
        if not (cascades := list(self._cascades.values())):
            return ModelState.NOT_LOADED
        return ModelState.READY if all(cascade.encoders for cascade in cascades) else ModelState.LOADING

    @property
    def failure(self) -> str | None:
        return next((cascade.failure for cascade in list(self._cascades.values()) if cascade.failure), None)

    def _rounds(self, language: str) -> tuple[Round, ...]:
        if self._options.model_id:
            return (Round(named(self._options.model_id), self._parameters.own_model_pool),)
        if language != "en":
            return (Round(MULTILINGUAL, self._parameters.multilingual_pool),)
        pools = zip((TINY, MINI), self._parameters.english_pools, strict=True)
        return tuple(Round(model, pool) for model, pool in pools if pool)

    def may_rank(self, query: str, language: str) -> bool:
        """Whether it is worth preparing texts for `rank`."""
        if not self._is_available or _core.word_count(query) < self._options.min_query_tokens:
            return False
        cascade = self._cascades.get(self._rounds(language))
        return not (cascade and cascade.failure)

    def count(self, *, has_results: bool, was_reranked: bool) -> None:
        """Each question and each page of a search counts once."""
        if not self._is_available:
            self._counters[_NOT_INSTALLED] += 1
        elif not has_results:
            self._counters[_NO_RESULTS] += 1
        else:
            self._counters[_ENGAGED if was_reranked else _PASSED_THROUGH] += 1

    def _encoders(self, rounds: tuple[Round, ...]) -> "list[Encoder] | None":
        with self._lock:
            if rounds not in self._cascades:
                store = ModelStore(self._settings)
                # After any failure nothing more is downloaded. Another language's staged model still loads.
                if self.failure:
                    store.may_download = False
                self._cascades[rounds] = _Cascade(rounds, store)
        return self._cascades[rounds].wait()

    def rank(self, query: str, texts: Sequence[str], lexical: Sequence[float], language: str) -> Order:
        rounds = self._rounds(language)
        if not texts or (encoders := self._encoders(rounds)) is None:
            return Order()
        scores, order, logits = list(lexical), list(range(len(texts))), list[float]()
        for (_, pool), encoder in zip(rounds, encoders, strict=True):
            head, tail = order[:pool], order[pool:]
            try:
                logits = encoder.score(query, [texts[index] for index in head])
            # onnxruntime's exceptions share no base class but this one.
            except Exception as error:  # noqa: BLE001
                log.log(logging.DEBUG if self._has_warned else logging.WARNING, "Reranking failed: %s", error)
                self._has_warned = True
                return Order()
            for index, logit in zip(head, logits, strict=True):
                scores[index] = logit + self._parameters.lexical_weight * lexical[index]
            order = sorted(head, key=lambda index: -scores[index]) + tail
        # What an earlier round ruled out ranks below all that a later one saw, and so must its score.
        places, ceiling = [], float("inf")
        for index in order:
            ceiling = min(ceiling, scores[index])
            places.append((index, round(ceiling, 3)))
        return Order(places, max(logits, default=None))
