"""How sure is an answer?"""

from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.parameters import Parameters


class Evidence(NamedTuple):
    coverage: float = 0.0
    """The share of the question's weight that one of the best passages holds."""
    is_stated: bool = False
    """Whether the page that the question names has a row or a section for what it asks."""

    @classmethod
    def of(cls, spans: Sequence[_core.Span], known_share: float, parameters: Parameters) -> "Evidence":
        best = spans[: parameters.judged_passages]
        coverage = max((span.coverage for span in best), default=0)
        return cls(coverage * known_share, any(span.is_stated for span in best))

    def is_worth_showing(self, parameters: Parameters) -> bool:
        return self.is_stated or self.coverage >= parameters.least_coverage

    def is_weak(self, best_logit: float | None, parameters: Parameters) -> bool:
        if self.is_stated:
            return False
        if best_logit is not None:
            return best_logit < parameters.trusted_logit
        return self.coverage < parameters.trusted_coverage
