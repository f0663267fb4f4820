"""Which archives are there right now, and which one does a caller mean?

Callers choose among the files found here and never supply a path to open.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.archives import editions, files, names
from openzim_fast.archives.archive import Archive, Shared
from openzim_fast.archives.stamps import Stamps, have_changed, stamps_of
from openzim_fast.errors import ArchiveError, InvalidRequest, NotFound, explain
from openzim_fast.results import ArchiveInfo

T = TypeVar("T")
# Checking more folders than this on every call would show in its time.
_FOLDERS_PER_CALL = 32
_MOST_LISTED = 30
_MOST_PROBLEMS = 5

log = logging.getLogger(__name__)


class _Slot(NamedTuple):
    file: Path
    stamps: Stamps
    info: ArchiveInfo
    archive: Archive | None
    spellings: list[str]


class Catalog:
    def __init__(self, paths: Iterable[str | os.PathLike[str]], shared: Shared) -> None:
        self.roots = list(map(files.root_of, paths))
        self._shared = shared
        self._slots: dict[Path, _Slot] = {}
        # A citation given before a namesake arrived still leads to the same file.
        self._former_names: dict[str, Path] = {}
        self._editions: tuple[list[Archive], dict[Archive, list[Archive]]] = ([], {})
        self._folders: Stamps = {}
        self._folders_checked = 0.0
        self._lock = threading.Lock()
        self._scan()

    def _scan(self) -> None:
        found, self._folders = files.find(self.roots)
        slots: dict[Path, _Slot] = {}
        for file, name in names.distinct_names(found).items():
            stamps, known = stamps_of(files.parts_of(file)), self._slots.get(file)
            is_unchanged = known and known.stamps == stamps and known.info.name == name
            slots[file] = known if known and is_unchanged else self._open(file, name, stamps)
            self._former_names[name] = file
        for file, old in self._slots.items():
            if old.archive and slots.get(file) is not old:
                old.archive.close()
        self._former_names = {name: file for name, file in self._former_names.items() if file in slots}
        self._slots = slots

    def _open(self, file: Path, name: str, stamps: Stamps) -> _Slot:
        known = [stamp for stamp in stamps.values() if stamp]
        modified = datetime.fromtimestamp(max((stamp.modified_ns for stamp in known), default=0) / 1e9, UTC)
        size = sum(stamp.size for stamp in known)
        info = ArchiveInfo(name=name, path=str(file), size_bytes=size, modified=modified.isoformat(timespec="seconds"))
        archive = None
        try:
            archive = Archive(name, stamps, self._shared)
        except _core.Damaged as error:
            info.problem = f"{file.name} is skipped because {error}. Finish or repeat its download."
        except OSError as error:
            info.problem = f"{file.name} is skipped because it cannot be opened: {error}. Check the file."
        if info.problem and (file not in self._slots or self._slots[file].archive):
            log.warning("%s", "".join(filter(str.isprintable, info.problem)))
        return _Slot(file, stamps, info, archive, names.spellings(file))

    def _current(self) -> list[_Slot]:
        """Runs before every operation, so that nothing is served from a file that has changed."""
        with self._lock:
            watched = [slot.stamps for slot in self._slots.values()]
            overdue = time.monotonic() - self._folders_checked > self._shared.settings.watch_interval_seconds
            if overdue or len(self._folders) <= _FOLDERS_PER_CALL:
                watched.append(self._folders)
                self._folders_checked = time.monotonic()
            if any(map(have_changed, watched)):
                self._scan()
            slots = list(self._slots.values())
        for slot in slots:
            for derived in slot.archive.indexes_in_use() if slot.archive else ():
                derived.refresh()
        return slots

    @property
    def readable(self) -> list[Archive]:
        """Every edition of every archive, as last seen. Touches no file."""
        return [slot.archive for slot in self._slots.values() if slot.archive]

    def _newer_editions(self) -> dict[Archive, list[Archive]]:
        """Worked out on first use, as it reads every archive's metadata."""
        archives, (known_for, newer) = self.readable, self._editions
        if archives != known_for:
            newer = editions.newer_editions(archives)
            self._editions = archives, newer
        return newer

    @property
    def has_open_titles(self) -> bool:
        """Whether there are only a few archives, each with its title index at hand. Touches no file."""
        archives = self.readable
        return len(archives) <= 4 and all("titles" in vars(each) and each.titles.is_open for each in archives)

    def infos(self) -> list[ArchiveInfo]:
        slots, newer = self._current(), self._newer_editions()
        answering = editions.current(self.readable, newer)
        found = []
        for slot in slots:
            successors = (
                [each.name for each in newer.get(slot.archive, ()) if each in answering] if slot.archive else []
            )
            found.append(replace(slot.info, superseded_by=successors[0]) if successors else slot.info)
        return found

    def versions(self) -> dict[str, int]:
        """A number for each readable archive that changes when its file does."""
        return {slot.info.name: slot.archive.zim.serial for slot in self._current() if slot.archive}

    def select(self, name: str | None, notes: list[str] | None = None) -> list[Archive]:
        """The archive with this stem, file name or path, or all of them for no name. `notes` hears of those skipped.

        Of several editions, an older one is chosen only by a name that fits no newer one.
        """
        slots = self._current()
        if name := (name or "").strip():
            slots = self._named(name, slots)
        archives = [slot.archive for slot in slots if slot.archive]
        problems = [slot.info.problem for slot in slots if slot.info.problem]
        if len(archives) > 1:
            newer = {
                archive: found
                for archive, others in self._newer_editions().items()
                if archive in archives and (found := [each for each in others if each in archives])
            }
            chosen = editions.current(archives, newer)
            passed_over = [each for each in archives if each.damage and each not in chosen and each not in newer]
            problems += [f"{_damage(each)} An older edition answers." for each in passed_over]
            archives = chosen
        if name and len(archives) > 1:
            choice = _some([archive.name for archive in archives])
            raise InvalidRequest(
                f'"{name[:200]}" could mean several archives. Use one of: {choice}.', "unknown_archive"
            )
        if archives:
            if notes is not None:
                notes += problems[:_MOST_PROBLEMS]
            return archives
        if problems:
            raise ArchiveError(" ".join(problems[:_MOST_PROBLEMS]))
        where = ", ".join(map(str, self.roots))
        raise InvalidRequest(
            f"There are no .zim files in {where}. Put one there; no restart is needed.", "missing_archive"
        )

    def across(self, name: str | None, notes: list[str], work: Callable[[list[Archive]], T]) -> T:
        """Does `work` on the selected archives. A damaged one gives way to an older edition, or is left out."""
        failures: dict[str, ArchiveError] = {}
        start = len(notes)
        while True:
            del notes[start:]
            selected = self.select(name, notes)
            notes += [str(failures[archive.name]) for archive in selected if archive.name in failures]
            archives = [archive for archive in selected if archive.name not in failures]
            if not archives:
                raise next(iter(failures.values()))
            sound, news = [archive for archive in archives if not archive.damage], notes[start:]
            try:
                result = work(archives)
            except ArchiveError as error:
                if not (failed := [archive for archive in archives if archive.name == error.details.get("archive")]):
                    raise
                failures[failed[0].name] = error
                if error.damage:
                    failed[0].damage = error.damage
            except NotFound as error:
                if not self._gives_way(sound, name):
                    error.prepend(news)
                    raise
            else:
                if not self._gives_way(sound, name):
                    return result

    def _gives_way(self, sound: Sequence[Archive], name: str | None) -> bool:
        """Whether an archive that was thought sound has shown damage, and another edition now answers for it."""
        damaged = [archive for archive in sound if archive.damage]
        return bool(damaged) and not set(damaged) <= set(self.select(name))

    def has(self, name: str) -> bool:
        try:
            return bool(self._named(name.strip(), self._current()))
        except InvalidRequest:
            return False

    def cited(self, name: str) -> list[Archive]:
        """The archives that a citation which starts with `name` can have come from."""
        return [slot.archive for slot in self._spelled(name, list(self._slots.values())) if slot.archive]

    def forgiving(self, name: str | None, notes: list[str]) -> str | None:
        """Small models put article paths in place of the archive. With one archive, use that and say so."""
        if name and not self.has(name) and len(infos := self.infos()) == 1:
            notes.append(f'No archive is named "{name[:100]}", so {infos[0].name} was used.')
            return None
        return name

    def one(self, name: str | None) -> Archive:
        archives = self.select(name)
        if len(archives) > 1:
            choice = _some([archive.name for archive in archives])
            raise InvalidRequest(f"Name one archive (zim_file_path): {choice}.", "missing_archive")
        return archives[0]

    def _spelled(self, name: str, slots: list[_Slot]) -> list[_Slot]:
        former = self._former_names.get(name)
        return [slot for slot in slots if slot.file == former] or [slot for slot in slots if name in slot.spellings]

    def _named(self, name: str, slots: list[_Slot]) -> list[_Slot]:
        stem = names.without_ending(name).casefold()
        real_path = os.path.realpath(name) if os.path.isabs(name) and "\0" not in name else None  # noqa: PTH117
        found = (
            self._spelled(name, slots)
            or [slot for slot in slots if name in (slot.info.path, slot.file.name)]
            or [slot for slot in slots if stem in map(str.casefold, slot.spellings)]
            or [slot for slot in slots if stem == names.undated(slot.spellings[0]).casefold()]
            or [slot for slot in slots if real_path and real_path == os.path.realpath(slot.file)]
        )
        if found:
            return found
        choice = _some([slot.info.name for slot in slots if slot.archive]) or "none are loaded"
        raise InvalidRequest(
            f'No archive is named "{name[:200]}". Leave the name out, or use one of: {choice}.', "unknown_archive"
        )

    def close(self) -> None:
        for archive in self.readable:
            archive.close()


def _damage(archive: Archive) -> str:
    return str(explain(_core.Damaged(archive.damage), archive.name))


def _some(choices: list[str]) -> str:
    more = f" and {len(choices) - _MOST_LISTED} more" if len(choices) > _MOST_LISTED else ""
    return ", ".join(choices[:_MOST_LISTED]) + more
