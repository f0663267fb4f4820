"""Which archives are editions of one another, and which of them answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from openzim_fast.archives.archive import Archive
from openzim_fast.file_names import date_in, undated

T = TypeVar("T")
_FLAVOUR = re.compile(r"_(maxi|mini|nopic|novid|nodet)(?=_|$)")


def _keys(archive: Archive) -> list[Hashable]:
    """Archives that share any of these are editions."""
    stem, metadata = undated(archive.file.stem).casefold(), archive.metadata_if_readable
    keys: list[Hashable] = [(archive.file.parent, stem)]
    # The format promises that Name stays from one edition to the next. Older files give the flavour only in their stem.
    if name := metadata.get("Name", "").strip():
        flavour = metadata.get("Flavour", "").strip("_ ") or "_".join(_FLAVOUR.findall(stem))
        keys.append((name, flavour, metadata.get("Language"), metadata.get("Title") if not flavour else None))
        keys.append((name, stem))
    return keys


def _may_be_one_work(one: Archive, other: Archive) -> bool:
    """Kiwix has changed Names only by a prefix or a flavour, so one holds the other."""
    shorter, longer = sorted((each.metadata_if_readable.get("Name", "").strip() for each in (one, other)), key=len)
    return shorter in longer


def _replaces_pages_of(one: Archive, other: Archive) -> bool:
    """Whether `one` is a newer copy of `other` in another flavour. The flavour "mini" has only each page's lead."""
    metadata = one.metadata_if_readable
    is_mini = "mini" in (metadata.get("Flavour"), *_FLAVOUR.findall(one.file.stem))
    is_same_work = metadata.get("Name") and metadata["Name"] == other.metadata_if_readable.get("Name")
    return bool(is_same_work) and not is_mini and _is_newer(one, other)


def without_stale_copies(items: Sequence[T], place_of: Callable[[T], tuple[Archive, str]]) -> list[T]:
    """Drops each item whose page another item has from a newer flavour. `place_of` gives an archive and a title."""
    holders: dict[str, set[Archive]] = defaultdict(set)
    for archive, title in map(place_of, items):
        holders[title].add(archive)

    def is_stale(item: T) -> bool:
        archive, title = place_of(item)
        return any(_replaces_pages_of(other, archive) for other in holders[title] if other is not archive)

    return [item for item in items if not is_stale(item)]


def _is_newer(one: Archive, other: Archive) -> bool:
    """By the dates in both names, or else by the best date that each has. Without one neither is newer."""
    pair = (one, other)
    dates = [date_in(archive.file.stem) for archive in pair]
    if not all(dates) or dates[0] == dates[1]:
        dates = [
            archive.metadata_if_readable.get("Date", "").strip() or date
            for archive, date in zip(pair, dates, strict=True)
        ]
    return all(dates) and dates[0] > dates[1]


def newer_editions(archives: Sequence[Archive]) -> dict[Archive, list[Archive]]:
    """For each archive that has any, the editions that are newer than it."""
    groups: dict[Hashable, list[Archive]] = defaultdict(list)
    for archive in archives if len(archives) > 1 else ():
        for key in _keys(archive):
            groups[key].append(archive)
    found: dict[Archive, list[Archive]] = defaultdict(list)
    for group in groups.values():
        for archive in group:
            newer = (other for other in group if _is_newer(other, archive) and _may_be_one_work(other, archive))
            found[archive] += [other for other in newer if other not in found[archive]]
    return {archive: newer for archive, newer in found.items() if newer}


def current(archives: Sequence[Archive], newer: dict[Archive, list[Archive]]) -> list[Archive]:
    """Of each set of editions the newest sound one, or the newest if all are damaged."""
    has_sound_older = {each for archive, editions in newer.items() if not archive.damage for each in editions}

    def answers(archive: Archive) -> bool:
        if archive.damage:
            return archive not in newer and archive not in has_sound_older
        return all(each.damage for each in newer.get(archive, ()))

    return list(filter(answers, archives))
