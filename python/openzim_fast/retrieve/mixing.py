"""One fitted mix of the lexical score, the cosine and the cross-encoders' logits.

The models run in rounds. Each reads only the spans that lead the mix so far.
"""

from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.models.reranker import CrossEncoders
from openzim_fast.models.store import EMBEDDER, MINI, Model
from openzim_fast.retrieve.contenders import Contender
from openzim_fast.retrieve.meaning import Meaning
from openzim_fast.retrieve.scoring import fitted_model
from openzim_fast.retrieve.terms import Terms

# Brings cosines to about the scale of logits.
_COSINE_SCALE = 10
_OF_THE_SPAN = (
    *("in_definition", "code", "tabular", "earliness", "links_to_place", "links_to_page", "agreement", "answer_kind"),
    *("reference_page", "question_length", "asks_fact", "asks_name", "asks_steps"),
)
_PLACES = [_core.feature_names()[0].index(name) for name in _OF_THE_SPAN]


class Signals(NamedTuple):
    """Each score is a gap to the best span's. One that a model did not read has the widest gap of those it did."""

    lexical: float
    quick: float
    careful: float
    cosine: float
    lead_cosine: float
    page_cosine: float
    """Of its page's nearest chunk."""
    lexical_beside_careful: float
    lexical_beside_cosine: float
    quick_beside_careful: float
    quick_beside_cosine: float
    """These four are 0 without that model, so that a weighted sum can trust the others less where it has run."""
    multilingual_cosine: float
    other_careful: float
    """These two are 0 for the English models."""
    unread_by_quick: float
    unread_by_careful: float
    unembedded: float
    is_proposed: float
    best_quick: float
    best_cosine: float
    has_vectors: float


FEATURES = (*Signals._fields, *_OF_THE_SPAN)


def _gaps(scores: Sequence[float | None], scale: float = 1) -> list[float]:
    known = [score for score in scores if score is not None]
    best, worst = max(known, default=0), min(known, default=0)
    return [scale * ((worst if score is None else score) - best) for score in scores]


def _unread(scores: Sequence[float | None]) -> list[bool]:
    has_run = any(score is not None for score in scores)
    return [has_run and score is None for score in scores]


