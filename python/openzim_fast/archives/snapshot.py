"""The archives at one moment, and which of them a name means. Callers choose here, and never supply a path to open."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.files import Found
from openzim_fast.archives.stamps import Stamps
from openzim_fast.errors import ArchiveError, InvalidRequest
from openzim_fast.file_names import undated, without_ending
from openzim_fast.notices import ArchiveDamaged, ArchiveSkipped, Notice
from openzim_fast.once import once
from openzim_fast.results import ArchiveInfo
from openzim_fast.system import shown

_MOST_LISTED = 30
_MOST_PROBLEMS = 5


class Slot(NamedTuple):
    """A file that was found, whether or not it opens."""

    file: Path
    stamps: Stamps
    info: ArchiveInfo
    archive: Archive | None
    spellings: list[str]


class Selection(NamedTuple):
    archives: list[Archive]
    skipped: list[Notice]


class Snapshot:
    def __init__(
        self,
        roots: Sequence[Path],
        slots: Sequence[Slot],
        former_names: Mapping[str, Path],
        found: Found,
        get_flag: str = "",
    ) -> None:
        """`get_flag` is what makes `get` download into these folders."""
        self._get_flag = get_flag
        self.slots = slots
        self.folder_problems = [*found.missing, *found.passed_over]
        self._missing, self._unfinished = found.missing, found.unfinished
        self.readable = [slot.archive for slot in slots if slot.archive]
        """Every edition of every archive."""
        self._roots, self._former_names = roots, former_names

    @once
    def _newer_editions(self) -> dict[Archive, list[Archive]]:
        return editions.newer_editions(self.readable)

    @property
    def how_to_fill(self) -> str:
        """For when there is no archive."""
        where = ", ".join(map(shown, self._roots))
        advice = (
            f"Copy one there, or run `openzim-fast get wikipedia{self._get_flag}` to choose one. No restart is needed."
        )
        if self._unfinished:
            advice = f"One is partly downloaded. `openzim-fast get {self._unfinished[0]}{self._get_flag}` finishes it."
        return " ".join([f"There are no .zim files in {where}.", *self.folder_problems[:_MOST_PROBLEMS], advice])

    def infos(self) -> list[ArchiveInfo]:
        answering = editions.current(self.readable, self._newer_editions)
        found = []
        for slot in self.slots:
            newer = self._newer_editions.get(slot.archive, []) if slot.archive else []
            successor = next((archive.name for archive in newer if archive in answering), None)
            found.append(replace(_described(slot), superseded_by=successor))
        return found

    def select(self, name: str | None) -> Selection:
        """The archive with this stem, file name or path, or all of them for no name.

        Of several editions, an older one is chosen only by a name that fits no newer one.
        """
        name = (name or "").strip()
        slots = self._named(name) if name else self.slots
        if name and not slots:
            choice = _listed(self.readable) or "none are loaded"
            advice = f'No archive is named "{name[:200]}". Leave the name out, or use one of: {choice}.'
            raise InvalidRequest(advice, "unknown_archive")
        archives, skipped = self._current_editions([slot.archive for slot in slots if slot.archive])
        skipped += (ArchiveSkipped(slot.info.problem) for slot in slots if slot.info.problem)
        skipped += map(ArchiveSkipped, () if name else self._missing)
        del skipped[_MOST_PROBLEMS:]
        if name and len(archives) > 1:
            advice = f'"{name[:200]}" could mean several archives. Use one of: {_listed(archives)}.'
            raise InvalidRequest(advice, "unknown_archive")
        if archives:
            return Selection(archives, skipped)
        if slots:
            raise ArchiveError(" ".join(map(str, skipped)))
        raise InvalidRequest(self.how_to_fill, "missing_archive")

    def _current_editions(self, archives: list[Archive]) -> Selection:
        if len(archives) < 2 or not self._newer_editions:
            return Selection(archives, [])
        newer = {
            archive: [each for each in self._newer_editions.get(archive, []) if each in archives]
            for archive in archives
        }
        chosen = editions.current(archives, {archive: found for archive, found in newer.items() if found})
        skipped: list[Notice] = [
            ArchiveDamaged(archive.name, archive.damage, has_older_edition=True)
            for archive in archives
            if archive.damage and archive not in chosen and not newer[archive]
        ]
        return Selection(chosen, skipped)

    def one(self, name: str | None) -> Archive:
        return the_only(self.select(name).archives)

    def has(self, name: str) -> bool:
        return bool(self._named(name.strip()))

    def cited(self, name: str) -> list[Archive]:
        """The archives that a citation which starts with `name` can have come from."""
        return [slot.archive for slot in self._spelled(name) if slot.archive]

    def _spelled(self, name: str) -> list[Slot]:
        former = [slot for slot in self.slots if slot.file == self._former_names.get(name)]
        return former or [slot for slot in self.slots if name in slot.spellings]

    def _named(self, name: str) -> list[Slot]:
        slots, stem = self.slots, without_ending(name).casefold()
        found = (
            self._spelled(name)
            or [slot for slot in slots if name in (slot.info.path, slot.file.name)]
            or [slot for slot in slots if stem in map(str.casefold, slot.spellings)]
            or [slot for slot in slots if stem == undated(slot.spellings[0]).casefold()]
        )
        if found or "\0" in name or not Path(name).is_absolute():
            return found
        return [slot for slot in slots if os.path.realpath(name) == os.path.realpath(slot.file)]


def _described(slot: Slot) -> ArchiveInfo:
    if slot.archive is None or not (metadata := slot.archive.metadata_if_readable):
        return slot.info
    title, language, date, subject = (
        metadata.get(key, "").strip() for key in ("Title", "Language", "Date", "Description")
    )
    return replace(
        slot.info, title=title, language=language, date=date, subject=subject, page_count=slot.archive.page_count
    )


def the_only(archives: Sequence[Archive]) -> Archive:
    """For an operation that cannot work on several."""
    if len(archives) > 1:
        raise InvalidRequest(f"Name one archive (zim_file_path): {_listed(archives)}.", "missing_archive")
    return archives[0]


def _listed(archives: Sequence[Archive]) -> str:
    more = f" and {len(archives) - _MOST_LISTED} more" if len(archives) > _MOST_LISTED else ""
    return ", ".join(archive.name for archive in archives[:_MOST_LISTED]) + more
