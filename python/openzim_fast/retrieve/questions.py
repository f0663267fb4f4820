"""The recipe for a question: read the likeliest pages, and rank all their passages together."""

from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.results import Answer, Passage, Place
from openzim_fast.retrieve.confidence import Evidence
from openzim_fast.retrieve.fusion import Candidate, Fused, fuse
from openzim_fast.retrieve.loading import Loaded
from openzim_fast.retrieve.pipeline import Recipe, Scored, rank
from openzim_fast.retrieve.retriever import Query, Subject
from openzim_fast.retrieve.retrievers.mentions import MENTIONS
from openzim_fast.retrieve.retrievers.passage_index import PASSAGE_INDEX
from openzim_fast.retrieve.retrievers.postings import POSTINGS
from openzim_fast.retrieve.retrievers.rarest_words import RAREST_WORDS
from openzim_fast.retrieve.retrievers.subjects import SUBJECTS
from openzim_fast.retrieve.retrievers.title_words import TITLE_WORDS
from openzim_fast.retrieve.terms import Terms, fitting_archives

MOST_PASSAGES = 100
RETRIEVERS = (POSTINGS, RAREST_WORDS, PASSAGE_INDEX, TITLE_WORDS, MENTIONS, SUBJECTS)


class _Contender(NamedTuple):
    archive: Archive
    page: _core.Page
    prior: float
    attribute: str | None


class QuestionRecipe(Recipe[Passage]):
    def __init__(self, text: str, subjects: Sequence[Subject], limit: int, context: Context) -> None:
        self.text, self._subjects, self._limit = text, subjects, limit
        self._context, self._parameters = context, context.parameters
        self.evidence = Evidence()
        self.considered: list[Place] = []

    def _pages(self, *, may_rerank: bool) -> int:
        return self._parameters.pages_with_model if may_rerank else self._parameters.pages

    def query(self, terms: Terms, scorer: _core.Scorer) -> Query:
        shares = {archive: terms.shares(archive) for archive in fitting_archives(terms, self._context)}
        return Query(self.text, terms, shares, scorer, self._subjects)

    def retrieve(self, query: Query, *, may_rerank: bool) -> Fused:
        archives = dict.fromkeys([*query.shares, *(subject.archive for subject in self._subjects)])
        return fuse(query, RETRIEVERS, archives, self._pages(may_rerank=may_rerank), self._context)

    def choose(self, query: Query, fused: Fused, *, may_rerank: bool) -> list[Candidate]:
        """Archives that cannot count their words have places of their own, as their scores say less."""
        pages = self._pages(may_rerank=may_rerank)
        counted = {archive for archive in self._context.archives if query.terms.is_counted(archive)}
        indexed_places = pages + self._parameters.most_mentions
        title_only_places = self._parameters.title_only_pages if counted else pages
        indexed = [each for each in fused.candidates if each.archive in counted]
        title_only = [each for each in fused.candidates if each.archive not in counted]
        passed_over = [*indexed[indexed_places:], *title_only[title_only_places:]]
        subjects = [each for each in passed_over if SUBJECTS.name in each.proposed_by]
        return [*indexed[:indexed_places], *title_only[:title_only_places], *subjects]

    def score(self, query: Query, loaded: list[Loaded], *, may_rerank: bool) -> list[Scored[Passage]]:
        contenders = _worth_scoring(self._contenders(loaded))
        self.considered = [Place(**each.archive.place(each.page)) for each in contenders]
        limit = max(self._limit, self.rerank_count()) if may_rerank else self._limit
        spans = query.scorer.best_spans([(each.page, each.prior, each.attribute) for each in contenders], limit)
        self.evidence = Evidence.of(spans, query.terms.known_share, self._parameters)
        if not self.evidence.is_worth_showing(self._parameters):
            return []
        return [self._scored(span, contenders[span.contender]) for span in _without_echoes(spans)]

    def _contenders(self, loaded: list[Loaded]) -> list[_Contender]:
        """Each page once, with its score as a share of the best."""
        attributes = {(subject.archive, subject.path): subject.attribute for subject in self._subjects}
        best = max(each.candidate.score for each in loaded) or 1
        found: dict[tuple[Archive, int], _Contender] = {}
        for candidate, _, page in loaded:
            if page is None:
                continue
            archive = candidate.archive
            if SUBJECTS.name in candidate.proposed_by:
                found[archive, page.id] = _Contender(archive, page, 1.0, attributes[archive, candidate.path])
            else:
                found.setdefault((archive, page.id), _Contender(archive, page, candidate.score / best, None))
        return list(found.values())

    def _scored(self, span: _core.Span, contender: _Contender) -> Scored[Passage]:
        archive, page, (section_id, section_title) = contender.archive, contender.page, span.section
        passage = Passage(
            archive=archive.name,
            path=page.path,
            title=page.title,
            section_id=section_id,
            section_title=section_title,
            url=archive.url(page.path, section_id),
            text=span.text,
            score=round(span.score, 3),
        )
        heading = f"{passage.title}, {section_title}" if section_title else passage.title
        features = span.features if self._context.trace.is_on else ()
        return Scored(passage, passage.score, f"{heading}. {passage.text}", features)

    def rerank_count(self) -> int:
        return self._parameters.reranked_passages


def _worth_scoring(contenders: list[_Contender]) -> list[_Contender]:
    fresh = editions.without_stale_copies(contenders, lambda each: (each.archive, each.page.title))
    return [each for each in fresh if each.archive.site.may_answer(each.page)] or fresh


def _without_echoes(spans: list[_core.Span]) -> list[_core.Span]:
    """An infobox's title, say, adds nothing after a stated span that has the same words."""
    stated = [span.text for span in spans if span.is_stated]
    if not stated:
        return spans
    return [span for span in spans if span.is_stated or not any(span.text in text for text in stated)]


def answer(text: str, subjects: Sequence[Subject], limit: int, context: Context) -> Answer:
    recipe = QuestionRecipe(text, subjects, limit, context)
    passages, best_logit = rank(recipe, context)
    is_weak = context.ran_out_of_time or recipe.evidence.is_weak(best_logit, context.parameters)
    verdict = "weak" if is_weak else "trusted"
    context.trace.describe(
        "confidence", lambda: [{"verdict": verdict, **recipe.evidence._asdict(), "logit": best_logit}]
    )
    return Answer(
        query=text,
        passages=passages[:limit],
        weak=is_weak,
        reranked=best_logit is not None,
        archives_searched=[archive.name for archive in context.archives],
        considered=recipe.considered,
    )
