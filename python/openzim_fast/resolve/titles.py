"""Which titles match a name or its first letters? For callers that want the list, not one entry."""

import itertools

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.resolve import steps
from openzim_fast.resolve.resolver import decide, resolved
from openzim_fast.resolve.steps import Meaning
from openzim_fast.results import Match

_PREFIX_CONFIDENCE = 0.5
_PREFIXES_OFFERED = 10


def _starting(start: str, archive: Archive, limit: int, context: Context) -> list[Meaning]:
    with reading(archive.name):
        suggestions = context.names(archive).suggestions(start, limit)
    meanings = []
    for found in suggestions:
        confidence = _PREFIX_CONFIDENCE if found.how == "prefix" else steps.EXACT
        meanings.append(
            steps.with_marks_checked(Meaning(archive, found.named, found.target, found.how, confidence), start)
        )
    return meanings


def suggest(start: str, limit: int, context: Context) -> list[Match]:
    """The archives take turns."""
    by_archive = [_starting(start, archive, limit, context) for archive in context.archives]
    in_turns = [meaning for turn in itertools.zip_longest(*by_archive) for meaning in turn if meaning]
    matches = []
    for meaning in sorted(in_turns, key=lambda each: -each.confidence)[:limit]:
        match = resolved(meaning, start).match
        # A redirect is suggested under its own title, since that is what starts with these letters.
        match.title = meaning.named.title
        matches.append(match)
    return matches


def find_titles(name: str, context: Context) -> list[Match]:
    verdict = decide(name, [steps.titled, *steps.GUESSES], context)
    # A search hit whose title shares no word with the name is no title match.
    found = [each for each in (verdict.best, *verdict.others) if each and each.confidence > steps.UNRELATED]
    if verdict.best is None:
        for archive in context.archives:
            found += _starting(name, archive, _PREFIXES_OFFERED, context)
    distinct: dict[tuple[Archive, int], Meaning] = {}
    for meaning in found:
        distinct.setdefault((meaning.archive, meaning.target.id), meaning)
    return [resolved(meaning, name).match for meaning in distinct.values()]
