"""The recipe for a question: read the likeliest pages, and rank all their passages together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.results import Place
from openzim_fast.retrieve.fusion import Candidate, Fused, fuse
from openzim_fast.retrieve.loading import Loaded
from openzim_fast.retrieve.pipeline import Recipe, Scored, rankers
from openzim_fast.retrieve.retriever import Query, Subject
from openzim_fast.retrieve.retrievers.mentions import MENTIONS
from openzim_fast.retrieve.retrievers.passage_index import PASSAGE_INDEX
from openzim_fast.retrieve.retrievers.postings import POSTINGS
from openzim_fast.retrieve.retrievers.rarest_words import RAREST_WORDS
from openzim_fast.retrieve.retrievers.subjects import SUBJECTS
from openzim_fast.retrieve.retrievers.title_words import TITLE_WORDS
from openzim_fast.retrieve.terms import Terms

RETRIEVERS = (POSTINGS, RAREST_WORDS, PASSAGE_INDEX, TITLE_WORDS, MENTIONS, SUBJECTS)


class Contender(NamedTuple):
    archive: Archive
    page: _core.Page
    prior: float
    named: float
    archive_fit: float
    attribute: str | None

    @property
    def for_core(self) -> tuple[_core.Page, float, float, float, str, str | None]:
        return self.page, self.prior, self.named, self.archive_fit, " ".join(self.archive.name_words), self.attribute


@dataclass(slots=True)
class RankedSpan:
    span: _core.Span
    contender: Contender
    rerank_score: float | None = None

    @property
    def cite_id(self) -> str:
        return Place(**self.contender.archive.place(self.contender.page), section_id=self.span.anchor.id).cite_id


class QuestionRecipe(Recipe[RankedSpan]):
    def __init__(self, text: str, subjects: Sequence[Subject], limit: int, context: Context) -> None:
        self.text, self._subjects, self._limit = text, subjects, limit
        self._context, self._parameters = context, context.parameters
        self.contenders: list[Contender] = []
        self.spans: list[_core.Span] = []
        """In the ranker's order, before any model's."""

    def _pages(self, *, may_rerank: bool) -> int:
        return self._parameters.pages_with_model if may_rerank else self._parameters.pages

    def query(self, terms: Terms, scorer: _core.Scorer) -> Query:
        # An archive that cannot count its words takes no other's place.
        uncounted = [archive for archive in self._context.archives if not terms.is_counted(archive)]
        shares = {archive: terms.shares(archive) for archive in (*terms.fits, *uncounted)}
        return Query(terms.question.text, terms, shares, scorer, self._subjects)

    def retrieve(self, query: Query, *, may_rerank: bool) -> Fused:
        archives = dict.fromkeys([*query.shares, *(subject.archive for subject in self._subjects)])
        fused = fuse(query, RETRIEVERS, archives, self._pages(may_rerank=may_rerank), self._context)
        _level(fused.candidates, query.terms.fits, self._parameters.archive_fit.levelling)
        return fused

    def choose(self, query: Query, fused: Fused, *, may_rerank: bool) -> list[Candidate]:
        """Archives that cannot count their words have places of their own, as their scores say less."""
        pages = self._pages(may_rerank=may_rerank)
        counted = {archive for archive in self._context.archives if query.terms.is_counted(archive)}
        indexed_places = pages + self._parameters.most_mentions + len(query.terms.question.compared)
        title_only_places = self._parameters.title_only_pages if counted else pages
        fits, power = query.terms.fits, self._parameters.archive_fit.power
        indexed = [each for each in fused.candidates if each.archive in counted]
        indexed.sort(key=lambda each: -each.score * fits.get(each.archive, 1) ** power)
        title_only = [each for each in fused.candidates if each.archive not in counted]
        passed_over = [*indexed[indexed_places:], *title_only[title_only_places:]]
        subjects = [each for each in passed_over if SUBJECTS.name in each.proposed_by]
        return [*indexed[:indexed_places], *title_only[:title_only_places], *subjects]

    def score(self, query: Query, loaded: list[Loaded], *, may_rerank: bool) -> list[Scored[RankedSpan]]:
        self.contenders = _worth_scoring(self._contenders(loaded, query.terms))
        limit = max(self._limit, self.rerank_count()) if may_rerank else self._limit
        penalties = self._parameters.same_page_penalty, self._parameters.length_penalty
        spans = query.scorer.best_spans([each.for_core for each in self.contenders], penalties, limit)
        self.spans = _without_echoes(spans)
        return [self._scored(span, may_rerank=may_rerank) for span in self.spans]

    def _contenders(self, loaded: list[Loaded], terms: Terms) -> list[Contender]:
        """Each page once, with its score as a share of the best."""
        attributes = {(subject.archive, subject.path): subject.attribute for subject in self._subjects}
        best = max(each.candidate.score for each in loaded) or 1
        found: dict[tuple[Archive, int], Contender] = {}
        for candidate, _, page in loaded:
            if page is None:
                continue
            # Nothing is known against an archive that cannot count.
            archive, fit = candidate.archive, terms.fits.get(candidate.archive, 1.0)
            named = candidate.proposed_by.get(MENTIONS.name, 0) / (self._parameters.weight_of(MENTIONS.name) or 1)
            if SUBJECTS.name in candidate.proposed_by:
                found[archive, page.id] = Contender(archive, page, 1.0, named, fit, attributes[archive, candidate.path])
            else:
                found.setdefault((archive, page.id), Contender(archive, page, candidate.score / best, named, fit, None))
        return list(found.values())

    def _scored(self, span: _core.Span, *, may_rerank: bool) -> Scored[RankedSpan]:
        contender, text = self.contenders[span.contender], ""
        if may_rerank:
            anchor, name = span.anchor, contender.page.name
            heading = f"{name}, {anchor.title}" if anchor.title and not anchor.is_definition else name
            text = f"{heading}. {span.text}"
        added = rankers(self._parameters.fitted_folder).contributions(span) if self._context.trace.is_on else ()
        return Scored(RankedSpan(span, contender), span.score, text, added)

    def rerank_count(self) -> int:
        return self._parameters.reranked_passages


def _level(candidates: Sequence[Candidate], fits: Mapping[Archive, float], power: float) -> None:
    """Brings the best scores of the archives that have a fit towards the best of all. `candidates` are best first."""
    factors: dict[Archive, float] = {}
    highest = candidates[0].score if candidates else 0
    for each in candidates:
        if each.archive in fits and each.score:
            each.score *= factors.setdefault(each.archive, (highest / each.score) ** power)


def _worth_scoring(contenders: list[Contender]) -> list[Contender]:
    fresh = editions.without_stale_copies(contenders, lambda each: (each.archive, each.page.title))
    return [each for each in fresh if each.archive.site.may_answer(each.page)] or fresh


def _without_echoes(spans: list[_core.Span]) -> list[_core.Span]:
    """An infobox's title, say, adds nothing after a stated span that has the same words."""
    stated = [span.text for span in spans if span.is_stated]
    if not stated:
        return spans
    return [span for span in spans if span.is_stated or not any(span.text in text for text in stated)]
