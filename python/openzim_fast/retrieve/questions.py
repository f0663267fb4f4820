"""The recipe for a question: read the likeliest pages, and rank all their passages together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.models.reranker import CrossEncoders
from openzim_fast.models.store import Model
from openzim_fast.results import Place
from openzim_fast.retrieve.confidence import confidence_from, evidence_of
from openzim_fast.retrieve.contenders import Contender, contenders_of, propose_by_meaning
from openzim_fast.retrieve.fusion import Candidate, Fused, fuse
from openzim_fast.retrieve.loading import Loaded
from openzim_fast.retrieve.meaning import Meaning
from openzim_fast.retrieve.mixing import Mix
from openzim_fast.retrieve.pipeline import Recipe, Scored
from openzim_fast.retrieve.retriever import Query, Subject
from openzim_fast.retrieve.retrievers.mentions import MENTIONS
from openzim_fast.retrieve.retrievers.passage_index import PASSAGE_INDEX
from openzim_fast.retrieve.retrievers.postings import POSTINGS
from openzim_fast.retrieve.retrievers.rarest_words import RAREST_WORDS
from openzim_fast.retrieve.retrievers.subjects import SUBJECTS
from openzim_fast.retrieve.retrievers.title_words import TITLE_WORDS
from openzim_fast.retrieve.retrievers.vectors import VECTORS
from openzim_fast.retrieve.scoring import rankers
from openzim_fast.retrieve.terms import Terms

RETRIEVERS = (POSTINGS, RAREST_WORDS, PASSAGE_INDEX, TITLE_WORDS, MENTIONS, SUBJECTS)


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
        """Best first."""
        self.mix: Mix | None = None
        """If a model took part."""
        self._proposed: list[_core.Span] = []
        self._nearest: list[Candidate] = []

    def _pages(self, *, may_rerank: bool) -> int:
        return self._parameters.models.pages if may_rerank else self._parameters.pages

    def query(self, terms: Terms, scorer: _core.Scorer) -> Query:
        # An archive that cannot count its words takes no other's place.
        uncounted = [archive for archive in self._context.archives if not terms.is_counted(archive)]
        shares = {archive: terms.shares(archive) for archive in (*terms.fits, *uncounted)}
        meaning = None
        if self._context.services.reranker.runner.is_available:
            is_english = terms.language.code == "en" and not terms.is_foreign
            meaning = Meaning(terms.question.text, self._context, is_english=is_english)
        return Query(terms.question.text, terms, shares, scorer, self._subjects, meaning=meaning)

    def _cross_encoders(self, query: Query) -> CrossEncoders:
        """They judge the pages that words have found, which is of little use across languages."""
        language = query.terms.language.code
        # There is memory for only one multilingual model.
        has_multilingual = language != "en" and query.meaning is not None and query.meaning.model is not None
        if query.terms.is_foreign or has_multilingual:
            return CrossEncoders()
        return self._context.services.reranker.cross_encoders(language)

    def models(self, query: Query) -> Sequence[Model]:
        embedders = [query.meaning.model] if query.meaning and query.meaning.model else []
        return [*self._cross_encoders(query).all, *embedders]

    def retrieve(self, query: Query, *, may_rerank: bool) -> Fused:
        archives = dict.fromkeys([*query.shares, *(subject.archive for subject in self._subjects)])
        fused = fuse(query, RETRIEVERS, archives, self._pages(may_rerank=may_rerank), self._context)
        _level(fused.candidates, query.terms.fits, self._parameters.archive_fit.levelling)
        if may_rerank and query.meaning and query.meaning.indexes:
            # Cosines compare across archives as they are, and have places of their own.
            nearest = fuse(query, [VECTORS], query.meaning.indexes, 0, self._context).candidates
            self._nearest = nearest[: self._parameters.models.nearest_pages]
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
        chosen = [*indexed[:indexed_places], *title_only[:title_only_places], *subjects]
        places = {(each.archive, each.path) for each in chosen}
        return chosen + [each for each in self._nearest if (each.archive, each.path) not in places]

    def score(self, query: Query, loaded: list[Loaded], *, may_rerank: bool) -> list[Scored[RankedSpan]]:
        parameters, limit, same_page = self._parameters, self._limit, self._parameters.same_page_penalty
        self.contenders = contenders_of(loaded, query, parameters)
        if may_rerank and query.meaning:
            limit, same_page = max(limit, parameters.models.quick_spans), parameters.models.same_page_before
            if query.meaning.model:
                propose_by_meaning(self.contenders, query.meaning, parameters.models.proposed_chunks)
        penalties = same_page, parameters.length_penalty
        spans = query.scorer.best_spans([each.for_core for each in self.contenders], penalties, limit)
        self.spans = _without_echoes([span for span in spans if not span.is_proposed])
        self._proposed = [span for span in spans if span.is_proposed]
        # With vectors, a question may have found pages and yet no span that holds a word of it.
        return list(map(self._scored, self.spans or self._proposed))

    def _scored(self, span: _core.Span) -> Scored[RankedSpan]:
        added = rankers(self._parameters.fitted_folder).contributions(span) if self._context.trace.is_on else ()
        return Scored(RankedSpan(span, self.contenders[span.contender]), span.score, added)

    def rerank(self, query: Query, scored: list[Scored[RankedSpan]]) -> list[RankedSpan] | None:
        if query.meaning is None or self._is_settled(query.terms):
            return None
        mix = Mix([*self.spans, *self._proposed], self.contenders, query.terms, query.meaning, self._context)
        mix.run(self._cross_encoders(query))
        if not mix.has_run:
            return None
        self.mix = mix
        rescored = list(zip(mix.spans, mix.scores, strict=True))
        self.spans = query.scorer.reordered(rescored, self._parameters.models.same_page_after)
        return [RankedSpan(span, self.contenders[span.contender], round(span.score, 3)) for span in self.spans]

    def _is_settled(self, terms: Terms) -> bool:
        """Whether the words alone are so sure that no model would change the reply."""
        if not self.spans or self.spans[0].is_stated:
            return bool(self.spans)
        confidence = confidence_from(
            evidence_of(self.spans, terms, self._context.corrections), self._parameters.fitted_folder
        )
        return confidence >= self._parameters.models.settled_confidence


def _level(candidates: Sequence[Candidate], fits: Mapping[Archive, float], power: float) -> None:
    """Brings the best scores of the archives that have a fit towards the best of all. `candidates` are best first."""
    factors: dict[Archive, float] = {}
    highest = candidates[0].score if candidates else 0
    for each in candidates:
        if each.archive in fits and each.score:
            each.score *= factors.setdefault(each.archive, (highest / each.score) ** power)


def _without_echoes(spans: list[_core.Span]) -> list[_core.Span]:
    """An infobox's title, say, adds nothing after a stated span that has the same words."""
    stated = [span.text for span in spans if span.is_stated]
    if not stated:
        return spans
    return [span for span in spans if span.is_stated or not any(span.text in text for text in stated)]
