"""Which articles match some keywords, in one archive or in all?"""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.pages import destination, usable_pages
from openzim_fast.errors import InvalidRequest, reading
from openzim_fast.lru import Lru
from openzim_fast.rerank import Reranker
from openzim_fast.results import Hit, Listing
from openzim_fast.retrieve import operators
from openzim_fast.retrieve.sources import source_of
from openzim_fast.retrieve.words import MOST_WORDS, idf, language_of
from openzim_fast.text import shorten

DEEPEST = 10_000
# The reranker reorders this many hits whatever the page, so that pages never overlap.
_RERANKED = 20

Key = tuple[Archive, str]


class Scope(NamedTuple):
    namespace: str | None = None
    content_type: str | None = None

    def admits(self, entry: _core.Entry | None) -> bool:
        if entry is None:
            return False
        # Articles are in A or in C, by the archive's age, and callers cannot know which.
        namespace = (self.namespace or entry.namespace).upper().replace("A", "C")
        is_type = entry.mime_type.startswith((self.content_type or "").lower().rstrip("*"))
        return is_type and namespace == entry.namespace.upper().replace("A", "C")


class _Ranked(NamedTuple):
    """What one archive found."""

    paths: list[str]
    estimate: int | None
    """`None` when the paths are all that there are."""
    titled: int
    """How many of the first paths are there for their title."""
    frequencies: Sequence[int | None]


class Searcher:
    def __init__(self, reranker: Reranker) -> None:
        self._reranker = reranker
        # The order of a search's first hits, kept because the model may come in between two pages.
        self._orders = Lru[list[tuple[int, float]]](256)

    def search(
        self,
        query: str,
        filter_: _core.Filter,
        archives: Sequence[Archive],
        limit: int,
        offset: int,
        scope: Scope,
        per_archive: int | None = None,
    ) -> Listing[Hit]:
        if offset + limit > DEEPEST:
            raise InvalidRequest(f"A search reaches {DEEPEST} hits deep at most. Add words to narrow it.")
        notes = [f"Pages with {_quoted(filter_.exclusions)} were left out."] if filter_.exclusions else []
        positive = (
            " ".join(text for clause in filter_.clauses for _, text in clause) if filter_.has_operators else query
        )
        language = language_of(positive, archives)
        words = language.content_words(positive)[:MOST_WORDS]
        wanted = (
            max(per_archive or offset + limit, _RERANKED if self._reranker.may_rank(positive, language.code) else 0) + 1
        )
        ranked: dict[Archive, _Ranked] = {}
        for archive in archives:
            with reading(archive.name):
                ranked[archive] = _rank(query, filter_, words, archive, wanted, scope, notes)
        if not any(found.paths for found in ranked.values()) and not filter_.has_operators and len(words) > 1:
            ranked = _relax(ranked, words, scope)
            if any(found.paths for found in ranked.values()):
                notes.append("No article has all of these words. These have some of them.")

        pages = sum(archive.page_count for archive, found in ranked.items() if None not in found.frequencies)
        columns = zip(*(found.frequencies for found in ranked.values()), strict=True)
        totals = [sum(filter(None, column)) for column in columns]
        question = _core.Question(
            positive, language, [(word, idf(n, pages)) for word, n in zip(words, totals, strict=False)]
        )
        keys = _merge(ranked, question, notes, per_archive)
        pinned = sum(found.titled for found in ranked.values())
        scores = self._rerank(positive, keys, pinned, question, language, (query, scope, per_archive), offset, notes)
        shown = keys[offset : offset + limit]
        hits = _hits(shown, question, notes)
        for key, hit in zip(shown, hits, strict=True):
            hit.rerank_score = scores.get(key)
        counts = {archive.name: max(found.estimate or 0, len(found.paths)) for archive, found in ranked.items()}
        return Listing(
            items=hits,
            offset=offset,
            limit=limit,
            total=sum(counts.values()),
            counts=counts,
            total_is_estimate=any(found.estimate is not None for found in ranked.values()),
            next_offset=offset + limit if len(keys) > offset + limit and offset + limit < DEEPEST else None,
            notes=notes,
        )

    def _rerank(
        self,
        query: str,
        keys: list[Key],
        pinned: int,
        question: _core.Question,
        language: _core.Language,
        search: object,
        offset: int,
        notes: list[str],
    ) -> dict[Key, float]:
        """Reorders the start of `keys` in place. The first `pinned` are exact titles and stay first."""
        head = keys[:_RERANKED]
        identity = (search, *sorted({archive.zim.serial for archive, _ in head}))
        order = self._orders.get(identity) if offset else None
        if order is None:
            may_rank = self._reranker.may_rank(query, language.code)
            texts = (
                [f"{hit.title}. {hit.snippet}" for hit in _hits(head, question, notes)]
                if may_rank
                else [""] * len(head)
            )
            ranking = self._reranker.rank(query, texts, [-rank / 10 for rank in range(len(head))], language.code)
            order = ranking.order if ranking else []
            top = max((score for _, score in order), default=0)
            order = [(index, top) for index, _ in sorted(order) if index < pinned] + [
                each for each in order if each[0] >= pinned
            ]
            self._orders.put(identity, order)
        else:
            self._reranker.count_reuse(bool(order))
        if len(order) == len(head):
            keys[:_RERANKED] = [head[index] for index, _ in order]
            return {head[index]: score for index, score in order}
        return {}


