"""For each question, the windows that the ranker chooses among, and which of them hold an answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from judging import Question
from numpy.typing import NDArray
from openzim_fast import Library, _core
from openzim_fast.context import Context, run
from openzim_fast.operations.questions import prepared
from openzim_fast.query import planning
from openzim_fast.query.sentence import checked
from openzim_fast.retrieve.pipeline import rank
from openzim_fast.retrieve.questions import QuestionRecipe
from openzim_fast.retrieve.retriever import Query

from fitting.sets import fold_of, question_weights

Floats = NDArray[np.float64]
WINDOW_PLACES = ("own", "term", "headings")
PLACES = (*WINDOW_PLACES, "title", "site", "page", "often")


class Pool(NamedTuple):
    values: NDArray[np.float32]
    """By window and feature."""
    right: NDArray[np.bool_]
    held: NDArray[np.uint64] | None = None
    """By window and place, the words that it has there."""
    words: NDArray[np.float32] | None = None
    """By word and feature."""


def ranked(question: Question, context: Context) -> tuple[QuestionRecipe, Query]:
    recipe = QuestionRecipe(*prepared(planning.question(checked(question.text), context), context), 1, context)
    return recipe, rank(recipe, context).query


def rights(question: Question, spans: Sequence[_core.Span], recipe: QuestionRecipe) -> list[bool]:
    paths = [f"{each.archive.name}/{each.page.path}" for each in recipe.contenders]
    # A synopsis lists every option and explains none.
    wants_option = any(answer.startswith("-") for answer in question.answers)
    return [
        question.is_answered_by(f"{paths[span.contender]}#{span.anchor.id}\n{span.text}")
        and not (wants_option and span.text.startswith("```"))
        for span in spans
    ]


def pool_of(library: Library, question: Question) -> Pool | None:
    """`None` if no window is right, or all are."""

    def operation(whole: Context) -> Pool | None:
        recipe, query = ranked(question, whole.within(None))
        spans = query.scorer.pool([each.for_core for each in recipe.contenders])
        right = rights(question, spans, recipe)
        if not any(right) or all(right):
            return None
        return Pool(
            np.array([span.values for span in spans], np.float32),
            np.array(right),
            np.array([[getattr(held, place) for place in PLACES] for held in (span.held for span in spans)], np.uint64),
            np.array([query.terms.features[word] for word in query.terms.weights], np.float32),
        )

    return run(library.services, operation) if question.is_answerable else None


class Examples:
    """The pools of many questions, end to end."""

    def __init__(self, found: Sequence[tuple[str, Question, Pool]]) -> None:
        self.found = found
        self.sets = np.array([name for name, _, _ in found])
        self.folds = np.array([fold_of(question) for _, question, _ in found])
        self.values = np.concatenate([pool.values for _, _, pool in found])
        self.right = np.concatenate([pool.right for _, _, pool in found])
        self.sizes = np.array([len(pool.right) for _, _, pool in found])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.weights = question_weights(self.sets)

    def where(self, kept: NDArray[np.bool_]) -> "Examples":
        return Examples([each for each, is_kept in zip(self.found, kept, strict=True) if is_kept])

    def loss(self, scores: Floats) -> tuple[float, Floats, Floats]:
        """Softmax cross-entropy within each pool, where any right window will do. With its two derivatives."""
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes))
        chances = odds / np.repeat(np.add.reduceat(odds, self.starts), self.sizes)
        right = np.add.reduceat(chances * self.right, self.starts) + 1e-12
        weights = np.repeat(self.weights, self.sizes)
        gradient = weights * (chances - chances * self.right / np.repeat(right, self.sizes))
        return float(-(self.weights * np.log(right)).sum()), gradient, weights * chances * (1 - chances)
