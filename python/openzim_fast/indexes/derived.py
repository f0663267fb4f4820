"""The life cycle of one index: opened from the cache folder, checked, or built in the background."""

import atexit
import logging
import os
import shlex
import shutil
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Generic

from openzim_fast import _core
from openzim_fast.archives import checksum
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.stamps import Stamps, have_changed, stamps_of
from openzim_fast.indexes import folder
from openzim_fast.indexes.kinds import IndexKind, Skipped, T
from openzim_fast.settings import Settings
from openzim_fast.states import IndexState, IndexStatus
from openzim_fast.system import limit_behind, shown

log = logging.getLogger(__name__)

# Each build takes all cores and much memory, so they run one at a time.
_BUILD_SLOT = threading.Lock()
_RUNNING: dict[threading.Thread, _core.Progress] = {}


def _forget_builds() -> None:
    """In a forked process, which has none of its parent's threads."""
    global _BUILD_SLOT
    _BUILD_SLOT = threading.Lock()
    _RUNNING.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_builds)


@atexit.register
def _stop_builds() -> None:
    """Gives builds a moment to record how far they came, so that the next start resumes there."""
    deadline = time.monotonic() + 1
    for thread, progress in list(_RUNNING.items()):
        progress.cancel()
        thread.join(max(0, deadline - time.monotonic()))


