"""Which entry does a name mean? The one resolver behind every tool."""

import re
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from openzim_fast import _core
from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.catalog import Catalog
from openzim_fast.errors import InvalidRequest, NotFound, reading
from openzim_fast.lru import Lru
from openzim_fast.resolve import ladder, references
from openzim_fast.resolve.ladder import CERTAIN, Candidate, Rung
from openzim_fast.resolve.statistics import Statistics
from openzim_fast.results import Match
from openzim_fast.settings import SmartRetrieval

LONGEST_NAME = 4096
_SURROGATE = re.compile("[\ud800-\udfff]")
_TIE = 0.005
_OFFERED = 6
_AUTHORITY = {"wikipedia": 1, "wiktionary": -1, "stackexchange": -2}
GUESSES: tuple[Rung, ...] = (ladder.loosely_titled, ladder.nearly_titled, ladder.searched)


class Resolved(NamedTuple):
    archive: Archive
    entry: _core.Entry
    match: Match


class Outcome(NamedTuple):
    """`best` is missing when no candidate is sure enough, or when the best two tie."""

    best: Candidate | None
    others: list[Candidate]
    is_tie: bool = False


class _Mapping(NamedTuple):
    """It holds no archive, so that a replaced one is freed."""

    expiry: float
    archive_index: int
    section_id: str
    found: tuple[_core.Entry, _core.Entry, str, float]


def lifetime(confidence: float, base: float) -> float:
    return base * (2 if confidence > 0.9 else 1 if confidence > 0.7 else 0.5)


def preference(archive: Archive) -> tuple[int, int]:
    """Where several archives have a title, an encyclopedia beats a dictionary or a forum. Then size decides."""
    return _AUTHORITY.get(archive.site.type, 0), archive.page_count


def resolved(candidate: Candidate, name: str, section_id: str = "", *, cached: bool = False) -> Resolved:
    archive, named, target, method, confidence = candidate
    match = Match(
        archive=archive.name,
        path=target.path,
        title=target.title,
        section_id=section_id,
        url=archive.url(target.path, section_id),
        requested_path=name,
        method=method,
        confidence=confidence,
        mime_type=target.mime_type,
        via=named.path if named.id != target.id else None,
        cached=cached,
    )
    return Resolved(archive, target, match)