def _quoted(words: list[str]) -> str:
    return " or ".join(f'"{word}"' for word in words)


def _in_scope(archive: Archive, paths: list[str], scope: Scope) -> list[str]:
    if not any(scope):
        return paths
    return [path for path, entry in zip(paths, archive.zim.find_all(paths), strict=True) if scope.admits(entry)]


def _rank(
    query: str, filter_: _core.Filter, words: list[str], archive: Archive, wanted: int, scope: Scope, notes: list[str]
) -> _Ranked:
    source = source_of(archive)
    notes += filter(None, [source.note])
    frequencies = source.frequencies(words)
    named = [] if filter_.has_operators else _titled(archive, query)[:1]
    titled = _in_scope(archive, [found.target.path for found in named], scope)
    depth = wanted
    while True:
        if filter_.has_operators:
            paths, estimate = operators.matching(filter_, archive, source, depth, notes)
        else:
            paths, total = source.pages_with(words, depth) if words and 0 not in frequencies else ([], 0)
            estimate = None if total == len(paths) else total or source.estimate(words)
        admitted = _in_scope(archive, paths, scope)
        if len(admitted) >= wanted or len(paths) < depth or depth >= DEEPEST:
            break
        depth = min(DEEPEST, 8 * depth)
    if estimate is not None:
        estimate = estimate * len(admitted) // max(len(paths), 1)
    return _Ranked(list(dict.fromkeys([*titled, *admitted])), estimate, len(titled), frequencies)


def _titled(archive: Archive, query: str) -> list[_core.Found]:
    try:
        found = archive.names().titled(query)
        return [each for each in found if _core.compare_marks(query, each.named.title) == "agree"]
    except _core.RedirectLoop:
        return []


def _relax(ranked: dict[Archive, _Ranked], words: list[str], scope: Scope) -> dict[Archive, _Ranked]:
    """Falls back on pages with some of the words, in archives that know at least half of them."""
    relaxed = {}
    for archive, found in ranked.items():
        counts = zip(words, found.frequencies, strict=True)
        known = {word: idf(n or 1, archive.page_count) for word, n in counts if n != 0}
        scores: dict[str, float] = {}
        with reading(archive.name):
            if 2 * len(known) >= len(words):
                shares = {word: weight / sum(known.values()) for word, weight in known.items()}
                scores = source_of(archive).likely(
                    shares, _RERANKED, time.monotonic() + archive.settings.deadline_seconds
                )
            paths = _in_scope(archive, sorted(scores, key=lambda path: -scores[path])[:_RERANKED], scope)
        relaxed[archive] = found._replace(paths=paths, estimate=None)
    return relaxed


def _merge(
    ranked: dict[Archive, _Ranked], question: _core.Question, notes: list[str], per_archive: int | None
) -> list[Key]:
    """Keeps each archive's own order, and draws on it as often as its best hit deserves."""
    ranked = {archive: found for archive, found in ranked.items() if found.paths}
    if len(ranked) == 1:
        return [(archive, path) for archive, found in ranked.items() for path in found.paths[:per_archive]]
    scores: dict[Key, tuple[bool, float]] = {}
    for archive, found in ranked.items():
        [page] = _pages(archive, found.paths[:1], notes)
        passage = question.best_passage(page[1]) if page[1] else None
        best = passage.score if passage else 0
        for rank, path in enumerate(found.paths[:per_archive]):
            scores[archive, path] = rank < found.titled, best - rank**0.5
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _pages(archive: Archive, paths: list[str], notes: list[str]) -> list[tuple[_core.Entry | None, _core.Page | None]]:
    with reading(archive.name):
        entries = archive.zim.find_all(paths)
    pages = iter(usable_pages(archive, [entry.id for entry in entries if entry], notes, analyse=True))
    return [(entry, next(pages) if entry else None) for entry in entries]


def _hits(keys: list[Key], question: _core.Question, notes: list[str]) -> list[Hit]:
    paths: dict[Archive, list[str]] = defaultdict(list)
    for archive, path in keys:
        paths[archive].append(path)
    hits: dict[Key, Hit] = {}
    for archive, wanted in paths.items():
        length = archive.site.snippet_length or archive.settings.content.snippet_length
        # In batches, so that a thousand hits never hold a thousand pages.
        for batch in (wanted[at : at + 50] for at in range(0, len(wanted), 50)):
            for path, (entry, page) in zip(batch, _pages(archive, batch, notes), strict=True):
                if page and page.is_redirect:
                    page = destination(archive, page)
                passage = question.best_passage(page) if page else None
                text = passage.text if passage else "".join(page.lead()[:1]) if page else ""
                hits[archive, path] = Hit(
                    archive=archive.name,
                    path=path,
                    title=entry.title if entry else path,
                    url=archive.url(path),
                    namespace=entry.namespace if entry else "",
                    mime_type=entry.mime_type if entry else "",
                    snippet=shorten(text, length),
                )
    return [hits[key] for key in keys]
