"""Which cross-encoders read a query, and how they reorder a search's hits."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.models.runner import Runner
from openzim_fast.models.store import MINI, MULTILINGUAL, TINY, Model, named
from openzim_fast.notices import ModelOff
from openzim_fast.parameters import Parameters
from openzim_fast.settings import Settings

_ENGAGED = "reranker_engaged"
_NOT_INSTALLED = "reranker_skipped.not_installed"
_NO_RESULTS = "reranker_skipped.no_results"
_PASSED_THROUGH = "reranker_skipped.passthrough"
COUNTERS = (_ENGAGED, _NOT_INSTALLED, _NO_RESULTS, _PASSED_THROUGH)

Order = Sequence[tuple[int, float]]
"""The index of each text with its score, best first. Empty if the lexical order stands."""


class CrossEncoders(NamedTuple):
    quick: Model | None = None
    """Reads many texts, and leaves the careful one a few."""
    careful: Model | None = None

    @property
    def all(self) -> list[Model]:
        return [model for model in self if model]


class Reranker:
    def __init__(self, settings: Settings, parameters: Parameters, counters: Counter[str]) -> None:
        self.runner = Runner(settings)
        self._options, self._parameters, self._counters = settings.ml.reranker, parameters, counters
        self._told: set[Model] = set()

    def cross_encoders(self, language: str) -> CrossEncoders:
        if self._options.model_id:
            return CrossEncoders(careful=named(self._options.model_id))
        return CrossEncoders(TINY, MINI) if language == "en" else CrossEncoders(careful=MULTILINGUAL)

    def may_rank(self, query: str, models: Sequence[Model]) -> bool:
        """Whether it is worth preparing for these models. If so they start to load, beside the lexical work."""
        if not self.runner.is_available or _core.word_count(query) < self._options.min_query_tokens:
            return False
        self.runner.start(models)
        return any(model not in self.runner.failures for model in models)

    def untold_failures(self) -> list[ModelOff]:
        """The reader hears of each once."""
        untold = {model: why for model, why in list(self.runner.failures.items()) if model not in self._told}
        self._told.update(untold)
        return [ModelOff(model.id, why) for model, why in untold.items()]

    def count(self, *, has_results: bool, was_reranked: bool) -> None:
        """Each question and each page of a search counts once."""
        if not self.runner.is_available:
            self._counters[_NOT_INSTALLED] += 1
        elif not has_results:
            self._counters[_NO_RESULTS] += 1
        else:
            self._counters[_ENGAGED if was_reranked else _PASSED_THROUGH] += 1

    def rank(self, query: str, texts: Sequence[str], lexical: Sequence[float], language: str) -> Order:
        quick, careful = self.cross_encoders(language)
        scores, order = list(lexical), list(range(len(texts)))
        for model, pool in ((quick, len(texts)), (careful, self._parameters.careful_hits)):
            if model is None:
                continue
            head, tail = order[:pool], order[pool:]
            if not (logits := self.runner.score(model, query, [texts[index] for index in head])):
                return ()
            for index, logit in zip(head, logits, strict=True):
                scores[index] = logit + lexical[index]
            order = sorted(head, key=lambda index: -scores[index]) + tail
        # What the quick model ruled out ranks below all that the careful one saw, and so must its score.
        places, ceiling = [], float("inf")
        for index in order:
            ceiling = min(ceiling, scores[index])
            places.append((index, round(ceiling, 3)))
        return places
