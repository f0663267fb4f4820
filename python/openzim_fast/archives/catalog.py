"""Watches the served folders, and opens the archives that it finds there."""

import logging
import os
import shlex
import threading
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from openzim_fast import _core, file_names
from openzim_fast.archives import files
from openzim_fast.archives.archive import Archive, Common
from openzim_fast.archives.snapshot import Slot, Snapshot
from openzim_fast.archives.stamps import Stamps, have_changed, stamps_of
from openzim_fast.results import ArchiveInfo
from openzim_fast.system import TOO_MANY_FILES, limit_behind, most_open_files, shown

# Checking more folders than this on every call would show in its time.
_FOLDERS_PER_CALL = 32
# Connections, workers and index builds need files too. By judgement.
_FILES_FOR_OTHER_USES = 64

log = logging.getLogger(__name__)


def _warn(problem: str) -> None:
    log.warning("%s", "".join(filter(str.isprintable, problem)))


class Catalog:
    def __init__(self, paths: Sequence[str | os.PathLike[str]], common: Common) -> None:
        self.roots = files.roots_of(paths, lambda: common.settings.archives_folder)
        self.latest = Snapshot(self.roots, [], {}, files.Found([]))
        """As last seen. Unlike `snapshot`, this touches no file."""
        self._common = common
        self._get_flag = f" --to {shlex.quote(shown(self.roots[0]))}" if paths else ""
        # A citation given before a namesake arrived still leads to the same file.
        self._former_names: dict[str, Path] = {}
        self._folders: Stamps = {}
        self._folders_checked = 0.0
        self._lock = threading.Lock()
        self._scan()

    def snapshot(self) -> Snapshot:
        """Taken before every operation, so that nothing is served from a file that has changed."""
        with self._lock:
            watched = [slot.stamps for slot in self.latest.slots]
            is_overdue = time.monotonic() - self._folders_checked > self._common.settings.watch_interval_seconds
            if is_overdue or len(self._folders) <= _FOLDERS_PER_CALL:
                watched.append(self._folders)
                self._folders_checked = time.monotonic()
            if any(map(have_changed, watched)):
                self._scan()
            return self.latest

    def _scan(self) -> None:
        search = files.Found(self.roots)
        found, self._folders = search.files, search.folders
        for problem in (*search.missing, *search.passed_over):
            if problem not in self.latest.folder_problems:
                _warn(problem)
        room = most_open_files() - _FILES_FOR_OTHER_USES
        known = {slot.file: slot for slot in self.latest.slots}
        slots = []
        for file, name in file_names.distinct_names(found).items():
            stamps, slot = stamps_of(files.parts_of(file)), known.get(file)
            if slot is None or slot.stamps != stamps or slot.info.name != name or slot.archive is None:
                was_failing = slot is not None and slot.archive is None
                slot = self._open(file, name, stamps, has_room=len(stamps) <= room)
                if slot.info.problem and not was_failing:
                    _warn(slot.info.problem)
            slots.append(slot)
            room -= len(stamps) if slot.archive else 0
        names = self._former_names | {slot.info.name: slot.file for slot in slots}
        self._former_names = {name: file for name, file in names.items() if file in found}
        self.latest = Snapshot(self.roots, slots, self._former_names, search, self._get_flag)

    def _open(self, file: Path, name: str, stamps: Stamps, *, has_room: bool) -> Slot:
        present = [stamp for stamp in stamps.values() if stamp]
        modified = datetime.fromtimestamp(max((stamp.modified_ns for stamp in present), default=0) / 1e9, UTC)
        size = sum(stamp.size for stamp in present)
        info = ArchiveInfo(
            name=name, path=shown(file), size_bytes=size, modified=modified.isoformat(timespec="seconds")
        )
        archive, reason = None, None if has_room else TOO_MANY_FILES
        try:
            archive = Archive(name, stamps, self._common) if has_room else None
        except _core.Damaged as error:
            reason = f"{error}. Finish or repeat its download"
        except OSError as error:
            reason = limit_behind(error) or f"it cannot be opened: {error}. Check the file"
        info.problem = reason and f"{shown(file.name)} is skipped because {reason}."
        return Slot(file, stamps, info, archive, file_names.spellings(file))
