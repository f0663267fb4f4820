"""The pipeline: weigh the words, retrieve and fuse, choose, load, score, rerank.

Questions and searches both go through it. A `Recipe` holds what differs between them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.models.store import Model
from openzim_fast.results import Row
from openzim_fast.retrieve.fusion import Candidate, Fused
from openzim_fast.retrieve.loading import Loaded, load
from openzim_fast.retrieve.retriever import Query
from openzim_fast.retrieve.scoring import rankers
from openzim_fast.retrieve.terms import Terms, weigh


class Rankable(Protocol):
    rerank_score: float | None

    @property
    def cite_id(self) -> str: ...


R = TypeVar("R", bound=Rankable)
# What adds less to a score is left out of the trace.
_LEAST_TRACED = 0.1


@dataclass(slots=True)
class Scored(Generic[R]):
    """It holds no page, so that a thousand hits do not hold a thousand pages."""

    result: R
    score: float
    """Lexical."""
    contributions: Sequence[tuple[str, float]] = ()
    """What each feature added to the score."""

    def row(self) -> Row:
        largest = sorted(self.contributions, key=lambda each: -abs(each[1]))
        added = {name: value for name, value in largest if abs(value) >= _LEAST_TRACED}
        return {"place": self.result.cite_id, "score": self.score, **added}


class Recipe(ABC, Generic[R]):
    """For one run of the pipeline."""

    text: str
    """Whose words are weighed."""
    pages_at_once: int | None = None
    """How many pages are loaded and scored together. `None` is all of them."""

    @abstractmethod
    def query(self, terms: Terms, scorer: _core.Scorer) -> Query: ...

    @abstractmethod
    def retrieve(self, query: Query, *, may_rerank: bool) -> Fused: ...

    @abstractmethod
    def choose(self, query: Query, fused: Fused, *, may_rerank: bool) -> list[Candidate]:
        """The candidates that are to be read."""

    @abstractmethod
    def score(self, query: Query, loaded: list[Loaded], *, may_rerank: bool) -> list[Scored[R]]:
        """Best first."""

    @abstractmethod
    def models(self, query: Query) -> Sequence[Model]:
        """Those that may rerank it."""

    @abstractmethod
    def rerank(self, query: Query, scored: list[Scored[R]]) -> list[R] | None:
        """`None` if no model took part."""


class Ranking(NamedTuple, Generic[R]):
    query: Query
    results: list[R]
    was_reranked: bool


def rank(recipe: Recipe[R], context: Context) -> Ranking[R]:
    trace, reranker = context.trace, context.services.reranker
    with trace.timing("words"):
        terms = weigh(recipe.text, context)
        words = [(word, weight, terms.focus_weights[word]) for word, weight in terms.weights.items()]
        scorer = _core.Scorer(terms.question, words, rankers(context.parameters.fitted_folder))
        query = recipe.query(terms, scorer)
    trace.describe("words", lambda: _word_rows(terms))
    trace.describe("archives", lambda: ({"archive": each.name, "fit": fit} for each, fit in terms.fits.items()))
    for archive in query.shares:
        if notice := context.word_index(archive).notice:
            context.tell(notice)

    may_rerank = reranker.may_rank(recipe.text, recipe.models(query))
    fused = recipe.retrieve(query, may_rerank=may_rerank)
    context.check_time()
    with trace.timing("fuse"):
        chosen = recipe.choose(query, fused, may_rerank=may_rerank)
    trace.describe("fuse", lambda: map(Candidate.row, chosen))

    scored: list[Scored[R]] = []
    batch = recipe.pages_at_once or max(len(chosen), 1)
    for start in range(0, len(chosen), batch):
        with trace.timing("load"):
            loaded = load(chosen[start : start + batch], context)
        with trace.timing("score"):
            scored += recipe.score(query, loaded, may_rerank=may_rerank)
    trace.describe("score", lambda: map(Scored.row, scored))

    reranked = recipe.rerank(query, scored) if may_rerank and scored and not context.is_late() else None
    reranker.count(has_results=bool(scored), was_reranked=reranked is not None)
    for notice in reranker.untold_failures():
        context.tell(notice)
    if reranked is None:
        return Ranking(query, [each.result for each in scored], was_reranked=False)
    trace.describe("rerank", lambda: ({"place": each.cite_id, "score": each.rerank_score} for each in reranked))
    return Ranking(query, reranked, was_reranked=True)


def _word_rows(terms: Terms) -> list[Row]:
    return [
        {
            "word": word,
            "subject": terms.weights.get(word, 0.0),
            "focus": terms.focus_weights.get(word, 0.0),
            "pages": sum(each.usages[word].pages for each in terms.counts.values()),
        }
        for word in terms.words
    ]
