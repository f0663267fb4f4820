"""`zim_browse`, `zim_links`, `zim_metadata` and `zim_health`."""

from typing import Annotated, Literal

from msgspec import Meta

from openzim_fast.library import Library
from openzim_fast.render import cursors
from openzim_fast.server.compat import lists, status
from openzim_fast.server.compat.encoding import encode
from openzim_fast.server.tool import Arguments, Offset, Tool, refuse

Limit = Annotated[int, Meta(ge=1, le=500)]


class BrowseArguments(Arguments, kw_only=True):
    namespace: Annotated[str, Meta(description="C articles (default), M metadata")] | None = None
    mode: Literal["page", "walk"] = "page"
    limit: Limit | None = None
    offset: Offset = 0
    cursor: str | None = None
    include_assets: bool = False


class LinksArguments(Arguments, kw_only=True):
    entry_path: str
    direction: Literal["outbound", "inbound", "related"] = "outbound"
    kind: Literal["internal", "external", "media"] = "internal"
    limit: Limit | None = None
    offset: Offset = 0
    cursor: str | None = None


def _browse(library: Library, given: BrowseArguments) -> str:
    archive, previews = library.services.catalog.snapshot().one(given.zim_file_path), given.mode == "page"
    namespace = given.namespace or archive.zim.content_namespace
    binding = cursors.Binding("browse", [archive], (namespace.upper(), given.include_assets))
    limit, offset = given.limit or (50 if previews else 200), binding.position(given.cursor, given.offset)
    found = library.browse(
        archive.name, namespace, limit=limit, offset=offset, assets=given.include_assets, previews=previews
    )
    return encode(lists.entries(namespace, found, binding.cursor(found.next_offset), previews=previews))


def _links(library: Library, given: LinksArguments) -> str:
    name, archive = given.entry_path, given.zim_file_path
    archives = library.services.catalog.snapshot().select(archive).archives
    binding = cursors.Binding(f"links {given.direction}", archives, (name, given.kind))
    offset = binding.position(given.cursor, given.offset)
    if given.direction == "outbound":
        links = library.links(name, archive, kind=given.kind, limit=given.limit or 100, offset=offset)
        return encode(lists.outbound(links, given.kind, binding.cursor(links.next_offset)))
    refuse(f'direction="{given.direction}"', kind=given.kind != "internal")
    if given.direction == "inbound":
        sources = library.inbound_links(name, archive, limit=given.limit or 10, offset=offset)
        return encode(lists.inbound(sources, binding.cursor(sources.next_offset)))
    targets = library.related(name, archive, limit=given.limit or 10, offset=offset)
    return encode(lists.related(targets, binding.cursor(targets.next_offset)))


def _metadata(library: Library, given: Arguments) -> str:
    return encode(status.metadata(library.metadata(given.zim_file_path)))


def _health(library: Library, given: Arguments) -> str:
    return encode(library.verify(given.zim_file_path) if given.zim_file_path else status.server(library))


BROWSE = Tool(
    "zim_browse",
    "Lists an archive's entries in path order: page with previews, walk without.",
    BrowseArguments,
    _browse,
)
METADATA = Tool(
    "zim_metadata", "Describes one archive: title, language, date, namespaces and indexes.", Arguments, _metadata
)
LINKS = Tool(
    "zim_links",
    "Lists an article's links (outbound), the articles that link to it (inbound), or those it links to most (related).",
    LinksArguments,
    _links,
)
HEALTH = Tool(
    "zim_health",
    "Gives the server's state and its archives. With zim_file_path, verifies that file, which is slow.",
    Arguments,
    _health,
)
