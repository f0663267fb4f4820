"""Where is a file, and how is it known to be whole? A Metalink document says (RFC 5854)."""

import math
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import httpx2

from openzim_fast.downloads.opds import Offer
from openzim_fast.downloads.web import DownloadError, fetch_xml, number_in

# By their names in Metalink and in hashlib, the strongest first.
_ALGORITHMS = {"sha-512": "sha512", "sha-256": "sha256", "sha-1": "sha1", "md5": "md5"}
# A piece is held in memory until it has been checked.
_LARGEST_PIECE = 64 << 20
_ADVICE = "Try again later."


class Digest(NamedTuple):
    algorithm: str
    value: str


class Source(NamedTuple):
    mirrors: list[str]
    """The preferred one first."""
    size: int | None = None
    digest: Digest | None = None
    piece_size: int = 0
    pieces: tuple[Digest, ...] = ()


def source_of(http: httpx2.Client, offer: Offer) -> Source:
    """A catalog may also link straight to the file. The file's name is never taken from here."""
    if not urlsplit(offer.url).path.endswith(".meta4"):
        return Source([offer.url])
    document, base = fetch_xml(http, offer.url, _ADVICE)
    file = document.find("{*}file")
    if file is None or not (urls := [url for url in file.findall("{*}url") if url.text]):
        raise DownloadError(f"{offer.url} names no mirror. {_ADVICE}")
    urls.sort(key=lambda url: number_in(url.get("priority")) or math.inf)
    hashes = {each.get("type"): (each.text or "").strip().lower() for each in file.findall("{*}hash")}
    digest = next((Digest(ours, hashes[name]) for name, ours in _ALGORITHMS.items() if hashes.get(name)), None)
    try:
        mirrors = [urljoin(base, (url.text or "").strip()) for url in urls]
    except ValueError as error:
        raise DownloadError(f"{offer.url} has a mirror that is no address. {_ADVICE}") from error
    source = Source(mirrors, number_in(file.findtext("{*}size")), digest)
    for pieces in file.findall("{*}pieces"):
        length, algorithm = number_in(pieces.get("length")) or 0, _ALGORITHMS.get(pieces.get("type", ""))
        values = [(each.text or "").strip().lower() for each in pieces.findall("{*}hash")]
        if (
            algorithm
            and source.size
            and 0 < length <= _LARGEST_PIECE
            and len(values) == math.ceil(source.size / length)
        ):
            return source._replace(piece_size=length, pieces=tuple(Digest(algorithm, value) for value in values))
    return source
