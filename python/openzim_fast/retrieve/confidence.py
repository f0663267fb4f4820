"""How likely is it that a reply holds the answer? One fitted model weighs all the evidence."""

import math
import re
from collections.abc import Sequence

from openzim_fast import _core
from openzim_fast.retrieve.mixing import Mix
from openzim_fast.retrieve.scoring import fitted_model
from openzim_fast.retrieve.terms import WORD_FEATURES, Terms

Evidence = dict[str, float]

# These were set by trial.
_JUDGED_SPANS = 3
_RIVAL_SPANS = 10
_LARGEST_MARGIN = 8.0
# These two by judgement.
_ALL_BUT_WHOLE = 0.9
_FOR_OTHER_THING = 0.1
_BEFORE_OPTION = re.compile(r"(\w+) --?\w")
_SPAN_FEATURES = (
    *("related_coverage", "related_opening", "adjacent_words", "phrase", "name_asked", "defines_symbol"),
    *("answer_kind", "answer_nearness", "agreement", "title_agreement", "in_lead_section"),
    *("page_bm25", "page_pairs", "title_coverage", "title_letters", "opening_letters", "title_extra"),
    *("page_length", "reference_page", "question_length", "asks_fact", "asks_name", "asks_steps"),
)
_PLACES = {name: _core.feature_names()[0].index(name) for name in (*_SPAN_FEATURES, "has_symbol")}
_EARLINESS, _IN_SYMBOL, _RARITY, _BURSTINESS = map(
    WORD_FEATURES.index, ("earliness", "in_symbol", "rarity", "burstiness")
)


def evidence_of(spans: Sequence[_core.Span], terms: Terms, corrections: int, mix: Mix | None = None) -> Evidence:
    """`spans` are best first."""
    words = _words(spans[:_JUDGED_SPANS], terms)
    lead = _lead(spans[:_RIVAL_SPANS], held_share=1 - words["lacking_share"])
    found = {"bias": 1.0, "corrections": corrections, **_features(spans[:_JUDGED_SPANS], terms), **lead, **words}
    return found | mix.evidence(_JUDGED_SPANS) if mix else found


def _features(spans: Sequence[_core.Span], terms: Terms) -> Evidence:
    """The highest value that each has among `spans`."""
    rows = [span.values for span in spans]
    found = {name: max(row[place] for row in rows) for name, place in _PLACES.items()}
    shown = found.pop("has_symbol")
    found["symbols_lacking"] = 1 - shown if terms.question.symbols else 0
    weights = terms.weights | terms.unknown
    in_symbols = sum(weight for word, weight in weights.items() if terms.features[word][_IN_SYMBOL])
    found["symbol_share_lacking"] = found["symbols_lacking"] * in_symbols / (sum(weights.values()) or 1)
    found["option_of_another_command"] = _is_of_another_command(spans[0], terms)
    return found


def _is_of_another_command(best: _core.Span, terms: Terms) -> bool:
    """Many commands have an option of the same name. The word before it says whose is meant."""
    command = _BEFORE_OPTION.search(terms.question.text.lower())
    if command is None or command[1] not in terms.weights:
        return False
    return not (best.held.title | best.held.site) >> list(terms.weights).index(command[1]) & 1


def _lead(spans: Sequence[_core.Span], held_share: float) -> Evidence:
    """How far the best span stands out. To have no rival is a good sign only as far as the question was found."""
    best, unrivalled = spans[0], _LARGEST_MARGIN * held_share**2
    gaps = [min(best.score - span.score, _LARGEST_MARGIN) for span in spans]
    elsewhere = [gap for gap, span in zip(gaps, spans, strict=True) if span.contender != best.contender]
    return {
        "score": best.own_score,
        "margin": gaps[-1] if len(spans) == _RIVAL_SPANS else unrivalled,
        "page_margin": min(elsewhere, default=unrivalled),
        "same_page": (len(spans) - len(elsewhere)) / _RIVAL_SPANS,
    }


def _words(spans: Sequence[_core.Span], terms: Terms) -> Evidence:
    """What kind of words the question has, and how much of its weight was not found."""
    weights, cues = terms.weights | terms.unknown, terms.features
    total, heaviest = sum(weights.values()) or 1, max(weights.values(), default=1)
    in_spans = 0
    for span in spans:
        in_spans |= span.held.with_context

    def outside(held: int) -> list[str]:
        return [*(word for place, word in enumerate(terms.weights) if not held >> place & 1), *terms.unknown]

    def share(words: Sequence[str]) -> float:
        return sum(weights[word] for word in words) / total

    off_page = outside(spans[0].held.page)
    return {
        "unknown_share": 1 - terms.known_share,
        "heaviest_unknown": max(terms.unknown.values(), default=0) / heaviest,
        "heaviest_lacking": max((weights[word] for word in outside(in_spans)), default=0) / heaviest,
        "lacking_share": share(outside(in_spans)),
        "early_word_off_page": max((weights[word] * cues[word][_EARLINESS] for word in off_page), default=0) / heaviest,
        "symbol_off_page": max((weights[word] * cues[word][_IN_SYMBOL] for word in off_page), default=0) / heaviest,
        "rarity": sum(weight * cues[word][_RARITY] for word, weight in terms.weights.items()) / total,
        "burstiness": sum(weight * cues[word][_BURSTINESS] for word, weight in terms.weights.items()) / total,
    }


def model_for(evidence: Evidence) -> str:
    return "confidence_with_models" if "best_cosine" in evidence else "confidence"


def confidence_from(evidence: Evidence, folder: str | None) -> float:
    logit = fitted_model(model_for(evidence), tuple(evidence), folder).score(list(evidence.values()))
    confidence = 1 / (1 + math.exp(-logit))
    # Words are matched without their signs, so ".NET" finds badminton. No set has enough such questions to fit on.
    is_other_thing = evidence["symbol_share_lacking"] > _ALL_BUT_WHOLE and evidence["defines_symbol"] < 1
    return min(confidence, _FOR_OTHER_THING) if is_other_thing else confidence
