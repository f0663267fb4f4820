"""The four tools of `--mode classic`, under the names that openzim-mcp 1.x used."""

from typing import Annotated

from msgspec import Meta, Struct

from openzim_fast.library import Library
from openzim_fast.render import markdown
from openzim_fast.render.fence import Framed
from openzim_fast.render.paging import slice_text, table_header
from openzim_fast.results import Match
from openzim_fast.server.compat import status
from openzim_fast.server.compat.encoding import encode
from openzim_fast.server.tool import Arguments, Length, Offset, Tool


class EntryArguments(Arguments, kw_only=True):
    entry_path: Annotated[str, Meta(description="Title or path")]
    max_content_length: Length | None = None
    content_offset: Offset = 0


class SearchArguments(Arguments, kw_only=True):
    query: str
    namespace: str | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] | None = None
    offset: Offset = 0


class NoArguments(Struct):
    pass


def _method(match: Match) -> str:
    if match.cached:
        return "cache"
    return "direct" if match.method == "direct" else "smart_fallback"


def _entry(library: Library, given: EntryArguments) -> str:
    article = library.read(given.entry_path, given.zim_file_path)
    match = article.match
    shown = slice_text(
        article.text, given.content_offset, given.max_content_length or library.settings.content.max_content_length
    )
    # The title, the path and the type are the archive's words too, so they stand inside the fence.
    rows = [
        f"# {match.title}\n",
        f"Requested Path: {' '.join(match.requested_path.split())}",
        f"Actual Path: {match.path}",
        f"Type: {match.mime_type}",
        f"Retrieval Method: {_method(match)}",
        f"Confidence: {match.confidence:.2f}\n",
        "## Content\n",
        table_header(article.tables, given.content_offset) + shown.text,
    ]
    more = f"For more, repeat with content_offset={shown.next_offset}." if shown.next_offset else ""
    return Framed("\n".join(match.notes), "\n".join(rows), more).text()


def _search(library: Library, given: SearchArguments) -> str:
    found = library.search(
        given.query, given.zim_file_path, limit=given.limit, offset=given.offset, namespace=given.namespace
    )
    return markdown.render_one(found, markdown.View(library.settings.content.max_content_length))


def _health(library: Library, _: NoArguments) -> str:
    return encode(status.health(library))


def _diagnose(library: Library, _: NoArguments) -> str:
    health = library.health()
    analysis = library.diagnose()
    return encode({"status": health["status"], "warnings": health["warnings"], "smart_retrieval_analysis": analysis})


TOOLS = (
    Tool(
        "get_zim_entry", "Reads an entry as Markdown. Its title or path may be spelled loosely.", EntryArguments, _entry
    ),
    Tool("search_zim_file", "Finds the articles that hold all of some keywords.", SearchArguments, _search, cost=2),
    Tool("get_server_health", "Gives the server's state and counters.", NoArguments, _health),
    Tool("diagnose_server_state", "Analyses how names have resolved, and recommends settings.", NoArguments, _diagnose),
)