class Resolver:
    def __init__(self, settings: SmartRetrieval, catalog: Catalog) -> None:
        self._settings, self._catalog = settings, catalog
        self._cache = Lru[_Mapping](settings.cache_size)
        self._statistics = Statistics()

    def summary(self) -> dict[str, Any]:
        return self._statistics.summary(enabled=self._settings.enabled, cache_size=len(self._cache))

    def analysis(self) -> dict[str, Any]:
        settings = self._settings
        return self._statistics.analysis(
            enabled=settings.enabled, cache_size=len(self._cache), capacity=settings.cache_size
        )

    def climb(self, name: str, archives: Sequence[Archive], rungs: Sequence[Rung]) -> Outcome:
        """Stops at the first rung that gives a sure candidate in any archive."""
        offered: list[Candidate] = []
        for rung in rungs:
            found = []
            for archive in archives:
                with reading(archive.name, name):
                    found += [ladder.with_marks_checked(each, name) for each in rung(archive, name)]
            sure = [each for each in found if each.confidence >= self._settings.min_confidence]
            if sure := editions.without_stale_copies(sure, lambda each: (each.archive, each.target.title)):
                top = max(
                    sure, key=lambda each: (min(each.confidence, CERTAIN), preference(each.archive), each.confidence)
                )
                others = [each for each in found if each is not top]
                rivals = [each for each in others if each.archive is top.archive]
                # Of "Mercury (planet)" and "Mercury (element)", the better stocked is still only a guess.
                if any(
                    top.confidence - each.confidence < _TIE or each.method == top.method == "unqualified"
                    for each in rivals
                ):
                    return Outcome(None, [top, *rivals], is_tie=True)
                return self._best_copy(top, others, archives)
            if sum(each.method == "unqualified" for each in found) > 1:
                return Outcome(None, found, is_tie=True)
            offered += found
        distinct = {(each.archive, each.target.id): each for each in sorted(offered, key=lambda each: each.confidence)}
        return Outcome(None, sorted(distinct.values(), key=lambda each: -each.confidence))

    @staticmethod
    def _best_copy(top: Candidate, others: list[Candidate], archives: Sequence[Archive]) -> Outcome:
        """A small archive's redirect says which article is meant. A better archive may have that article."""
        better = [
            each for each in archives if top.named.id != top.target.id and preference(each) > preference(top.archive)
        ]
        for archive in sorted(better, key=preference, reverse=True):
            with reading(archive.name):
                if copies := [each for each in ladder.titled(archive, top.target.title) if each.confidence == 1]:
                    return Outcome(copies[0]._replace(method=top.method, confidence=top.confidence), [top, *others])
        return Outcome(top, others)

    def resolve(self, name: str, archives: Sequence[Archive]) -> Resolved:
        """`name` is a path, a title or a citation."""
        if not name.strip() or len(name) > LONGEST_NAME or _SURROGATE.search(name):
            raise InvalidRequest(f"Give the title or path of an entry, in at most {LONGEST_NAME} characters.")
        start = time.perf_counter()
        try:
            found = self._resolve(name, archives)
        except NotFound:
            self._statistics.record("failures", time.perf_counter() - start)
            raise
        match = found.match
        outcome = "cache_hits" if match.cached else "direct_hits" if match.method == "direct" else "fallback_successes"
        self._statistics.record(
            outcome, time.perf_counter() - start, match.method if outcome == "fallback_successes" else None
        )
        return found

    def revisit(self, match: Match, archive: Archive) -> Resolved:
        """The entry of an earlier match, which is not counted again."""
        if (best := self.climb(match.path, [archive], (ladder.direct,)).best) is None:
            raise NotFound(f"An entry is no longer in {archive.name}. Search for it again:", options=[match.path])
        return Resolved(archive, best.target, match)

    def locate(self, name: str, archives: Sequence[Archive]) -> references.Reference:
        return references.locate(name.strip(), archives, self._catalog)

    def _resolve(self, requested: str, archives: Sequence[Archive]) -> Resolved:
        reference = self.locate(requested, archives)
        found = self._resolve_name(reference.name, reference.archives, requested)
        if not reference.is_certain:
            found.match.confidence = min(found.match.confidence, ladder.LIKELY)
        return found

    def _resolve_name(self, name: str, archives: Sequence[Archive], requested: str) -> Resolved:
        spellings = readings(name)
        for text, section_id in spellings:
            # With several archives, an exact path in a small one should not beat a title in the main one.
            rungs = (ladder.direct,) if len(archives) == 1 or not self._settings.enabled else (_exact,)
            if best := self.climb(text, archives, rungs).best:
                return resolved(best, requested, section_id)
        if not self._settings.enabled:
            raise NotFound(f'No entry has the path "{name[:200]}". Search for it, and use a path from the results.')

        key = (name, *(archive.zim.serial for archive in archives))
        if (known := self._cache.get(key)) and known.expiry > time.monotonic():
            return resolved(
                Candidate(archives[known.archive_index], *known.found), requested, known.section_id, cached=True
            )
        outcome = Outcome(None, [])
        for number, (text, section_id) in enumerate(spellings):
            is_last = number == len(spellings) - 1
            outcome = self.climb(text, archives, (ladder.respelled, *GUESSES) if is_last else (ladder.respelled,))
            if best := outcome.best:
                # A title index that is still building may yet find something better.
                if best.archive.titles.peek():
                    expiry = time.monotonic() + lifetime(best.confidence, self._settings.cache_ttl)
                    self._cache.put(key, _Mapping(expiry, archives.index(best.archive), section_id, best[1:]))
                return resolved(best, requested, section_id)
        raise not_found(name, outcome, len(archives) > 1)


def _exact(archive: Archive, name: str) -> list[Candidate]:
    return ladder.direct(archive, name) or ladder.respelled(archive, name)


def readings(name: str) -> list[tuple[str, str]]:
    """Each entry and section that `name` may mean. A "#" is part of "C#", or else starts a section."""
    page, _, section_id = name.rpartition("#")
    return [(name, "")] + ([(page, section_id)] if page and section_id[:1].strip() else [])


def not_found(name: str, outcome: Outcome, qualify: bool) -> NotFound:
    nearest = outcome.others[:_OFFERED]
    paths = [f"{each.archive.name}/{each.target.path}" if qualify else each.target.path for each in nearest]
    candidates = [
        {
            "archive": each.archive.name,
            "path": each.target.path,
            "title": each.target.title,
            "confidence": each.confidence,
        }
        for each in nearest
    ]
    if outcome.is_tie:
        advice = f'"{name[:200]}" could mean several entries. Ask for one of:'
        return NotFound(advice, "ambiguous_entry", paths, candidates=candidates)
    advice = "The nearest are:" if paths else "Search for its subject instead."
    return NotFound(f'No entry is named "{name[:200]}". {advice}', options=paths, candidates=candidates)