class Derived(Generic[T]):
    def __init__(
        self,
        kind: IndexKind[T],
        archive: Archive,
        settings: Settings,
        after_build: Callable[[bool], None],
        *,
        is_needed: Callable[[], bool] = lambda: True,
        on_change: Callable[[T | None], None] = lambda _: None,
    ) -> None:
        """`after_build` hears whether the new index replaces an outdated one, and `on_change` which is now in use."""
        self.kind, self._archive = kind, archive
        self._after_build, self._is_needed, self._on_change = after_build, is_needed, on_change
        is_small = archive.size_to_index <= settings.index.auto_max_bytes
        self._is_cheap = kind.is_always_built or (kind.is_ever_built_unasked and is_small)
        self.label = f"{kind.label} of {archive.name}"
        self.path = folder.of(settings) / kind.file_name(archive)
        self.progress = _core.Progress()
        self.failure: str | None = None
        self._has_predecessor = not self._exists and folder.has_other_version(self.path)
        self._index: T | None = None
        self._has_been_open = False
        self._stamps: Stamps = {}
        self._damaged: Stamps = {}
        self._lock = threading.Lock()
        self._builder: threading.Thread | None = None
        self._started = 0.0

    @property
    def _is_building(self) -> bool:
        return self._builder is not None and self._builder.is_alive()

    @property
    def _exists(self) -> bool:
        return os.access(self.path, os.F_OK)

    @property
    def is_open(self) -> bool:
        return self._index is not None

    @property
    def awaits_rebuild_by_hand(self) -> bool:
        return self._has_predecessor and not self._is_cheap and not self._exists

    @property
    def _is_automatic(self) -> bool:
        """Whether it is built on first use. One that the user built for an earlier version is still wanted."""
        return self._is_cheap and (self._has_predecessor or self._is_needed())

    def peek(self) -> T | None:
        """The index if it is there. Never builds or waits."""
        if self._index is None:
            with self._lock:
                if self._index is None and not self._is_building:
                    self._load()
        return self._index

    def get(self, patience: float) -> T | None:
        """The index, built now if that is automatic. Only the first `patience` seconds of a build are waited for."""
        if self.peek() is None and self._is_automatic:
            with self._lock:
                if self._index is None and not self._is_building and not self.failure:
                    self._start()
            if self._builder is not None:
                self._builder.join(max(0, self._started + patience - time.monotonic()))
        return self._index

    def status(self, *, check: bool = False) -> IndexStatus:
        """`check` reads the whole file, rather than opening it for use."""
        is_ready = self.is_sound() if check else self.peek() is not None
        state = IndexState.READY if is_ready else self._why_not_ready()
        percent = 100 * self.progress.done // max(self.progress.total, 1)
        return IndexStatus(state, None if is_ready or self._is_automatic else self.command, percent, self.failure)

    def _why_not_ready(self) -> IndexState:
        if self._is_building:
            return IndexState.BUILDING
        if self.failure:
            return IndexState.FAILED
        if self._exists:
            return IndexState.DAMAGED
        if self._has_predecessor:
            return IndexState.OUTDATED
        return IndexState.MISSING if self._is_needed() else IndexState.NOT_NEEDED

    @property
    def command(self) -> str:
        return f"`openzim-fast build {self.kind.command}{self.kind.flags} {shlex.quote(shown(self._archive.file))}`"

    def build(self, progress: _core.Progress, *, force: bool = False) -> Skipped:
        """Builds in this thread and saves the index. Raises `_core.Damaged` rather than save what damage has shaped."""
        archive = self._archive
        archive.load_titles()
        # Zeros in the middle of a cluster may decompress without an error, so only the checksum can tell.
        # It is not worth reading hours of video for.
        is_checked = self.kind.reads_pages and self.kind.checks_archive and archive.size_to_index == archive.zim.size
        if is_checked and not checksum.check(archive.parts, progress).holds:
            raise _core.Damaged("its checksum does not match")
        folder.record_use(self.path, archive)
        index, skipped = self.kind.build(archive, self.path, progress, force=force)
        if have_changed(archive.stamps):
            folder.remove(self.path)
            raise _core.Damaged("it changed while it was read")
        self._set(index)
        self.kind.save(index, self.path)
        return skipped

    def _build_for_now(self) -> None:
        """An index of what a damaged archive still has. It lasts only while this opening of the file does."""
        scratch = self.path.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            index, _ = self.kind.build(self._archive, scratch / self.path.name, self.progress, force=True)
        finally:
            # An open index keeps its files, which are mapped. Where they cannot go now, pruning takes them.
            shutil.rmtree(scratch, ignore_errors=True)
        self._set(index)

    def is_sound(self) -> bool:
        """Whether a whole and current index is on disk."""
        try:
            return self.kind.open(self._archive, self.path).verify()
        except (_core.StaleIndex, OSError):
            return False

    def refresh(self) -> None:
        """Lets go of an index whose files have changed. They are mapped, so reading on could be fatal."""
        if self._index is not None and have_changed(self._stamps):
            with self._lock:
                if not self._load():
                    self._set(None)

    def _set(self, index: T | None) -> None:
        files: list[Path] = []
        if index is not None:
            files = [self.path, *self.path.glob("[!.]*")] if self._exists else [self.path]
        self._stamps = stamps_of(files)
        self._on_change(index)
        self._index = index
        self._has_been_open = True

    def _load(self) -> bool:
        is_known_damaged = self._damaged and not have_changed(self._damaged)
        if is_known_damaged or not self._exists:
            return False
        try:
            index = self.kind.open(self._archive, self.path)
        except (_core.StaleIndex, OSError):
            return False
        is_quick = self.kind.is_quick(self._archive)
        if is_quick and not index.verify():
            return False
        self._set(index)
        folder.record_use(self.path, self._archive)
        if not is_quick:
            # Checking a large index would hold up the first answer.
            threading.Thread(target=self._verify, args=(index,), daemon=True).start()
        return True

    def _verify(self, index: T) -> None:
        if not index.verify():
            log.warning("The %s is damaged, and is not used.", self.label)
            with self._lock:
                self._damaged = self._stamps
                self._set(None)

    def _start(self) -> None:
        self.progress, self._started = _core.Progress(), time.monotonic()
        self._builder = threading.Thread(target=self._build_quietly, daemon=True)
        _RUNNING[self._builder] = self.progress
        self._builder.start()

    def _build_quietly(self) -> None:
        is_quick = self.kind.is_quick(self._archive)
        try:
            with nullcontext() if is_quick else _BUILD_SLOT:
                log.log(logging.DEBUG if is_quick else logging.INFO, "Building the %s.", self.label)
                self._build_or_make_do()
        except _core.Interrupted:
            pass
        except (_core.CoreError, OSError) as error:
            self.failure = (isinstance(error, OSError) and limit_behind(error)) or str(error)
            outcome = "is kept in memory only" if self._index else "could not be built"
            advice = " Check the cache folder, or set OPENZIM_MCP_CACHE__DIR." if isinstance(error, OSError) else ""
            log.warning("The %s %s: %s.%s", self.label, outcome, error, advice)
        finally:
            del _RUNNING[threading.current_thread()]

    def _build_or_make_do(self) -> None:
        is_first = not self._has_been_open
        try:
            skipped = self.build(self.progress)
        except _core.Damaged as error:
            self._archive.damage = str(error)
            if not self.kind.reads_pages:
                raise
            log.warning("The %s is not saved, because the archive is damaged: %s.", self.label, error)
            self._build_for_now()
            return
        if skipped:
            log.warning("The %s leaves out %d entries, such as %r: %s.", self.label, len(skipped), *skipped[0])
        # After a rebuild, pruning could only take another server's index, as that one has just taken ours.
        if is_first:
            self._after_build(self._has_predecessor)
