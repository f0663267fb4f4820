"""The kinds of index: what each depends on, and how it is opened and built."""

import hashlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.indexes.embedding import embed_archive
from openzim_fast.models.store import EMBEDDER, MULTILINGUAL_EMBEDDER, Model

Skipped = list[tuple[str, str]]
"""The path of each entry that a build left out, with the reason."""

# Up to these sizes a build takes well under a second.
_QUICK_ENTRIES = 100_000
_QUICK_BYTES = 5_000_000


class Verifiable(Protocol):
    def verify(self) -> bool: ...


T = TypeVar("T", bound=Verifiable)


class IndexKind(ABC, Generic[T]):
    label: str
    command: str
    """What `openzim-fast build` calls it."""
    flags = ""
    suffix: str
    is_always_built = False
    """Other kinds are built unasked only for a small archive."""
    is_ever_built_unasked = True
    checks_archive = True
    """Whether a build first reads the whole archive for its checksum, if it reads pages."""
    reads_pages = True
    """If so, it depends on how pages are parsed, and damage anywhere in the archive could mislead it."""

    def further_inputs(self) -> list[object]:
        return []

    def is_complete(self, index: T) -> bool:
        return True

    def fingerprint(self, archive: Archive) -> str:
        """A digest of all that the index depends on."""
        inputs: list[object] = [archive.zim.digest, _core.ANALYSER_VERSION, *self.further_inputs()]
        if self.reads_pages or archive.site.text:
            inputs += [archive.language.code, archive.site.selectors, archive.site.text]
        return hashlib.blake2b(msgspec.json.encode(inputs), digest_size=8).hexdigest()

    def file_name(self, archive: Archive) -> str:
        return f"{archive.uuid}-{self.fingerprint(archive)}.{self.suffix}"

    def is_quick(self, archive: Archive) -> bool:
        return archive.zim.size <= _QUICK_BYTES

    @abstractmethod
    def open(self, archive: Archive, path: Path) -> T: ...

    @abstractmethod
    def build(self, archive: Archive, path: Path, progress: _core.Progress, *, force: bool) -> tuple[T, Skipped]:
        """Makes the index in memory and in unnamed files, or at `path` if it can live only there."""

    def save(self, index: T, path: Path) -> None:
        """Writes an index that is not yet at `path`."""


class _Titles(IndexKind[_core.TitleIndex]):
    label, command, suffix = "title index", "titles", "titles"
    is_always_built = True
    reads_pages = False

    def is_quick(self, archive: Archive) -> bool:
        return archive.zim.entry_count <= _QUICK_ENTRIES

    def open(self, archive: Archive, path: Path) -> _core.TitleIndex:
        return _core.TitleIndex(path, archive.zim)

    def build(
        self, archive: Archive, path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.TitleIndex, Skipped]:
        return _core.TitleIndex.build(archive.zim, archive.language, path.parent, progress), []

    def save(self, index: _core.TitleIndex, path: Path) -> None:
        index.save(path)


class _Links(IndexKind[_core.LinkGraph]):
    label, command, suffix = "link graph", "link-graph", "links"

    def open(self, archive: Archive, path: Path) -> _core.LinkGraph:
        return _core.LinkGraph(path, archive.zim)

    def build(
        self, archive: Archive, path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.LinkGraph, Skipped]:
        return _core.LinkGraph.build(archive.reader, path.parent, progress)

    def save(self, index: _core.LinkGraph, path: Path) -> None:
        index.save(path)


class _Passages(IndexKind[_core.PassageIndex]):
    label, command, suffix = "passage index", "index", "passages"

    def open(self, archive: Archive, path: Path) -> _core.PassageIndex:
        return _core.PassageIndex(path, archive.reader)

    def build(
        self, archive: Archive, path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.PassageIndex, Skipped]:
        skipped = _core.PassageIndex.build(archive.reader, path, force, progress)
        return self.open(archive, path), skipped


class _Vectors(IndexKind[_core.VectorIndex]):
    command = "vectors"
    is_ever_built_unasked = False
    # That would take minutes on a large archive, and a vector of damaged text can only misrank it.
    checks_archive = False

    def __init__(self, model: Model, label: str, suffix: str, flags: str = "") -> None:
        self._model, self.label, self.suffix, self.flags = model, label, suffix, flags

    def further_inputs(self) -> list[object]:
        return [self._model.id, self._model.revision]

    def is_complete(self, index: _core.VectorIndex) -> bool:
        return index.is_complete

    def open(self, archive: Archive, path: Path) -> _core.VectorIndex:
        return _core.VectorIndex(path, archive.zim)

    def build(
        self, archive: Archive, path: Path, progress: _core.Progress, *, force: bool
    ) -> tuple[_core.VectorIndex, Skipped]:
        skipped = embed_archive(archive, self._model, path, progress, force=force)
        return self.open(archive, path), skipped


VECTORS = {
    EMBEDDER: _Vectors(EMBEDDER, "vector index", "vectors"),
    MULTILINGUAL_EMBEDDER: _Vectors(
        MULTILINGUAL_EMBEDDER, "multilingual vector index", "multilingual", " --multilingual"
    ),
}
TITLES, LINKS, PASSAGES = _Titles(), _Links(), _Passages()
KINDS: tuple[IndexKind[Any], ...] = (TITLES, LINKS, PASSAGES, *VECTORS.values())
