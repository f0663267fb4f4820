"""What does a Kiwix catalog offer? It is an OPDS feed, and any kiwix-serve has one."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree.ElementTree import Element

import httpx2

from openzim_fast import _core
from openzim_fast.downloads.web import DownloadError, fetch_xml, number_in
from openzim_fast.file_names import date_in, undated, without_ending

_MOST_ENTRIES = 100_000
# No separator, drive or leading dot, so that it cannot lead out of a folder on any system.
_FILE_NAME = re.compile(r"\w[\w.+~@=,() -]{0,200}\.zim")
# A shorter word, such as "en" or "all", is inside too many others.
_SHORTEST_PART = 4
_ADVICE = "Check the network, and the address after --catalog."


class Offer(NamedTuple):
    """One edition of an archive."""

    file_name: str
    url: str
    size: int
    """Roughly."""
    work: str
    """Its `Name`, which all its flavours and editions share."""
    flavour: str
    languages: list[str]
    date: str
    title: str
    summary: str

    @property
    def name(self) -> str:
        return undated(without_ending(self.file_name))

    @property
    def edition(self) -> tuple[str, str]:
        """The greater is the newer."""
        return date_in(without_ending(self.file_name)) or self.date, self.date

    def is_in(self, language: str) -> bool:
        return _core.Language(language).code in (_core.Language(each).code for each in self.languages)

    def has_words(self, words: Sequence[str]) -> bool:
        text = _core.fold(" ".join((self.name.replace(".", " "), self.title, self.summary, *self.languages)))
        parts = [part for word in words for part in _core.fold(word.replace(".", " ")).split()]
        return all(
            part in (text if len(part) >= _SHORTEST_PART or not part.isascii() else text.split()) for part in parts
        )


def _offer(entry: Element, base: str) -> Offer | None:
    """`None` if it has no file to download."""
    link = entry.find("{*}link[@type='application/x-zim']")
    if link is None:
        return None
    try:
        url = urljoin(base, link.get("href", ""))
        file_name = re.split(r"[/\\]", unquote(urlsplit(url).path))[-1].removesuffix(".meta4")
    except ValueError:
        return None
    if not _FILE_NAME.fullmatch(file_name):
        return None

    def text(tag: str) -> str:
        return " ".join(entry.findtext(f"{{*}}{tag}", "").split())

    return Offer(
        file_name,
        url,
        size=number_in(link.get("length")) or 0,
        work=text("name"),
        flavour=text("flavour").strip("_"),
        languages=text("language").split(","),
        date=(text("issued") or text("updated")).partition("T")[0],
        title=text("title"),
        summary=text("summary"),
    )


def offers(http: httpx2.Client, catalog: str) -> list[Offer]:
    """All of them, since a catalog's own search does not look in names. `catalog` may be a kiwix-serve's address."""
    root = catalog.rstrip("/").removesuffix("/entries").removesuffix("/catalog/v2")
    found: list[Offer | None] = []
    while len(found) < _MOST_ENTRIES:
        # With a second parameter, kiwix-serve 3.3 writes a feed that is not XML. It gives all entries at once.
        start = f"&start={len(found)}" if found else ""
        feed, base = fetch_xml(http, f"{root}/catalog/v2/entries?count={_MOST_ENTRIES}{start}", _ADVICE)
        if not feed.tag.endswith("}feed"):
            raise DownloadError(f"{catalog} is no Kiwix catalog. {_ADVICE}")
        entries = feed.findall("{*}entry")
        found += (_offer(entry, base) for entry in entries)
        if not entries or len(found) >= (number_in(feed.findtext("{*}totalResults")) or 0):
            break
    return list(filter(None, found))


def newest(found: Iterable[Offer]) -> list[Offer]:
    """One edition of each."""
    return list({offer.name: offer for offer in sorted(found, key=lambda offer: offer.edition)}.values())


def named(name: str, found: Sequence[Offer]) -> Offer | None:
    """By its file, by that without the date, or by its work if that has one flavour."""
    stem = without_ending(name.strip()).casefold()
    fitting = (
        [offer for offer in found if without_ending(offer.file_name).casefold() == stem]
        or [offer for offer in found if offer.name.casefold() == stem]
        or [offer for offer in found if offer.work.casefold() == stem]
    )
    latest = newest(fitting)
    return latest[0] if len(latest) == 1 else None
