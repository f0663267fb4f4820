"""The indexes of each archive that is being served."""

import math
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.catalog import Catalog
from openzim_fast.archives.snapshot import Snapshot
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.indexes import folder
from openzim_fast.indexes.derived import Derived
from openzim_fast.indexes.kinds import LINKS, PASSAGES, TITLES, VECTORS, IndexKind, T
from openzim_fast.indexes.libzim_search import LibzimSearch, release_file
from openzim_fast.models.store import Model
from openzim_fast.once import once
from openzim_fast.settings import Settings
from openzim_fast.states import OwnIndexState

# With fewer books than this share of its pages, an archive's own index is as good as whole. By judgement.
_NOTABLE_BOOKS = 0.02
# libzim cannot find the words of Thai, Lao, Khmer or Burmese.
_UNSEARCHABLE = ("th", "lo", "km", "my")
_WITH_NGRAMS = ("zh", "ja", "ko", "yue", "wuu", "lzh", "gan")


class OwnIndex(NamedTuple):
    state: OwnIndexState
    lists: _core.FullText | None

    @property
    def exists(self) -> bool:
        return self.state is not OwnIndexState.ABSENT


class Indexes:
    """Of one archive. Each is opened on first use."""

    def __init__(self, archive: Archive, settings: Settings, after_build: Callable[[bool], None]) -> None:
        self.archive, self.settings, self._after_build = archive, settings, after_build
        self._derived: dict[IndexKind[Any], Derived[Any]] = {}
        self._has_used_libzim = False

    def _keep(self, derived: Derived[T]) -> Derived[T]:
        return self._derived.setdefault(derived.kind, derived)

    @once
    def titles(self) -> Derived[_core.TitleIndex]:
        return self._keep(
            Derived(TITLES, self.archive, self.settings, self._after_build, on_change=self._names.set_titles)
        )

    @once
    def links(self) -> Derived[_core.LinkGraph]:
        return self._keep(Derived(LINKS, self.archive, self.settings, self._after_build))

    @once
    def passages(self) -> Derived[_core.PassageIndex]:
        return self._keep(
            Derived(PASSAGES, self.archive, self.settings, self._after_build, is_needed=self._lacks_some_text)
        )

    @once
    def vectors(self) -> dict[Model, Derived[_core.VectorIndex]]:
        return {
            model: self._keep(Derived(kind, self.archive, self.settings, self._after_build))
            for model, kind in VECTORS.items()
        }

    def all(self) -> list[Derived[Any]]:
        """That need no model."""
        return [self.titles, self.links, self.passages]

    @once
    def own(self) -> OwnIndex:
        archive = self.archive
        with reading(archive.name):
            try:
                lists = _core.FullText.open(archive.zim, archive.language)
            except _core.UnknownFormat:
                is_usable = self.libzim(_core.Deadline(math.inf)).has_index()
                return OwnIndex(OwnIndexState.FOREIGN if is_usable else OwnIndexState.ABSENT, None)
        return OwnIndex(OwnIndexState.READABLE if lists else OwnIndexState.ABSENT, lists)

    def libzim(self, deadline: _core.Deadline) -> LibzimSearch:
        self._has_used_libzim = True
        return LibzimSearch(self.archive, deadline)

    @once
    def _names(self) -> _core.Names:
        return _core.Names(self.archive.zim, self.archive.language)

    def names(self, *, wait: bool = True) -> _core.Names:
        """Without the title index, they are looked up in the archive's directory."""
        if wait:
            self.titles.get(self.settings.index.wait_seconds)
        return self._names

    @property
    def has_open_titles(self) -> bool:
        return TITLES in self._derived and self.titles.is_open

    @property
    def _has_usable_own_index(self) -> bool:
        language, lists = self.archive.language.code, self.own.lists
        if lists and language in _WITH_NGRAMS:
            with reading(self.archive.name):
                return not lists.lacks_ngrams()
        return self.own.exists and language not in _UNSEARCHABLE

    def _lacks_some_text(self) -> bool:
        """libzim indexes no PDF or EPUB unless the scraper gives it their text."""
        return not self._has_usable_own_index or self.archive.zim.has_books or not self.archive.site.is_indexed

    @property
    def lacks_much_text(self) -> bool:
        """Whether so much is missing from the archive's own index that each reply should say so."""
        has_many_books = self.archive.book_count >= _NOTABLE_BOOKS * self.archive.page_count
        return not self._has_usable_own_index or has_many_books or not self.archive.site.is_indexed

    def refresh(self) -> None:
        for derived in list(self._derived.values()):
            derived.refresh()

    def close(self) -> None:
        if self._has_used_libzim:
            release_file(self.archive)
        for derived in list(self._derived.values()):
            derived.progress.cancel()


class IndexStore:
    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self._settings, self._catalog = settings, catalog
        self._by_archive: dict[Archive, Indexes] = {}
        self._lock = threading.Lock()
        self._has_pruned = False

    def of(self, archive: Archive) -> Indexes:
        if (indexes := self._by_archive.get(archive)) is None:
            with self._lock:
                indexes = self._by_archive.setdefault(archive, Indexes(archive, self._settings, self._after_build))
        return indexes

    def refresh(self, snapshot: Snapshot) -> None:
        """Lets go of the indexes of archives that have gone, and of any whose own files have changed."""
        with self._lock:
            served = {*snapshot.readable, *self._catalog.latest.readable}
            gone = [self._by_archive.pop(archive) for archive in list(self._by_archive) if archive not in served]
            kept = list(self._by_archive.values())
        for indexes in gone:
            indexes.close()
        for indexes in kept:
            indexes.refresh()

    def prune(self) -> None:
        """Removes the index files that nothing uses any more."""
        self._has_pruned = True
        with suppress(ArchiveError):
            folder.prune(self._settings, self._catalog.latest.readable)

    def _after_build(self, replaces_another: bool) -> None:
        if replaces_another or not self._has_pruned:
            self.prune()

    def close(self) -> None:
        """Stops background builds."""
        for indexes in list(self._by_archive.values()):
            indexes.close()
