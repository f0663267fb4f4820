"""Makes an answer of the ranked spans: how sure it is, how many of them to show, and how much of each."""

from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.results import Answer, Passage, Place
from openzim_fast.retrieve.confidence import confidence_from, evidence_of
from openzim_fast.retrieve.pipeline import rank
from openzim_fast.retrieve.questions import QuestionRecipe, RankedSpan
from openzim_fast.retrieve.retriever import Subject
from openzim_fast.retrieve.terms import WORD_FEATURES, Terms

MOST_PASSAGES = 100
# The lightest word that a weak reply names, as a share of the heaviest, and the most that it names. By judgement.
_LEAST_NAMED_WEIGHT = 0.4
_MOST_NAMED_WORDS = 3
_VAGUE_CUES = [WORD_FEATURES.index(name) for name in ("everyday", "polite", "stop_word", "in_symbol")]


class Extent(NamedTuple):
    """How much an answer may hold."""

    limit: int
    is_limit_asked: bool
    """If so, the passages go on to the limit, though the good ones end before it."""
    room: int
    """In characters, for the best passage."""


def answer(text: str, subjects: Sequence[Subject], extent: Extent, context: Context) -> Answer:
    parameters = context.parameters
    # A few more than are wanted, as some are merged. A fixed least number keeps a list's start the same at any limit.
    recipe = QuestionRecipe(text, subjects, max(extent.limit, parameters.most_good_spans) + extent.limit // 2, context)
    query, ranked, was_reranked = rank(recipe, context)
    if not recipe.spans:
        # Those were only proposed for a model, and none ran.
        ranked = []
    confidence = _confidence(recipe, query.terms, context)
    for_facts = parameters.models.trusted_for_facts if was_reranked else parameters.trusted_for_facts
    trusted = for_facts if query.terms.question.asks_for_a_fact else parameters.trusted_confidence
    is_weak = context.ran_out_of_time or confidence < trusted

    good = _good_count(ranked, context)
    if is_weak:
        good = min(good, parameters.weak_passages)
    shown = ranked if extent.is_limit_asked else ranked[:good]
    passages = _passages(shown, good, None if is_weak else extent.room)[: extent.limit]
    found = Answer(
        query=text,
        passages=passages,
        weak=is_weak,
        confidence=round(confidence, 3),
        reranked=was_reranked,
        archives_searched=[archive.name for archive in context.archives],
        considered=[Place(**each.archive.place(each.page)) for each in recipe.contenders],
    )
    if is_weak:
        found.unknown_words, found.missing_words = _not_found(query.terms, passages, context)
    # What vectors find need not have the words.
    has_vectors = recipe.mix is not None and recipe.mix.has_vectors
    if confidence < parameters.least_confidence and (found.unknown_words or found.missing_words) and not has_vectors:
        found.passages = []
    return found


def _confidence(recipe: QuestionRecipe, terms: Terms, context: Context) -> float:
    # A page's opening that stands in for an answer is no evidence.
    spans = [span for span in recipe.spans if not (span.is_stated and terms.is_foreign)]
    if not spans:
        return 0.0
    if spans[0].is_stated:
        return context.parameters.stated_confidence
    with context.trace.timing("evidence"):
        evidence = evidence_of(spans, terms, context.corrections, recipe.mix)
        context.trace.describe("evidence", lambda: [dict(evidence)])
        return confidence_from(evidence, context.parameters.fitted_folder)


def _good_count(ranked: Sequence[RankedSpan], context: Context) -> int:
    """The good spans end where the score has fallen far below the best."""
    parameters = context.parameters
    stated = sum(each.span.is_stated for each in ranked)
    scores = [each.span.score for each in ranked[stated:]]
    margins = (parameters.good_margin - parameters.margin_step * place for place in range(len(scores)))
    good = sum(score >= scores[0] - margin for score, margin in zip(scores, margins, strict=True))
    return min(stated + good, parameters.most_good_spans)


def _passages(ranked: Sequence[RankedSpan], good: int, room: int | None) -> list[Passage]:
    spans = [(each.span, room if place == 0 else None) for place, each in enumerate(ranked)]
    passages = []
    for place, anchor, text in _core.excerpts(spans, good):
        best = ranked[place]
        archive, page = best.contender.archive, best.contender.page
        passage = Passage(
            archive=archive.name,
            path=page.path,
            title=page.name,
            section_id=anchor.id,
            section_title=anchor.title,
            url=archive.url_in(page, anchor.fragment),
            text=text,
            score=round(best.span.score if best.rerank_score is None else best.span.own_score, 3),
            rerank_score=best.rerank_score,
        )
        passages.append(passage)
    return passages


def _not_found(terms: Terms, passages: Sequence[Passage], context: Context) -> tuple[list[str], list[str]]:
    """The telling words that no archive has, and the words and symbols that the passages lack."""
    weights = terms.weights | terms.unknown
    least = _LEAST_NAMED_WEIGHT * max(weights.values(), default=0)
    telling = [
        word
        for word in sorted(weights, key=lambda word: -weights[word])
        if weights[word] >= least and not any(terms.features[word][cue] for cue in _VAGUE_CUES)
    ]
    unknown = [word for word in telling if word in terms.unknown and not terms.is_foreign][:_MOST_NAMED_WORDS]
    if not passages:
        return unknown, []
    shown = "\n".join(f"{each.cite_id}\n{each.title}\n{each.section_title}\n{each.text}" for each in passages)
    known = [word for word in telling if word in terms.weights]
    missing = [*terms.question.symbols_missing_from(shown), *terms.language.missing_from(shown, known)]
    return unknown, missing[: _MOST_NAMED_WORDS - len(unknown)]
