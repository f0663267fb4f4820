"""How is a ZIM file written? Only the built-in sample, tests and benchmarks need to."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from libzim.writer import ContentProvider, Creator, Hint, IndexData, Item, StringProvider

_FRONT: Hint = Hint["FRONT_ARTICLE"]


class NewPage(NamedTuple):
    path: str
    title: str
    content: str | bytes
    mime_type: str = "text/html"
    index_text: str | None = None
    """What the index gets in place of the page's own text, as scrapers give it."""


class NewRedirect(NamedTuple):
    path: str
    title: str
    target: str


class _IndexText(IndexData):
    def __init__(self, title: str, text: str) -> None:
        self._title, self._text = title, text

    def has_indexdata(self) -> bool:
        return True

    def get_title(self) -> str:
        return self._title

    def get_content(self) -> str:
        return self._text

    def get_keywords(self) -> str:
        return ""

    def get_wordcount(self) -> int:
        return len(self._text.split())


class _Item(Item):
    def __init__(self, page: NewPage) -> None:
        super().__init__()
        self._page = page
        if (text := page.index_text) is not None:
            self.get_indexdata = lambda: _IndexText(page.title, text)

    def get_path(self) -> str:
        return self._page.path

    def get_title(self) -> str:
        return self._page.title

    def get_mimetype(self) -> str:
        return self._page.mime_type

    def get_contentprovider(self) -> ContentProvider:
        return StringProvider(self._page.content)

    def get_hints(self) -> dict[Hint, int]:
        return {_FRONT: self._page.mime_type == "text/html"}


@contextmanager
def _silenced() -> Iterator[None]:
    """libzim's writer reports its progress on file descriptor 1, whatever it is told."""
    saved = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as null:
            os.dup2(null.fileno(), 1)
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def write_archive(
    file: Path,
    entries: Iterable[NewPage | NewRedirect],
    *,
    metadata: Mapping[str, str] | None = None,
    main_path: str | None = None,
    indexed: bool = True,
) -> Path:
    """libzim writes under a temporary name and renames."""
    metadata = {"Language": "eng", "Title": file.stem, **(metadata or {})}
    with _silenced(), Creator(file).config_indexing(indexed, metadata["Language"]) as creator:
        for name, value in metadata.items():
            creator.add_metadata(name, value)
        if main_path:
            creator.set_mainpath(main_path)
        for entry in entries:
            if isinstance(entry, NewRedirect):
                creator.add_redirection(entry.path, entry.title, entry.target, {_FRONT: True})
            else:
                creator.add_item(_Item(entry))
    return file
