"""Keeps those of an index's pages whose text bears it out."""

from collections.abc import Callable
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import Holders
from openzim_fast.notices import OnlyBestChecked

# A fixed number, so that every page of one search sees the same list. By judgement.
MOST_CHECKED = 400
_CHECKED_AT_ONCE = 16


class Matching(NamedTuple):
    paths: list[str]
    estimate: int | None
    """Of the total, unless these are all."""


def checked(
    proposed: Holders, accepts: Callable[[_core.Page], bool], archive: Archive, wanted: int, context: Context
) -> Matching:
    """At least `wanted` paths, if there are so many."""
    found: list[str] = []
    paths, done = proposed.paths, 0
    while done < min(len(paths), MOST_CHECKED) and len(found) < wanted:
        entries = archive.entries_at(paths[done : done + _CHECKED_AT_ONCE])
        pages = context.pages(archive, [entry.id for entry in entries if entry], analyse=True)
        found += [page.path for page in pages if page and accepts(page)]
        done += _CHECKED_AT_ONCE
        if context.is_late():
            break
    if done >= len(paths):
        return Matching(found, None)
    if done >= MOST_CHECKED:
        context.tell(OnlyBestChecked(archive.name, MOST_CHECKED))
    return Matching(found, len(found) * max(len(paths), proposed.total or 0) // done)
