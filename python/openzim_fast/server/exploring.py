"""`zim_browse`, `zim_links`, `zim_metadata` and `zim_health`."""

import os
import time
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta

from openzim_fast.library import Library
from openzim_fast.render import cursors, payloads
from openzim_fast.render.payloads import Payload
from openzim_fast.results import Hit, Link, Neighbour
from openzim_fast.server.query import Offset
from openzim_fast.server.tool import Arguments, Tool, refuse

Limit = Annotated[int, Meta(ge=1, le=500)]
_STARTED = time.time()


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
    archive, is_page = library.catalog.one(given.zim_file_path), given.mode == "page"
    namespace = given.namespace or archive.zim.content_namespace
    binding = cursors.Binding("browse", [archive], (namespace.upper(), given.include_assets))
    limit, offset = given.limit or (50 if is_page else 200), binding.position(given.cursor, given.offset)
    found = library.browse(
        archive.name, namespace, limit=limit, offset=offset, assets=given.include_assets, previews=is_page
    )

    def row(hit: Hit) -> Payload:
        return payloads.place(hit) | ({"content_type": hit.mime_type, "preview": hit.snippet} if is_page else {})

    return payloads.encode({"namespace": namespace, **payloads.listing(found, row, binding.cursor(found.next_offset))})


def _link(link: Link) -> Payload:
    return {"url": link.url, "text": link.text, "title": link.title, "type": link.kind, "path": link.path}


def _inbound(source: Neighbour) -> Payload:
    return payloads.place(source) | {"inbound_degree": source.count, "anchor_text": source.link_text}


def _related(target: Neighbour) -> Payload:
    return payloads.place(target) | {"link_text": target.link_text, "mention_count": target.count}


def _links(library: Library, given: LinksArguments) -> str:
    name, archive = given.entry_path, given.zim_file_path
    binding = cursors.Binding(f"links {given.direction}", library.catalog.select(archive), (name, given.kind))
    offset = binding.position(given.cursor, given.offset)
    if given.direction == "outbound":
        links = library.links(name, archive, kind=given.kind, limit=given.limit or 100, offset=offset)
        subject, body = links.subject, payloads.listing(links, _link, binding.cursor(links.next_offset))
        body |= {"kind": given.kind, "category_totals": links.counts}
    else:
        refuse(f'direction="{given.direction}"', kind=given.kind != "internal")
        find, row = (library.inbound_links, _inbound) if given.direction == "inbound" else (library.related, _related)
        pages = find(name, archive, limit=given.limit or 10, offset=offset)
        subject, body = pages.subject, payloads.listing(pages, row, binding.cursor(pages.next_offset))
    return payloads.encode(({"entry_path": subject.path, **payloads.matched(subject)} if subject else {}) | body)


def _metadata(library: Library, given: Arguments) -> str:
    return payloads.encode(payloads.metadata(library.metadata(given.zim_file_path)))


def server_health(library: Library) -> Payload:
    started = datetime.fromtimestamp(_STARTED, UTC).isoformat(timespec="seconds")
    uptime = {"process_id": os.getpid(), "started_at": started, "uptime_seconds": round(time.time() - _STARTED, 1)}
    configuration = {"allowed_directories": len(library.catalog.roots), "cache_enabled": library.settings.cache.enabled}
    described = {"uptime_info": uptime, "configuration": configuration}
    return {"server_name": library.settings.server_name, **library.health(), **described}


def _health(library: Library, given: Arguments) -> str:
    if given.zim_file_path:
        return payloads.encode(library.verify(given.zim_file_path))
    settings = library.settings
    # Named one by one, so that the token can never slip in.
    configuration = {
        "server_name": settings.server_name,
        "tool_mode": settings.tool_mode,
        "transport": settings.transport,
        "allowed_directories": [str(root) for root in library.catalog.roots],
    }
    archives = [payloads.archive_row(info) for info in library.archives()]
    return payloads.encode(
        {"health": server_health(library), "configuration": configuration, "loaded_archives": archives}
    )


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
