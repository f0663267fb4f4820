"""Fits the confidence: the chance that a reply holds the answer, given its evidence."""

from collections.abc import Sequence
from typing import NamedTuple

import lightgbm
import numpy as np
from judging import Question
from measuring import REPLY_CHARS
from numpy.typing import NDArray
from openzim_fast import Library
from openzim_fast.fitted import Stored
from scipy import special

from fitting.models import as_stored, boosted, bounds_for, direction, minimise
from fitting.pools import Floats
from fitting.sets import fold_of, question_weights

# These keep the model sensible on archives unlike those that it was fitted on.
RISING = {
    "score",
    "margin",
    "page_margin",
    "same_page",
    *(f"best_{name}" for name in ("quick", "careful", "cosine", "lead_cosine", "multilingual_cosine")),
}
FALLING = {
    *("corrections", "symbols_lacking", "symbol_share_lacking", "option_of_another_command"),
    *(
        "unknown_share",
        "lacking_share",
        "heaviest_unknown",
        "heaviest_lacking",
        "early_word_off_page",
        "symbol_off_page",
    ),
}
# By cross-validation.
DECAY = 10.0
TREES, DEPTH = 200, 3
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.06,
    "min_sum_hessian_in_leaf": 10,
    "lambda_l2": 20,
    "feature_fraction": 0.5,
}
# The sets hold fewer questions without an answer than a user with a few archives asks. By trial.
UNANSWERABLE_WEIGHT = 5


class Seen(NamedTuple):
    evidence: dict[str, float]
    is_right: bool


def observe(library: Library, question: Question) -> Seen | None:
    """`None` if the reply needed no estimate, as an article's does not."""
    reply = library.ask(question.text, explain=True)
    rows = [row for stage in reply.trace if stage.name == "evidence" for row in stage.rows]
    return Seen(rows[0], question.is_answered_by(reply.text[:REPLY_CHARS])) if len(rows) == 1 else None


class Observed:
    def __init__(self, found: Sequence[tuple[str, Question, Seen]]) -> None:
        self.names = list(found[0][2].evidence)
        self.values = np.array([list(seen.evidence.values()) for _, _, seen in found], np.float64)
        self.right = np.array([seen.is_right for _, _, seen in found], np.float64)
        self.folds = np.array([fold_of(question) for _, question, _ in found])
        by_kind = [1 if question.is_answerable else UNANSWERABLE_WEIGHT for _, question, _ in found]
        self.weights = question_weights([name for name, _, _ in found]) * by_kind


def _direction(name: str) -> int:
    return 1 if name in RISING else -1 if name in FALLING else direction(name)


def model(observed: Observed, kept: NDArray[np.bool_]) -> Stored:
    """Logistic regression, corrected by shallow trees."""
    values, right, weights = observed.values[kept], observed.right[kept], observed.weights[kept]
    directions, bias = [_direction(name) for name in observed.names], observed.names.index("bias")
    means, scales = values.mean(0), values.std(0)
    means[bias], scales[scales == 0] = 0, 1
    standard = (values - means) / scales

    def loss(factors: Floats) -> tuple[float, Floats]:
        logits = standard @ factors
        return weights @ (np.logaddexp(0, logits) - right * logits), (
            weights * (special.expit(logits) - right)
        ) @ standard

    factors = minimise(loss, np.zeros(len(directions)), DECAY, bounds_for(directions)) / scales
    factors[bias] -= factors @ means
    data = lightgbm.Dataset(values, right, weight=weights, init_score=values @ factors)
    return as_stored(observed.names, factors, boosted(data, BOOSTING, directions, TREES, DEPTH))
