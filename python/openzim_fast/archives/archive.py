"""One open archive, with all that is known or derived about it."""

import shlex
import unicodedata
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar
from urllib.parse import quote

from openzim_fast import _core
from openzim_fast.archives import books
from openzim_fast.archives.derived import Derived, Skipped
from openzim_fast.archives.fulltext import OwnIndex
from openzim_fast.archives.presets import Presets, Site
from openzim_fast.archives.workers import POOL
from openzim_fast.errors import reading
from openzim_fast.settings import Settings

# Raised whenever the same archive would give a different index, as after a change to folding or stemming.
INDEX_VERSION = 1
# What `openzim-fast build` calls each index, and its attribute here.
INDEXES = {"titles": "titles", "link-graph": "link_graph", "index": "passage_index"}
_QUICK_ENTRIES = 100_000
_QUICK_BYTES = 5_000_000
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


class Archive:
    def __init__(self, name: str, parts: list[Path], shared: Shared) -> None:
        """Reads only the header. All else waits for first use, so that start-up stays flat."""
        self.name, self.parts, self.file = name, parts, parts[0]
        self._shared, self.settings = shared, shared.settings
        self.zim = _core.Zim(parts)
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
                except _core.CoreError:
                    # One damaged cluster should not take the articles in all the others with it.
                    continue
        return dict(sorted(values.items()))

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
        kinds = ("text/html", "application/pdf", "application/epub+zip")
        counted = sum(self.mime_counts.get(kind, 0) for kind in kinds)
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
        # libzim indexes no PDF or EPUB, and cannot find the words of Thai, Lao, Khmer or Burmese.
        return not self.own_index.exists or self.zim.has_books or self.language.code in ("th", "lo", "km", "my")

    @property
    def is_small(self) -> bool:
        """Whether its text is indexed unasked."""
        return self.zim.size <= self.settings.index.auto_max_bytes

    def _cache_path(self, kind: str) -> Path:
        # The size tells apart copies that were edited but kept their UUID.
        return self.settings.cache_dir / "indexes" / f"{self.uuid}-{self.zim.size}.{kind}-v{INDEX_VERSION}"

    @_once
    def titles(self) -> Derived[_core.TitleIndex]:
        path, zim = self._cache_path("titles"), self.zim
        return Derived(
            f"title index of {self.name}",
            path,
            open_=lambda: _core.TitleIndex(path, zim),
            make=lambda progress, _: (_core.TitleIndex.build(zim, progress), []),
            save=lambda index: index.save(path),
            on_change=self.core.set_titles,
            quick=zim.entry_count <= _QUICK_ENTRIES,
        )

    @_once
    def link_graph(self) -> Derived[_core.LinkGraph]:
        path, zim, core = self._cache_path("links"), self.zim, self.core
        return Derived(
            f"link graph of {self.name}",
            path,
            open_=lambda: _core.LinkGraph(path, zim),
            make=lambda progress, _: _core.LinkGraph.build(core, progress),
            save=lambda graph: graph.save(path),
            quick=zim.size <= _QUICK_BYTES,
        )

    @_once
    def passage_index(self) -> Derived[_core.PassageIndex]:
        path, core = self._cache_path("passages"), self.core

        def make(progress: _core.Progress, force: bool) -> tuple[_core.PassageIndex, Skipped]:
            skipped = _core.PassageIndex.build(core, path, force, progress)
            return _core.PassageIndex(path, core), skipped

        return Derived(
            f"passage index of {self.name}",
            path,
            open_=lambda: _core.PassageIndex(path, core),
            make=make,
            quick=self.zim.size <= _QUICK_BYTES,
        )

    def names(self) -> _core.Archive:
        """The core, once its title index is ready or has had its chance to be."""
        self.titles.get(build=True, patience=self.settings.index.wait_seconds)
        return self.core

    def build_command(self, what: str) -> str:
        return f"`openzim-fast build {what} {shlex.quote(str(self.file))}`"

    def url(self, path: str, section_id: str = "") -> str | None:
        if not (base := self.settings.kiwix_serve_url):
            return None
        # libkiwix names a book after its file: lowercase, unaccented, with "_" for " " and "plus" for "+".
        letters = unicodedata.normalize("NFD", self.file.stem.lower().replace(" ", "_").replace("+", "plus"))
        book = unicodedata.normalize("NFC", "".join(c for c in letters if unicodedata.category(c)[0] != "M"))
        fragment = f"#{quote(section_id)}" if section_id else ""
        # kiwix-serve 3.3 has no /content/ prefix, and later versions redirect this form to it.
        return f"{base.rstrip('/')}/{quote(book)}/{quote(path)}{fragment}"

    def place(self, entry: _core.Entry | _core.Page) -> PlaceFields:
        """The start of any result about `entry`."""
        return {"archive": self.name, "path": entry.path, "title": entry.title, "url": self.url(entry.path)}

    def index_state(self, what: str, *, check: bool = False) -> str:
        """`check` reads the whole index, rather than opening it for use."""
        derived: Derived[Any] = getattr(self, INDEXES[what])
        if derived.is_sound() if check else derived.get(build=False):
            return "ready"
        if derived.building:
            return f"building ({100 * derived.progress.done // max(derived.progress.total, 1)}%)"
        if derived.failure:
            return f"failed ({derived.failure})"
        is_needed = what != "index" or self.lacks_index
        if not is_needed and not derived.exists:
            return "not needed"
        is_automatic = what == "titles" or (is_needed and self.is_small)
        remedy = "made on first use" if is_automatic else f"run {self.build_command(what)}"
        return f"{'damaged' if derived.exists else 'not built'}; {remedy}"

    def indexes_in_use(self) -> list[Derived[Any]]:
        return [derived for name in INDEXES.values() if (derived := vars(self).get(name))]

    def close(self) -> None:
        if "own_index" in vars(self):
            POOL.retire()
        for derived in self.indexes_in_use():
            derived.progress.cancel()
