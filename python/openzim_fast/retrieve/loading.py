"""Reads the candidates' pages."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.fusion import Candidate


class Loaded(NamedTuple):
    candidate: Candidate
    entry: _core.Entry | None
    page: _core.Page | None
    """Where the entry leads, after any meta refresh. `None` if it cannot be read."""


def load(candidates: Sequence[Candidate], context: Context) -> list[Loaded]:
    """In the candidates' order. Each archive's pages are read together, on all cores."""
    places: dict[Archive, list[int]] = defaultdict(list)
    for place, candidate in enumerate(candidates):
        places[candidate.archive].append(place)
    loaded: dict[int, Loaded] = {}
    for archive, own in places.items():
        entries = archive.entries_at([candidates[place].path for place in own])
        pages = iter(context.pages(archive, [entry.id for entry in entries if entry], analyse=True))
        for place, entry in zip(own, entries, strict=True):
            loaded[place] = Loaded(candidates[place], entry, _destination(archive, next(pages)) if entry else None)
    return [loaded[place] for place in range(len(candidates))]


def _destination(archive: Archive, page: _core.Page | None) -> _core.Page | None:
    if page is None or not page.is_redirect:
        return page
    try:
        return archive.reader.destination(page)[0]
    except _core.CoreError:
        return None
