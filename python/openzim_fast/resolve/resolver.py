"""Which entry does a name mean? The one resolver behind every tool."""

import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest, NotFound, reading
from openzim_fast.name_cache import Remembered, Route
from openzim_fast.resolve import references, routes, steps
from openzim_fast.resolve.steps import CERTAIN, Meaning, Step
from openzim_fast.results import Match

LONGEST_NAME = 4096
_SURROGATE = re.compile("[\ud800-\udfff]")
# Confidences this close are a tie. Hits of one search differ by less.
_TIE = 0.005
_MOST_OFFERED = 6


class Resolved(NamedTuple):
    archive: Archive
    entry: _core.Entry
    match: Match


class Verdict(NamedTuple):
    """`best` is missing when no meaning is sure enough, or when the best two tie."""

    best: Meaning | None
    others: list[Meaning]
    is_tie: bool = False


def preference(archive: Archive) -> tuple[int, int]:
    """Where several archives have a title, the kind of site decides, and then size."""
    return archive.site.authority, archive.page_count


def resolved(meaning: Meaning, name: str, section_id: str = "", *, cached: bool = False) -> Resolved:
    archive, named, target, method, confidence = meaning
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


def decide(name: str, tried: Sequence[Step], context: Context) -> Verdict:
    """Stops at the first step that gives a sure meaning in any archive."""
    offered: list[Meaning] = []
    for step in tried:
        found = []
        for archive in context.archives:
            with reading(archive.name, name):
                found += [steps.with_marks_checked(each, name) for each in step(name, archive, context)]
        sure = [each for each in found if each.confidence >= context.settings.smart_retrieval.min_confidence]
        if sure:
            return _choose(sure, found, context)
        if sum(each.method == "unqualified" for each in found) > 1:
            return Verdict(None, found, is_tie=True)
        offered += found
    # Each page keeps its surest meaning.
    distinct = {(each.archive, each.target.id): each for each in sorted(offered, key=lambda each: each.confidence)}
    return Verdict(None, sorted(distinct.values(), key=lambda each: -each.confidence))


def _choose(sure: list[Meaning], found: list[Meaning], context: Context) -> Verdict:
    def merit(meaning: Meaning) -> tuple[float, tuple[int, int], float]:
        """Among certain meanings, the archive counts for more than the spelling."""
        return min(meaning.confidence, CERTAIN), preference(meaning.archive), meaning.confidence

    top = sure[0]
    if len(sure) > 1:
        top = max(editions.without_stale_copies(sure, lambda each: (each.archive, each.target.title)), key=merit)
    others = [each for each in found if each is not top]
    rivals = [each for each in others if each.archive is top.archive]
    for rival in rivals:
        # Of "Mercury (planet)" and "Mercury (element)", the better stocked is still only a guess.
        if top.confidence - rival.confidence < _TIE or rival.method == top.method == "unqualified":
            return Verdict(None, [top, *rivals], is_tie=True)
    if copy := _better_copy(top, context):
        return Verdict(copy, [top, *others])
    return Verdict(top, others)


def _better_copy(top: Meaning, context: Context) -> Meaning | None:
    """A small archive's redirect says which article is meant. A better archive may have that article."""
    if top.named.id == top.target.id:
        return None
    better = [archive for archive in context.archives if preference(archive) > preference(top.archive)]
    for archive in sorted(better, key=preference, reverse=True):
        with reading(archive.name):
            for copy in steps.titled(top.target.title, archive, context):
                if copy.confidence == steps.EXACT:
                    return copy._replace(method=top.method, confidence=top.confidence)
    return None


def resolve(name: str, context: Context) -> Resolved:
    """`name` is a path, a title, a citation or a URL."""
    if not name.strip() or len(name) > LONGEST_NAME or _SURROGATE.search(name):
        raise InvalidRequest(f"Give the title or path of an entry, in at most {LONGEST_NAME} characters.")
    cache, start = context.services.name_cache, time.perf_counter()
    try:
        reference = references.locate(name.strip(), context)
        found = _resolve(reference.name, name, context.only(reference.archives))
    except NotFound:
        cache.count(Route.FAILED, time.perf_counter() - start)
        raise
    match = found.match
    if not reference.is_certain:
        match.confidence = min(match.confidence, steps.LIKELY)
    route = Route.CACHED if match.cached else Route.DIRECT if match.method == "direct" else Route.INEXACT
    cache.count(route, time.perf_counter() - start, match.method)
    return found


def _resolve(name: str, requested: str, context: Context) -> Resolved:
    is_smart = context.settings.smart_retrieval.enabled
    # With several archives, an exact path in a small one should not beat a title in the main one.
    exact = steps.direct_or_respelled if is_smart and len(context.archives) > 1 else steps.direct
    for text, section_id in readings(name):
        if best := decide(text, [exact], context).best:
            if "/" in section_id and (routed := _routed(best, section_id, context)):
                return resolved(routed, requested)
            return resolved(best, requested, section_id)
    if not is_smart:
        raise NotFound(f'No entry has the path "{name[:200]}". Search for it, and use a path from the results.')

    cache, key = context.services.name_cache, (name, *(archive.zim.serial for archive in context.archives))
    if known := cache.get(key):
        meaning = Meaning(
            context.archives[known.archive_index], known.named, known.target, known.method, known.confidence
        )
        return resolved(meaning, requested, known.section_id, cached=True)
    best, section_id = _guess(name, context)
    # A title index that is still building may yet find something better.
    if context.indexes(best.archive).has_open_titles:
        index = context.archives.index(best.archive)
        cache.put(key, Remembered(index, best.named, best.target, best.method, best.confidence, section_id))
    return resolved(best, requested, section_id)


def _routed(app: Meaning, route: str, context: Context) -> Meaning | None:
    """What a browser shows at an address such as "index.html#/watch/knots"."""
    [page] = context.pages(app.archive, [app.target.id], analyse=False)
    entry = routes.entry_at(route, app.archive, context) if page and not page.sections() else None
    return entry and app._replace(named=entry, target=entry)


def _guess(name: str, context: Context) -> tuple[Meaning, str]:
    """With the section's id. A name with a "#" is guessed at only without the part after it."""
    *earlier, (text, section_id) = readings(name)
    for whole, _ in earlier:
        if best := decide(whole, [steps.respelled], context).best:
            return best, ""
    verdict = decide(text, [steps.respelled, *steps.GUESSES], context)
    if verdict.best is None:
        raise _not_found(name, verdict, names_archives=len(context.archives) > 1)
    return verdict.best, section_id


def readings(name: str) -> list[tuple[str, str]]:
    """Each entry and section that `name` may mean. A "#" is part of "C#", or else starts a section."""
    page, _, section_id = name.rpartition("#")
    if page and section_id and not section_id[0].isspace():
        return [(name, ""), (page, section_id)]
    return [(name, "")]


def _not_found(name: str, verdict: Verdict, *, names_archives: bool) -> NotFound:
    nearest = verdict.others[:_MOST_OFFERED]
    paths = [f"{each.archive.name}/{each.target.path}" if names_archives else each.target.path for each in nearest]
    candidates = [
        {
            "archive": each.archive.name,
            "path": each.target.path,
            "title": each.target.title,
            "confidence": each.confidence,
        }
        for each in nearest
    ]
    if verdict.is_tie:
        advice = f'"{name[:200]}" could mean several entries. Ask for one of:'
        return NotFound(advice, "ambiguous_entry", paths, candidates=candidates)
    advice = "The nearest are:" if paths else "Search for its subject instead."
    return NotFound(f'No entry is named "{name[:200]}". {advice}', options=paths, candidates=candidates)
