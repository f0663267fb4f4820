"""Which titles match a name or its first letters? For callers that want the list, not one entry."""

import itertools
from collections.abc import Sequence

from openzim_fast.archives.archive import Archive
from openzim_fast.errors import reading
from openzim_fast.resolve import ladder
from openzim_fast.resolve.ladder import Candidate
from openzim_fast.resolve.resolver import GUESSES, Resolver, resolved
from openzim_fast.results import Match


def _starting(archive: Archive, start: str, limit: int) -> list[Candidate]:
    with reading(archive.name):
        found = archive.names().suggestions(start, limit)
    candidates = (Candidate(archive, f.named, f.target, f.how, 0.5 if f.how == "prefix" else 1.0) for f in found)
    return [ladder.with_marks_checked(each, start) for each in candidates]


def suggest(start: str, archives: Sequence[Archive], limit: int) -> list[Match]:
    """A redirect is suggested under its own title, since that is what starts with these letters."""
    rows = itertools.zip_longest(*(_starting(archive, start, limit) for archive in archives))
    found = sorted((each for row in rows for each in row if each), key=lambda each: -each.confidence)[:limit]
    matches = [resolved(each, start).match for each in found]
    for match, each in zip(matches, found, strict=True):
        match.title = each.named.title
    return matches


def find_titles(resolver: Resolver, name: str, archives: Sequence[Archive]) -> list[Match]:
    outcome = resolver.climb(name, archives, (ladder.titled, *GUESSES))
    found = [each for each in (outcome.best, *outcome.others) if each]
    # A search hit whose title shares no word with the name is no title match.
    found = [each for each in found if each.confidence > 0.2]
    if outcome.best is None:
        found += [each for archive in archives for each in _starting(archive, name, 10)]
    distinct: dict[tuple[Archive, int], Candidate] = {}
    for each in found:
        distinct.setdefault((each.archive, each.target.id), each)
    return [resolved(each, name).match for each in distinct.values()]
