"""One open archive: its identity, its metadata and its pages. It builds nothing and waits for nothing."""

import unicodedata
import uuid
from contextlib import suppress
from typing import NamedTuple, TypedDict
from urllib.parse import quote

from openzim_fast import _core
from openzim_fast.archives.stamps import Stamps
from openzim_fast.content import books, catalogue
from openzim_fast.content.sites import Presets, Site
from openzim_fast.errors import ArchiveError, as_zim_error, reading
from openzim_fast.once import once
from openzim_fast.settings import Settings
from openzim_fast.system import shown

_METADATA_LIMIT = 1 << 20
_LONGEST_NAME = 200
# A talk of twenty minutes.
_BYTES_PER_TRANSCRIPT = 20_000
# Parts of Kiwix's names that say nothing of the subject.
_FLAVOURS = ("all", "maxi", "mini", "nopic", "top", "com", "org", "www")


class PlaceFields(TypedDict):
    archive: str
    path: str
    title: str
    url: str | None


class Common(NamedTuple):
    """What all archives of one library have in common."""

    settings: Settings
    presets: Presets
    page_cache: _core.PageCache


def _convert(kind: str, data: bytes) -> list[books.Part]:
    return catalogue.parts(data) if kind == "catalogue" else books.convert(kind, data)


class Archive:
    def __init__(self, name: str, stamps: Stamps, common: Common) -> None:
        """Reads only the file's two ends. All else is left to first use, so that start-up stays flat."""
        self.name, self.stamps, self.parts = name, stamps, list(stamps)
        self.file = self.parts[0]
        self.zim = _core.Zim(self.parts)
        self.uuid = str(uuid.UUID(bytes=self.zim.uuid))
        self.damage: str | None = None
        """What has been found wrong with it since it was opened."""
        self._has_titles = False
        self.has_little_text: bool | None = None
        """Once its pages have been sampled."""
        self.settings, self._common = common.settings, common

    @once
    def namespaces(self) -> dict[str, range]:
        with reading(self.name):
            return {letter: range(start, end) for letter, start, end in self.zim.namespaces()}

    @once
    def metadata(self) -> dict[str, str]:
        ids = self.namespaces.get("M", range(0))
        with reading(self.name):
            entries = [entry for entry in self.zim.entries(ids.start, ids.stop) if entry.is_text]
            contents = self.zim.read_all([entry.id for entry in entries], _METADATA_LIMIT)
        values = {}
        for entry, content in zip(entries, contents, strict=True):
            if isinstance(content, bytes):
                values[entry.path.removeprefix("M/")] = content.decode(errors="replace")
            elif isinstance(content, _core.Damaged):
                # One damaged cluster should not take the articles in all the others with it.
                self.damage = str(content)
            elif isinstance(content, OSError):
                raise as_zim_error(content, self.name)
        return values

    @property
    def metadata_if_readable(self) -> dict[str, str]:
        try:
            return self.metadata
        except ArchiveError as error:
            self.damage = error.damage or self.damage
            return {}

    @once
    def mime_counts(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        mime_type = ""
        # A type may have parameters of its own, as in "text/html; raw=true=12;image/png=3".
        for item in self.metadata.get("Counter", "").split(";"):
            name, _, count = item.rpartition("=")
            mime_type = mime_type or (name or item).strip()
            if name and count.isascii() and count.isdigit():
                counts[mime_type] = counts.get(mime_type, 0) + int(count)
                mime_type = ""
        return counts

    @once
    def book_count(self) -> int:
        return sum(self.mime_counts.get(mime_type, 0) for mime_type in books.MIME_TYPES)

    @property
    def counted_pages(self) -> int:
        """As its metadata has them."""
        return self.mime_counts.get("text/html", 0) + self.book_count

    @once
    def page_count(self) -> int:
        return self.counted_pages or len(self.namespaces.get(self.zim.content_namespace, range(1)))

    @property
    def size_to_index(self) -> int:
        """Its size, or an estimate of its text's where the rest is video."""
        if self.site.is_indexed or self.zim.has_books:
            return self.zim.size
        return min(self.zim.size, _BYTES_PER_TRANSCRIPT * self.page_count)

    @once
    def site(self) -> Site:
        return self._common.presets.site(self.file.stem, self.metadata)

    def load_titles(self) -> None:
        """Where a catalogue has them in place of the directory. What is broken is reported by whatever reads it."""
        if self._has_titles:
            return
        with suppress(ArchiveError, books.BookError, _core.CoreError, OSError):
            for file in (source.file for source in self.site.text if source.format == "catalogue"):
                for entry in filter(None, self.entries_at([f"{file}", f"-/{file}"])):
                    self.zim.give_titles(catalogue.titles(self.zim.read(entry.id, catalogue.SIZE_LIMIT)))
        self._has_titles = True

    @once
    def language(self) -> _core.Language:
        return _core.Language(self.metadata.get("Language", ""))

    @once
    def name_words(self) -> list[str]:
        """The words by which a question may name it, as "python" names Python's documentation."""
        name = f"{self.metadata.get('Title', '')} {self.metadata.get('Name', '') or shown(self.file.stem)}"
        words = self.language.content_words(name[:_LONGEST_NAME].replace("_", " "))
        return [word for word in words if word[0].isalpha() and word not in (self.language.code, *_FLAVOURS)]

    @once
    def reader(self) -> _core.Reader:
        preset = _core.Preset(self.site.selectors)
        return _core.Reader(self.zim, self.language, preset, self.site.text, self._common.page_cache, _convert)

    def entries_at(self, paths: list[str]) -> list[_core.Entry | None]:
        """Each after its redirects."""
        with reading(self.name):
            return self.zim.find_all(paths)

    @once
    def book_name(self) -> str:
        """As libkiwix names a book after its file: lowercase, unaccented, with "_" for " " and "plus" for "+"."""
        letters = unicodedata.normalize("NFD", shown(self.file.stem).lower().replace(" ", "_").replace("+", "plus"))
        return unicodedata.normalize("NFC", "".join(c for c in letters if unicodedata.category(c)[0] != "M"))

    def url(self, path: str, section_id: str = "") -> str | None:
        if not (base := self._common.settings.kiwix_serve_url):
            return None
        fragment = f"#{quote(section_id, safe='/=')}" if section_id else ""
        # kiwix-serve 3.3 has no /content/ prefix, and later versions redirect this form to it.
        return f"{base.rstrip('/')}/{quote(self.book_name)}/{quote(path)}{fragment}"

    def url_in(self, page: _core.Page, fragment: str) -> str | None:
        """A page of a PDF opens only in the file itself, and not in the page that frames it."""
        return self.url(page.book if page.book and fragment.startswith("page=") else page.path, fragment)

    def place(self, entry: _core.Entry | _core.Page) -> PlaceFields:
        """The start of any result about `entry`."""
        return {"archive": self.name, "path": entry.path, "title": entry.title, "url": self.url(entry.path)}