class Mix:
    def __init__(
        self,
        spans: Sequence[_core.Span],
        contenders: Sequence[Contender],
        terms: Terms,
        meaning: Meaning,
        context: Context,
    ) -> None:
        self.spans, self._contenders, self._meaning = spans, contenders, meaning
        self._question, self._known_share = terms.question, terms.known_share
        self._pages = [each.page for each in contenders]
        self._cosines: list[dict[int, float]] = [{} for _ in contenders]
        self._context, self._tuning = context, context.parameters.models
        self._chunks = [(span.contender, span.chunk) for span in spans]
        self._leads = [page.lead_chunk for page in self._pages]
        self._of_spans = [[values[place] for place in _PLACES] for values in (span.values for span in spans)]
        self.has_vectors = False
        self._is_careful_ours = True
        self.quick: list[float | None] = [None] * len(spans)
        self.careful: list[float | None] = [None] * len(spans)
        self.tables: list[list[list[float]]] = []
        """The features of all spans, before the first round and after each."""
        self.scores: list[float] = []
        self._rescore()

    @property
    def has_run(self) -> bool:
        return len(self.tables) > 1

    @property
    def _is_multilingual(self) -> bool:
        return self._meaning.model not in (EMBEDDER, None)

    def run(self, encoders: CrossEncoders) -> None:
        """There is time for one slow model. Cross-encoders were trained on short questions that prose answers."""
        tuning, self._is_careful_ours = self._tuning, encoders.careful == MINI
        # Beside the cross-encoders, stored cosines mislead on a fact, and where only some chunks have them yet.
        is_complete = all(index.is_complete for index in self._meaning.indexes.values())
        if not encoders.all or (is_complete and not self._question.asks_for_a_fact):
            self._take_stored()
        is_for_prose = self._is_for_prose()
        if not is_for_prose and self._embed(tuning.embedded_spans, tuning.embedded_leads):
            return
        self._read("quick", encoders.quick, self.quick, tuning.quick_spans)
        # If no passage reads like an answer, the page may put it in other words.
        is_unpromising = _highest(self.quick) < tuning.promising_logit
        if is_unpromising and is_complete:
            self._take_stored()
        is_for_embedder = is_unpromising and is_for_prose and not self._question.asks_for_a_fact
        if is_for_embedder and self._embed(tuning.embedded_after_quick, tuning.embedded_leads):
            return
        count = tuning.careful_spans if encoders.quick else tuning.careful_alone
        self._read("careful", encoders.careful, self.careful, count)

    def _take_stored(self) -> None:
        if not self.has_vectors and any(each.cosines for each in self._contenders):
            self._cosines, self.has_vectors = [dict(each.cosines) for each in self._contenders], True
            self._rescore()

    def _is_for_prose(self) -> bool:
        [best] = self._leaders(1)
        values = dict(zip(_OF_THE_SPAN, self._of_spans[best], strict=True))
        is_manual = values["reference_page"] >= self._tuning.manual_share or values["asks_steps"]
        is_forum = self._contenders[self.spans[best].contender].archive.site.is_forum
        return len(self._question.words) <= self._tuning.longest_for_prose and not is_manual and not is_forum

    def _leaders(self, count: int) -> list[int]:
        """No model can lift a span that is far behind."""
        order = sorted(range(len(self.spans)), key=lambda number: -self.scores[number])[:count]
        return [number for number in order if self.scores[number] >= self.scores[order[0]] - self._tuning.reach]

    def _read(self, stage: str, model: Model | None, logits: list[float | None], count: int) -> None:
        if model is None or not count or self._context.is_late():
            return
        chosen = self._leaders(count)
        with self._context.trace.timing(f"model: {stage}"):
            texts = [self._text_of(self.spans[number]) for number in chosen]
            found = self._context.services.reranker.runner.score(model, self._meaning.text, texts)
        if found:
            for number, logit in zip(chosen, found, strict=True):
                logits[number] = logit
            self._rescore()

    def _text_of(self, span: _core.Span) -> str:
        anchor, name = span.anchor, self._pages[span.contender].name
        heading = f"{name}, {anchor.title}" if anchor.title and not anchor.is_definition else name
        return f"{heading}. {span.text}"

    def _embed(self, span_count: int, lead_count: int) -> bool:
        """Returns whether there are cosines now."""
        leaders = self._leaders(span_count)
        self._take_stored()
        order = sorted(range(len(self.spans)), key=lambda number: -self.scores[number])
        pages = list(dict.fromkeys(self.spans[number].contender for number in order))[:lead_count]
        wanted = [self._chunks[number] for number in leaders] + [(page, self._leads[page]) for page in pages]
        chunks = [
            (page, chunk)
            for page, chunk in dict.fromkeys(wanted)
            if chunk is not None and chunk not in self._cosines[page]
        ]
        if chunks and not self._context.is_late():
            with self._context.trace.timing("model: embedder"):
                found = self._meaning.compare([self._pages[page].text_to_embed(chunk) for page, chunk in chunks])
            if found:
                for (page, chunk), cosine in zip(chunks, found, strict=True):
                    self._cosines[page][chunk] = cosine
                self._rescore()
        return any(self._cosines)

    def _cosine_of(self, page: int, chunk: int | None) -> float | None:
        return None if chunk is None else self._cosines[page].get(chunk)

    def _rescore(self) -> None:
        own = [self._cosine_of(*chunk) for chunk in self._chunks]
        of_leads = _gaps([self._cosine_of(*lead) for lead in enumerate(self._leads)], _COSINE_SCALE)
        nearest = [max(cosines.values(), default=None) for cosines in self._cosines]
        of_pages, cosine = _gaps(nearest, _COSINE_SCALE), _gaps(own, _COSINE_SCALE)
        # The lexical score knows nothing of the words that no page has.
        lexical = _gaps([span.own_score for span in self.spans], self._known_share)
        quick, careful = _gaps(self.quick), _gaps(self.careful)
        unread_by_quick, unread_by_careful, unembedded = _unread(self.quick), _unread(self.careful), _unread(own)
        has_careful, has_cosine = any(each is not None for each in self.careful), any(self._cosines)
        best_quick, best_cosine = _highest(self.quick), _highest(nearest)
        table = []
        for number, span in enumerate(self.spans):
            signals = Signals(
                lexical=lexical[number],
                quick=quick[number],
                careful=careful[number],
                cosine=cosine[number],
                lead_cosine=of_leads[span.contender],
                page_cosine=of_pages[span.contender],
                lexical_beside_careful=lexical[number] if has_careful else 0,
                lexical_beside_cosine=lexical[number] if has_cosine else 0,
                quick_beside_careful=quick[number] if has_careful else 0,
                quick_beside_cosine=quick[number] if has_cosine else 0,
                multilingual_cosine=cosine[number] if self._is_multilingual else 0,
                other_careful=0 if self._is_careful_ours else careful[number],
                unread_by_quick=unread_by_quick[number],
                unread_by_careful=unread_by_careful[number],
                unembedded=unembedded[number],
                is_proposed=span.is_proposed,
                best_quick=best_quick,
                best_cosine=best_cosine,
                has_vectors=self.has_vectors,
            )
            table.append([*signals, *self._of_spans[number]])
        self.tables.append(table)
        self.scores = list(map(fitted_model("mix", FEATURES, self._context.parameters.fitted_folder).score, table))

    def evidence(self, count: int) -> dict[str, float]:
        """What the models thought of the first few spans. A cross-encoder that we have not fitted on has no say."""
        first = sorted(range(len(self.spans)), key=lambda number: -self.scores[number])[:count]
        pages = [self.spans[number].contender for number in first]
        cosines = [self._cosine_of(*self._chunks[number]) for number in first]
        scores = {
            "quick": [self.quick[number] for number in first],
            "careful": [self.careful[number] if self._is_careful_ours else None for number in first],
            "cosine": [] if self._is_multilingual else cosines,
            "lead_cosine": []
            if self._is_multilingual
            else [self._cosine_of(page, self._leads[page]) for page in pages],
            "multilingual_cosine": cosines if self._is_multilingual else [],
        }
        found = {"has_vectors": float(self.has_vectors)}
        for name, values in scores.items():
            found[f"best_{name}"] = _highest(values)
            found[f"has_{name}"] = any(value is not None for value in values)
        return found


def _highest(scores: Sequence[float | None]) -> float:
    return max((score for score in scores if score is not None), default=0)
