"""The kinds of index: what each depends on, and how it is opened and built."""

import hashlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

import msgspec

from openzim_fast import _core

if TYPE_CHECKING:
    from openzim_fast.archives.archive import Archive

Skipped = list[tuple[str, str]]
"""The path of each entry that a build left out, with the reason."""

# Up to these sizes a build takes well under a second.
_QUICK_ENTRIES = 100_000
_QUICK_BYTES = 5_000_000


class Verifiable(Protocol):
    def verify(self) -> bool: ...


T = TypeVar("T", bound=Verifiable)


class Kind(ABC, Generic[T]):
    label: str
    command: str
    """What `openzim-fast build` calls it."""
    suffix: str
    reads_pages = True
    """If so, it depends on how pages are parsed, and damage anywhere in the archive could mislead it."""

    def fingerprint(self, archive: "Archive") -> str:
        """A digest of all that the index depends on."""
        inputs: list[object] = [archive.zim.digest, _core.ANALYSER_VERSION]
        if self.reads_pages:
            inputs += [archive.language.code, archive.site.selectors]
        return hashlib.blake2b(msgspec.json.encode(inputs), digest_size=8).hexdigest()

    def file_name(self, archive: "Archive") -> str:
        return f"{archive.uuid}-{self.fingerprint(archive)}.{self.suffix}"

    def is_quick(self, archive: "Archive") -> bool:
        return archive.zim.size <= _QUICK_BYTES

    def is_needed(self, archive: "Archive") -> bool:
        return True

    def is_cheap(self, archive: "Archive") -> bool:
        """Whether it may be built unasked."""
        return archive.zim.size <= archive.settings.index.auto_max_bytes

    @abstractmethod
    def open(self, archive: "Archive", path: Path) -> T: ...

    @abstractmethod
    def build(self, archive: "Archive", path: Path, progress: _core.Progress, *, force: bool) -> tuple[T, Skipped]:
        """Makes the index in memory, or at `path` if it can live only on disk."""

    def save(self, index: T, path: Path) -> None:
        """Writes an index that was made in memory."""

    def attach(self, archive: "Archive", index: T | None) -> None:
        """Tells the core which index is now in use."""


class _Titles(Kind[_core.TitleIndex]):
    label, command, suffix = "title index", "titles", "titles"
    reads_pages = False

    def is_quick(self, archive: "Archive") -> bool:
        return archive.zim.entry_count <= _QUICK_ENTRIES

    def is_cheap(self, archive: "Archive") -> bool:
        return True

    def open(self, archive: "Archive", path: Path) -> _core.TitleIndex:
        return _core.TitleIndex(path, archive.zim)

    def build(
        self, archive: "Archive", path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.TitleIndex, Skipped]:
        return _core.TitleIndex.build(archive.zim, progress), []

    def save(self, index: _core.TitleIndex, path: Path) -> None:
        index.save(path)

    def attach(self, archive: "Archive", index: _core.TitleIndex | None) -> None:
        archive.core.set_titles(index)


class _Links(Kind[_core.LinkGraph]):
    label, command, suffix = "link graph", "link-graph", "links"

    def open(self, archive: "Archive", path: Path) -> _core.LinkGraph:
        return _core.LinkGraph(path, archive.zim)

    def build(
        self, archive: "Archive", path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.LinkGraph, Skipped]:
        return _core.LinkGraph.build(archive.core, progress)

    def save(self, index: _core.LinkGraph, path: Path) -> None:
        index.save(path)


class _Passages(Kind[_core.PassageIndex]):
    label, command, suffix = "passage index", "index", "passages"

    def is_needed(self, archive: "Archive") -> bool:
        return archive.lacks_index

    def open(self, archive: "Archive", path: Path) -> _core.PassageIndex:
        return _core.PassageIndex(path, archive.core)

    def build(
        self, archive: "Archive", path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.PassageIndex, Skipped]:
        skipped = _core.PassageIndex.build(archive.core, path, force, progress)
        return self.open(archive, path), skipped


TITLES, LINKS, PASSAGES = _Titles(), _Links(), _Passages()
KINDS = (TITLES, LINKS, PASSAGES)
