"""The recipe for a keyword search: keep the retrievers' order of pages, and show one passage of each."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest
from openzim_fast.models.reranker import Order
from openzim_fast.models.store import Model
from openzim_fast.notices import Excluded, SearchRelaxed
from openzim_fast.query.plans import Search
from openzim_fast.results import Hit, Listing
from openzim_fast.retrieve.fusion import Candidate, Fused, fuse
from openzim_fast.retrieve.loading import Loaded, load
from openzim_fast.retrieve.merging import MOST_READ, without_repeats
from openzim_fast.retrieve.pipeline import Recipe, Scored, rank
from openzim_fast.retrieve.retriever import Query
from openzim_fast.retrieve.retrievers.all_words import ALL_WORDS, DEEPEST, in_scope
from openzim_fast.retrieve.retrievers.exact_title import EXACT_TITLE
from openzim_fast.retrieve.retrievers.passage_index import PASSAGE_INDEX
from openzim_fast.retrieve.retrievers.postings import POSTINGS
from openzim_fast.retrieve.retrievers.rarest_words import RAREST_WORDS
from openzim_fast.retrieve.retrievers.title_words import TITLE_WORDS
from openzim_fast.retrieve.terms import Terms
from openzim_fast.text import shorten

RETRIEVERS = (EXACT_TITLE, ALL_WORDS)
RETRIEVERS_OF_SOME_WORDS = (POSTINGS, RAREST_WORDS, PASSAGE_INDEX, TITLE_WORDS)
"""For a search that no page has all the words of."""
_DEEPENING = 4


class SearchRecipe(Recipe[Hit]):
    pages_at_once = 50

    def __init__(self, search: Search, shown: range, per_archive: int | None, context: Context) -> None:
        self._search, self._shown, self._per_archive = search, shown, per_archive
        self._context, self._parameters = context, context.parameters
        self.text = search.wording.text
        if search.filter.has_operators:
            self.text = " ".join(text for clause in search.filter.clauses for _, text in clause)
        serials = tuple(archive.zim.serial for archive in context.archives)
        self._remembered_as = (search.wording.text, search.scope, per_archive, serials)
        self.counts: dict[str, int] = {}
        self.total_is_estimate = self.has_more = False
        self.skipped = 0
        """How many results are there only for the model, and come before those to be shown."""
        self._ranks_scored = 0
        self._depth = 0
        """How many pages each archive was asked for."""

    def query(self, terms: Terms, scorer: _core.Scorer) -> Query:
        shares = {archive: terms.shares(archive) for archive in self._context.archives}
        return Query(self._search.wording.text, terms, shares, scorer, search=self._search)

    def retrieve(self, query: Query, *, may_rerank: bool) -> Fused:
        wanted = self._per_archive or self._shown.stop
        if may_rerank:
            wanted = max(wanted, self._parameters.reranked_hits)
        # One more than is shown tells whether there is another page.
        self._depth = wanted + 1
        fused = fuse(query, RETRIEVERS, self._context.archives, self._depth, self._context)
        if not fused.candidates and not self._search.filter.has_operators and len(query.terms.words) > 1:
            return self._with_some_words(query)
        return fused

    def _with_some_words(self, query: Query) -> Fused:
        """In the archives that may have at least half of them."""
        count = self._parameters.reranked_hits
        archives = [archive for archive, shares in query.shares.items() if 2 * len(shares) >= len(query.terms.words)]
        fused, kept = fuse(query, RETRIEVERS_OF_SOME_WORDS, archives, count, self._context), []
        for archive, candidates in _by_archive(fused.candidates).items():
            admitted = in_scope([each.path for each in candidates[:count]], archive, self._search.scope)
            kept += [each for each in candidates if each.path in admitted]
        if kept:
            self._context.tell(SearchRelaxed())
        return Fused(kept, {})

    def choose(self, query: Query, fused: Fused, *, may_rerank: bool) -> list[Candidate]:
        end = max(self._shown.stop, self._rerank_count()) if may_rerank else self._shown.stop
        hits = self._distinct(query, fused, end)
        self.has_more = self._shown.stop < min(len(hits), DEEPEST)
        if may_rerank and self._rerank_count():
            self.skipped = self._shown.start
            return hits[:end]
        return hits[self._shown.start : end]

    def _distinct(self, query: Query, fused: Fused, wanted: int) -> list[Candidate]:
        """In order, and counted. Where hits turn out to be one page, it looks deeper for others."""
        while True:
            by_archive = _by_archive(fused.candidates)
            lists = [by_archive[each][: self._per_archive] for each in self._context.archives if each in by_archive]
            listed = lists[0] if len(lists) == 1 else self._merged(lists, query)
            hits = without_repeats(listed, wanted, self._context)
            may_have_more = fused.estimates and not self._per_archive and self._depth < MOST_READ
            if len(hits) == len(listed) or len(hits) > wanted or not may_have_more:
                break
            self._depth *= _DEEPENING
            fused = fuse(query, RETRIEVERS, self._context.archives, self._depth, self._context)
        repeats = Counter(each.archive for each in listed) - Counter(each.archive for each in hits)
        for archive in self._context.archives:
            matching = max(fused.estimates.get(archive, 0), len(by_archive.get(archive, ())))
            self.counts[archive.name] = matching - repeats[archive]
        self.total_is_estimate = bool(fused.estimates)
        return hits

    def _merged(self, lists: list[list[Candidate]], query: Query) -> list[Candidate]:
        """Ranks do not compare across archives, so the scorer judges each one's first hit.

        Each archive keeps its own order, and is drawn on as often as that hit deserves.
        """
        for candidates, first in zip(lists, load([each[0] for each in lists], self._context), strict=True):
            span = query.scorer.best_span(first.page) if first.page else None
            for place, candidate in enumerate(candidates):
                candidate.score = _title_bonus(candidate) + (span.score if span else 0) - math.sqrt(place)
        return sorted((candidate for each in lists for candidate in each), key=lambda candidate: -candidate.score)

    def score(self, query: Query, loaded: list[Loaded], *, may_rerank: bool) -> list[Scored[Hit]]:
        scored = []
        for place, each in enumerate(loaded, self._ranks_scored):
            hit = self._hit(each, query.scorer)
            score = _title_bonus(each.candidate) - self._parameters.hit_rank_penalty * place
            scored.append(Scored(hit, score))
        self._ranks_scored += len(loaded)
        return scored

    def _hit(self, loaded: Loaded, scorer: _core.Scorer) -> Hit:
        (candidate, entry, page), archive = loaded, loaded.candidate.archive
        text = ""
        if page is not None:
            span = scorer.best_span(page)
            text = span.text if span else page.lead(1)
        return Hit(
            archive=archive.name,
            path=candidate.path,
            title=entry.title if entry else candidate.path,
            url=archive.url(candidate.path),
            namespace=entry.namespace if entry else "",
            mime_type=entry.mime_type if entry else "",
            snippet=shorten(text, archive.site.snippet_length or self._context.settings.content.snippet_length),
        )

    def models(self, query: Query) -> Sequence[Model]:
        return self._context.services.reranker.cross_encoders(query.terms.language.code).all

    def rerank(self, query: Query, scored: list[Scored[Hit]]) -> list[Hit] | None:
        head, hits = scored[: self._rerank_count()], [each.result for each in scored]
        if not (order := self._model_order(query, head)):
            return None
        # A remembered order is for the first hits, which a later page of the list may not have read.
        if len(order) == len(head):
            for index, score in order:
                hits[index].rerank_score = score
            hits[: len(order)] = [hits[index] for index, _ in order]
        return hits

    def _model_order(self, query: Query, head: list[Scored[Hit]]) -> Order:
        services = self._context.services
        if self._shown.start > 0 and (order := services.search_orders.get(self._remembered_as)) is not None:
            return order
        if not head:
            return ()
        with self._context.trace.timing("rerank"):
            texts = [f"{each.result.title}. {each.result.snippet}" for each in head]
            lexical, terms = [each.score for each in head], query.terms
            order = services.reranker.rank(terms.question.text, texts, lexical, terms.language.code)
        services.search_orders.put(self._remembered_as, order)
        return order

    def _rerank_count(self) -> int:
        """None for a page of the list that lies beyond them."""
        count = self._parameters.reranked_hits
        return count if self._shown.start < count else 0


def _by_archive(candidates: list[Candidate]) -> dict[Archive, list[Candidate]]:
    found = defaultdict(list)
    for candidate in candidates:
        found[candidate.archive].append(candidate)
    return dict(found)


def _title_bonus(candidate: Candidate) -> float:
    return candidate.proposed_by.get(EXACT_TITLE.name, 0.0)


def find(search: Search, limit: int, offset: int, context: Context, per_archive: int | None = None) -> Listing[Hit]:
    if offset + limit > DEEPEST:
        raise InvalidRequest(f"A search reaches {DEEPEST} hits deep at most. Add words to narrow it.")
    if search.filter.exclusions:
        context.tell(Excluded(tuple(search.filter.exclusions)))
    recipe = SearchRecipe(search, range(offset, offset + limit), per_archive, context)
    hits = rank(recipe, context).results
    return Listing(
        items=hits[recipe.skipped :][:limit],
        offset=offset,
        limit=limit,
        total=sum(recipe.counts.values()),
        counts=recipe.counts,
        total_is_estimate=recipe.total_is_estimate,
        next_offset=offset + limit if recipe.has_more else None,
    )
