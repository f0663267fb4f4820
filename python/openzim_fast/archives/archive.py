"""One open archive, with all that is known or derived about it."""

import unicodedata
import uuid
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar
from urllib.parse import quote

from openzim_fast import _core
from openzim_fast.archives import books
from openzim_fast.archives.fulltext import OwnIndex
from openzim_fast.archives.presets import Presets, Site
from openzim_fast.archives.stamps import Stamps
from openzim_fast.archives.workers import POOL
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.indexes import kinds
from openzim_fast.indexes.derived import Derived
from openzim_fast.settings import Settings

# What `openzim-fast build` calls each index, and its attribute here.
INDEXES = {"titles": "titles", "link-graph": "link_graph", "index": "passage_index"}
_BOOKS = ("application/pdf", "application/epub+zip")
# With fewer books than this share of its pages, an archive's own index is as good as whole.
_NOTABLE_BOOKS = 0.02
# libzim cannot find the words of Thai, Lao, Khmer or Burmese.
_UNSEARCHABLE = ("th", "lo", "km", "my")
_METADATA_LIMIT = 1 << 20


T = TypeVar("T")


class _once(Generic[T]):
    """A cached property of which racing threads all get the same value, unlike with functools since 3.12."""

    def __init__(self, compute: Callable[["Archive"], T]) -> None:
        self._compute = compute

    def __get__(self, archive: "Archive", _: type | None = None) -> T:
        value: T = vars(archive).setdefault(self._compute.__name__, self._compute(archive))
        return value


class PlaceFields(TypedDict):
    archive: str
    path: str
    title: str
    url: str | None


class Shared(NamedTuple):
    """What all archives of one library have in common."""

    settings: Settings
    presets: Presets
    pages: _core.PageCache
    after_build: Callable[[bool], None]


class Archive:
    def __init__(self, name: str, stamps: Stamps, shared: Shared) -> None:
        """Reads only the header. All else waits for first use, so that start-up stays flat."""
        self.name, self.stamps, self.parts = name, stamps, list(stamps)
        self.file = self.parts[0]
        self.damage: str | None = None
        """What has been found wrong with it since it was opened."""
        self._shared, self.settings = shared, shared.settings
        self.zim = _core.Zim(self.parts)
        self.uuid = str(uuid.UUID(bytes=self.zim.uuid))

    @_once
    def namespaces(self) -> dict[str, range]:
        with reading(self.name):
            return {letter: range(start, end) for letter, start, end in self.zim.namespaces()}

    @_once
    def metadata(self) -> dict[str, str]:
        ids = self.namespaces.get("M", range(0))
        values = {}
        with reading(self.name):
            entries = self.zim.entries(ids.start, ids.stop)
        # Last first, so that one inflation of their cluster serves them all.
        for entry in reversed(entries):
            if entry.is_text:
                try:
                    values[entry.path[2:]] = self.zim.read(entry.id, _METADATA_LIMIT).decode(errors="replace")
                except _core.Damaged as error:
                    # One damaged cluster should not take the articles in all the others with it.
                    self.damage = str(error)
                except _core.Unreadable:
                    continue
        return dict(sorted(values.items()))

    @property
    def metadata_if_readable(self) -> dict[str, str]:
        try:
            return self.metadata
        except ArchiveError as error:
            self.damage = error.damage or self.damage
            return {}

    @_once
    def mime_counts(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        mime_type = ""
        # A type may have parameters of its own, as in "text/html; raw=true=12;image/png=3".
        for item in self.metadata.get("Counter", "").split(";"):
            name, _, count = item.rpartition("=")
            mime_type = mime_type or (name or item).strip()
            if name and count.isascii() and count.isdigit():
                counts[mime_type], mime_type = counts.get(mime_type, 0) + int(count), ""
        return counts

    @_once
    def page_count(self) -> int:
        counted = sum(self.mime_counts.get(mime_type, 0) for mime_type in ("text/html", *_BOOKS))
        return counted or len(self.namespaces.get(self.zim.content_namespace, "")) or 1

    @_once
    def site(self) -> Site:
        return self._shared.presets.site(self.file.stem, self.metadata)

    @_once
    def core(self) -> _core.Archive:
        language = self.metadata.get("Language", "")
        return _core.Archive(self.zim, language, _core.Preset(self.site.selectors), self._shared.pages, books.convert)

    @_once
    def language(self) -> _core.Language:
        return self.core.language

    @_once
    def own_index(self) -> OwnIndex:
        return OwnIndex(self.name, self.file, self.zim.serial)

    @_once
    def lacks_index(self) -> bool:
        # libzim indexes no PDF or EPUB unless the scraper gives it their text.
        return not self.own_index.exists or self.zim.has_books or self.language.code in _UNSEARCHABLE

    @_once
    def lacks_much_of_index(self) -> bool:
        """Whether so much text is missing from its own index that each reply should say so."""
        if not self.own_index.exists or self.language.code in _UNSEARCHABLE:
            return True
        books = sum(self.mime_counts.get(mime_type, 0) for mime_type in _BOOKS)
        return books >= _NOTABLE_BOOKS * self.page_count

    @_once
    def titles(self) -> Derived[_core.TitleIndex]:
        return Derived(kinds.TITLES, self, self._shared.after_build)

    @_once
    def link_graph(self) -> Derived[_core.LinkGraph]:
        return Derived(kinds.LINKS, self, self._shared.after_build)

    @_once
    def passage_index(self) -> Derived[_core.PassageIndex]:
        return Derived(kinds.PASSAGES, self, self._shared.after_build)

    def names(self) -> _core.Archive:
        """The core, once its title index is ready or has had its chance to be."""
        self.titles.get(self.settings.index.wait_seconds)
        return self.core

    @_once
    def book_name(self) -> str:
        """As libkiwix names a book after its file: lowercase, unaccented, with "_" for " " and "plus" for "+"."""
        letters = unicodedata.normalize("NFD", self.file.stem.lower().replace(" ", "_").replace("+", "plus"))
        return unicodedata.normalize("NFC", "".join(c for c in letters if unicodedata.category(c)[0] != "M"))

    def url(self, path: str, section_id: str = "") -> str | None:
        if not (base := self.settings.kiwix_serve_url):
            return None
        fragment = f"#{quote(section_id)}" if section_id else ""
        # kiwix-serve 3.3 has no /content/ prefix, and later versions redirect this form to it.
        return f"{base.rstrip('/')}/{quote(self.book_name)}/{quote(path)}{fragment}"

    def place(self, entry: _core.Entry | _core.Page) -> PlaceFields:
        """The start of any result about `entry`."""
        return {"archive": self.name, "path": entry.path, "title": entry.title, "url": self.url(entry.path)}

    def index_state(self, what: str, *, check: bool = False) -> str:
        derived: Derived[Any] = getattr(self, INDEXES[what])
        return derived.describe(derived.state(check=check))

    def indexes_in_use(self) -> list[Derived[Any]]:
        return [derived for name in INDEXES.values() if (derived := vars(self).get(name))]

    def close(self) -> None:
        if "own_index" in vars(self):
            POOL.retire()
        for derived in self.indexes_in_use():
            derived.progress.cancel()
