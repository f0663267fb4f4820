"""Citations and URLs: which archives they point into, and the name that is left to resolve there."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from openzim_fast.archives.archive import Archive
from openzim_fast.archives.snapshot import Snapshot
from openzim_fast.context import Context
from openzim_fast.errors import NotFound
from openzim_fast.file_names import undated

# "[x]", "[cite: x]" and "[x](link)", each perhaps with the title that a reply puts after it.
_BRACKETED = re.compile(r"\[(?:cite: ?)?(?P<inner>[^\[\]]+)\](?:\([^()\s]*\))?[.,]?(?P<title> .*)?", re.DOTALL)
_URL = re.compile(r"<?((?:https?|zim)://\S+?|[a-z-]+(?:\.m)?\.wik[a-z]+\.org/wiki/\S+?)>?", re.IGNORECASE)
_WIKI_NAME = re.compile(r"(?:kiwix\.)?(wik(?:ipedia|tionary|ibooks|iquote|isource|inews|iversity|ivoyage))_([a-z-]+)")
_WIKI_HOST = re.compile(r"([a-z-]+)\.wik[a-z]+\.org")
_QUESTION = re.compile(r"(?:questions|q)/(\d+)")


class Reference(NamedTuple):
    name: str
    archives: Sequence[Archive]
    is_pointer: bool = True
    """False for a plain title or path."""
    is_certain: bool = True
    """False for a URL that is matched in an archive which does not say what site it holds."""


def locate(name: str, context: Context) -> Reference:
    """An entry's own path comes first: a crawled site's paths may start with the very name of its archive."""
    found, archives, snapshot = None, context.archives, context.snapshot
    if len(name) > 2 and name[0] == name[-1] == "`":
        found = locate(name.strip("`"), context)
    elif bracketed := _BRACKETED.fullmatch(name):
        inner = bracketed["inner"].strip()
        found = _cited(inner, snapshot)
        if not found and not bracketed["title"]:
            found = locate(inner, context)
    elif url := _URL.fullmatch(name):
        return (
            Reference(name, archives, is_pointer=False)
            if _holders(name, archives)
            else _linked(url[1], archives, snapshot)
        )
    elif "/" in name:
        found = _cited(name, snapshot)
    if found is None or _holders(name, archives):
        return Reference(name, archives, is_pointer=False)
    return found


def _holders(path: str, archives: Sequence[Archive]) -> list[Archive]:
    return [archive for archive in archives if any(archive.entries_at([path]))]


def _cited(citation: str, snapshot: Snapshot) -> Reference | None:
    stem, _, path = citation.partition("/")
    cited = snapshot.cited(stem) if path else []
    if len(cited) > 1:
        cited = _holders(path, cited) or _holders(unquote(path.rpartition("#")[0] or path), cited) or cited
    if len(cited) > 1:
        advice = f'Several archives are named "{stem}". Ask for one of:'
        raise NotFound(advice, "ambiguous_entry", [f"{archive.name}/{path}" for archive in cited], candidates=[])
    return Reference(path, cited) if cited else None


def _host(text: str) -> str:
    """Without what only picks a site's mobile or www form."""
    host = text.partition("://")[2] or text
    return host.partition("/")[0].lower().removeprefix("www.").replace(".m.wik", ".wik")


def _origin(archive: Archive) -> str | None:
    """The host of the site that an archive holds, where it says so."""
    source = _host(archive.metadata.get("Source", "").strip())
    if "." in source and " " not in source:
        return source
    for name in (archive.metadata.get("Name", "").lower(), archive.file.stem.lower()):
        if wiki := _WIKI_NAME.match(name):
            return f"{wiki[2]}.{wiki[1]}.org"
        if "." in (first := name.partition("_")[0]):
            return _host(first)
    return archive.site.host and archive.site.host.replace("{language}", archive.language.code)


def _linked(text: str, archives: Sequence[Archive], snapshot: Snapshot) -> Reference:
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
    except ValueError:
        url = urlsplit("")
    found = _in_reader(url, snapshot) or _in_crawl(url, archives) or _in_site(url, archives)
    if found is None:
        raise NotFound(f'No archive has the page "{text[:200]}". Search for its subject instead.', candidates=[])
    return found


def _with_section(name: str, url: SplitResult) -> str:
    # "#:~:text=" is a browser's highlight, and no section.
    section = url.fragment.partition(":~:")[0]
    return f"{name}#{section}" if section else name


def _in_reader(url: SplitResult, snapshot: Snapshot) -> Reference | None:
    """A link to kiwix-serve, or one of our `zim://` resources."""
    if url.path.endswith("/viewer"):
        url = urlsplit(url.fragment)
    segments = [url.netloc, *url.path.split("/")[2:]] if url.scheme == "zim" else url.path.strip("/").split("/")
    for at, segment in enumerate(segments[:3]):
        book, path = unquote(segment), unquote("/".join(segments[at + 1 :]))
        # On other sites a folder may have an archive's name by chance, as in example.org/blog/python/intro.
        if path and (at == 0 or segments[at - 1] in ("content", "kiwix")):
            named = [each for each in snapshot.readable if book in (each.name, each.book_name)]
            named = named or [each for each in snapshot.select(None).archives if book == undated(each.book_name)]
            if named and (url.scheme == "zim" or _holders(path, named)):
                return Reference(_with_section(path, url), named)
    return None


def _in_crawl(url: SplitResult, archives: Sequence[Archive]) -> Reference | None:
    """A crawled site keeps the host in its paths."""
    host, rest = _host(url.netloc), unquote(url.path or "/") + (f"?{unquote(url.query)}" if url.query else "")
    for path in (f"{namespace}{www}{host}{rest}" for namespace in ("", "A/") for www in ("", "www.")):
        if holders := _holders(path, archives):
            return Reference(_with_section(path, url), holders)
    return None


def _in_site(url: SplitResult, archives: Sequence[Archive]) -> Reference | None:
    host, path = _host(url.netloc), unquote(url.path).strip("/")
    own = [archive for archive in archives if _origin(archive) == host]
    unknown = [archive for archive in archives if _origin(archive) is None]
    title = path.removeprefix("wiki/") if path.startswith("wiki/") else parse_qs(url.query).get("title", [""])[0]
    if title:
        wiki = _WIKI_HOST.fullmatch(host)
        alike = [archive for archive in unknown if not wiki or archive.language.code == wiki[1]]
        return Reference(_with_section(title, url), own or alike, is_certain=bool(own)) if own or alike else None
    spellings = [path, f"A/{path}", f"{path}/"]
    if question := _QUESTION.match(path):
        spellings += [f"questions/{question[1]}", f"A/questions/{question[1]}", f"A/question/{question[1]}.html"]
    for spelling in spellings:
        if holders := _holders(spelling, own):
            return Reference(spelling if question else _with_section(spelling, url), holders)
    # Documentation is often packed without the first folders of its address, such as a version.
    segments = path.split("/")
    for ending in ("/".join(segments[start:]) for start in range(min(len(segments), 4))):
        if holders := _holders(ending, own + unknown):
            return Reference(_with_section(ending, url), holders, is_certain=False)
    return None
