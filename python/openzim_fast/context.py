"""What one call works with: the archives as they were when it began, its deadline, its notices and its trace."""

import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import ArchiveError, Cancelled, NotFound, as_zim_error
from openzim_fast.indexes.derived import Derived
from openzim_fast.indexes.kinds import Verifiable
from openzim_fast.indexes.store import Indexes
from openzim_fast.indexes.words import WordIndex, word_index_of
from openzim_fast.notices import ArchiveDamaged, ArchiveSkipped, ArchiveSubstituted, Corrected, Notice, OutOfTime
from openzim_fast.services import Services
from openzim_fast.tracing import Trace

T = TypeVar("T")
Index = TypeVar("Index", bound=Verifiable)
DEADLINE: ContextVar[_core.Deadline | None] = ContextVar("deadline", default=None)
"""A server sets it, so that it covers all of a tool's calls and can be cancelled."""


class Call:
    """One attempt at a call. All its contexts share it."""

    def __init__(
        self, services: Services, failures: dict[str, ArchiveError], trace: Trace, deadline: _core.Deadline
    ) -> None:
        self.services, self.trace, self.deadline = services, trace, deadline
        self.snapshot = services.catalog.snapshot()
        services.indexes.refresh(self.snapshot)
        self.failures = failures
        """Of the archives that earlier attempts had to leave out."""
        self.notices: list[Notice] = []
        self.word_indexes: dict[Archive, WordIndex] = {}
        self.thought_sound: dict[str | None, list[Archive]] = {}
        """By the name that selected them."""

    def must_change_edition(self) -> bool:
        """Whether an archive has shown damage on the way, and another edition now answers for it."""
        for name, archives in self.thought_sound.items():
            damaged = [archive for archive in archives if archive.damage]
            if damaged and not set(damaged) <= set(self.snapshot.select(name).archives):
                return True
        return False


class Context:
    def __init__(self, call: Call, archives: Sequence[Archive] = ()) -> None:
        self._call, self.archives = call, archives
        self.services, self.snapshot, self.trace = call.services, call.snapshot, call.trace
        self.deadline = call.deadline
        self.settings, self.parameters = call.services.settings, call.services.parameters

    def within(self, name: str | None) -> "Context":
        """The same call on the archive of that name, or on all of them."""
        selection, failures = self.snapshot.select(name), self._call.failures
        archives = [archive for archive in selection.archives if archive.name not in failures]
        failed = [failures[archive.name] for archive in selection.archives if archive.name in failures]
        if not archives:
            raise failed[0]
        for archive in archives:
            archive.load_titles()
        self._call.notices += selection.skipped
        self._call.notices += (ArchiveSkipped(str(error)) for error in failed)
        self._call.thought_sound[name] = [archive for archive in archives if not archive.damage]
        return Context(self._call, archives)

    def only(self, archives: Sequence[Archive]) -> "Context":
        return Context(self._call, archives)

    def forgiving(self, name: str | None) -> str | None:
        """Small models put article paths in place of the archive. With one archive, this uses that and says so."""
        if name and len(self.snapshot.slots) == 1 and not self.snapshot.has(name):
            self.tell(ArchiveSubstituted(name, self.snapshot.slots[0].info.name))
            return None
        return name

    def has_left_out(self, error: ArchiveError) -> bool:
        return error.details.get("archive") in self._call.failures

    def note_damage(self, error: ArchiveError) -> Archive | None:
        """Marks the archive that `error` is about, and returns it."""
        for archive in self.snapshot.readable:
            if archive.name == error.details.get("archive"):
                archive.damage = error.damage or archive.damage
                return archive
        return None

    def tell(self, notice: Notice) -> None:
        self._call.notices.append(notice)

    def notes(self) -> list[str]:
        """The notices so far, for the reader."""
        return list(dict.fromkeys(map(str, self._call.notices)))

    @property
    def corrections(self) -> int:
        """How many of the query's words were taken for others."""
        return sum(isinstance(notice, Corrected) for notice in self._call.notices)

    def stop_if_cancelled(self) -> None:
        if self.deadline.is_cancelled:
            raise Cancelled

    def check_time(self) -> None:
        """After work that the deadline may have cut short, so that the reader hears of it."""
        if self.deadline.has_passed:
            self.stop_if_cancelled()
            self.tell(OutOfTime())

    def is_late(self) -> bool:
        """Before work that can be left out."""
        self.check_time()
        return self.ran_out_of_time

    @property
    def ran_out_of_time(self) -> bool:
        return OutOfTime() in self._call.notices

    def wait_for(self, derived: Derived[Index], patience: float) -> Index | None:
        """The wait for a build has its own limit, and does not use up the deadline."""
        if (index := derived.peek()) is None:
            started = time.monotonic()
            index = derived.get(patience)
            self.deadline.extend(time.monotonic() - started)
        return index

    def indexes(self, archive: Archive) -> Indexes:
        return self.services.indexes.of(archive)

    def names(self, archive: Archive) -> _core.Names:
        """Once the archive's title index is ready, or has had its chance to be."""
        indexes = self.indexes(archive)
        self.wait_for(indexes.titles, self.settings.index.wait_seconds)
        return indexes.names(wait=False)

    def is_title(self, name: str) -> bool:
        return any(self.names(archive).is_title(name) for archive in self.archives)

    def word_index(self, archive: Archive) -> WordIndex:
        """The same one throughout the call, even if a build ends meanwhile."""
        if archive not in self._call.word_indexes:
            indexes = self.indexes(archive)
            passages = self.wait_for(indexes.passages, self.settings.index.wait_seconds)
            self._call.word_indexes[archive] = word_index_of(indexes, passages, self.deadline)
        return self._call.word_indexes[archive]

    def pages(self, archive: Archive, ids: Sequence[int], *, analyse: bool) -> list[_core.Page | None]:
        """One page that cannot be read must not spoil a reply, so it is `None`. Damage gets a notice."""
        pages = archive.reader.pages(ids, analyse, self.deadline)
        for page in pages:
            if isinstance(page, _core.Damaged):
                archive.damage = str(page)
                self.tell(ArchiveDamaged(archive.name, str(page)))
            elif isinstance(page, _core.Interrupted):
                self.check_time()
            elif isinstance(page, OSError):
                self.tell(ArchiveSkipped(str(as_zim_error(page, archive.name))))
        return [page if isinstance(page, _core.Page) else None for page in pages]


def run(services: Services, operation: Callable[[Context], T], *, explain: bool = False) -> T:
    """Runs `operation`, and again without any archive that fails in it, or with an older edition in its place."""
    failures: dict[str, ArchiveError] = {}
    deadline = DEADLINE.get() or _core.Deadline(services.settings.deadline_seconds)
    while True:
        call = Call(services, failures, Trace(is_on=explain), deadline)
        context = Context(call)
        context.stop_if_cancelled()
        try:
            result = operation(context)
        except ArchiveError as error:
            failed = context.note_damage(error)
            if failed is None or context.has_left_out(error):
                raise
            failures[failed.name] = error
        except NotFound as error:
            if not call.must_change_edition():
                error.prepend([str(each) for each in call.notices if isinstance(each, ArchiveSkipped | ArchiveDamaged)])
                raise
        else:
            if not call.must_change_edition():
                return result
