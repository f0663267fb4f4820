"""`zim_search`: full text, titles and suggestions."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta

from openzim_fast.library import Library
from openzim_fast.render import cursors
from openzim_fast.server.compat import lists
from openzim_fast.server.compat.encoding import encode
from openzim_fast.server.tool import Arguments, Offset, Tool, refuse
from openzim_fast.system import shown

# With more archives, suggestions take longer than handing them to a thread does.
_MOST_INSTANT_ARCHIVES = 4


class SearchArguments(Arguments, kw_only=True):
    query: str
    mode: Literal["fulltext", "title", "suggest"] = "fulltext"
    cross_file: Annotated[bool, Meta(description="Group hits by archive")] = False
    namespace: str | None = None
    content_type: str | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] | None = None
    offset: Offset = 0
    cursor: str | None = None


def _search(library: Library, given: SearchArguments) -> str:
    query, archive = given.query, given.zim_file_path
    if given.cross_file:
        refuse("cross_file", zim_file_path=archive)
    archives = library.services.catalog.snapshot().select(archive).archives
    files = {each.name: shown(each.file) for each in archives}
    binding = cursors.Binding(f"search {given.mode}", archives, (query, given.namespace, given.content_type))
    offset, namespace, content_type = binding.position(given.cursor, given.offset), given.namespace, given.content_type

    if given.mode == "fulltext" and given.cross_file:
        refuse("cross_file", offset=offset)
        groups = library.search_each(query, limit=given.limit or 5, namespace=namespace, content_type=content_type)
        return encode(lists.grouped_hits(query, groups, files))
    if given.mode == "fulltext":
        hits = library.search(
            query, archive, limit=given.limit, offset=offset, namespace=namespace, content_type=content_type
        )
        cursor = binding.cursor(hits.next_offset)
        return encode(lists.hits(query, hits, files, archive, cursor, typed=bool(namespace or content_type)))
    refuse(f'mode="{given.mode}"', namespace=namespace, content_type=content_type)
    if given.mode == "title":
        found = library.titles(query, archive, limit=given.limit or 10, offset=offset)
        return encode(lists.titles(query, found, files, binding.cursor(found.next_offset)))
    found = library.suggest(query, archive, limit=given.limit or 10, offset=offset)
    return encode(lists.suggestions(query, found, files, binding.cursor(found.next_offset)))


def _is_instant(library: Library, given: Mapping[str, Any]) -> bool:
    """A few suggestions from indexes that are already open. This touches no file."""
    if given.get("mode") != "suggest" or given.keys() & {"limit", "offset", "cursor"}:
        return False
    archives, indexes = library.services.catalog.latest.readable, library.services.indexes
    return len(archives) <= _MOST_INSTANT_ARCHIVES and all(indexes.of(each).has_open_titles for each in archives)


SEARCH = Tool(
    "zim_search",
    "Finds articles by keywords; for a question use zim_query. fulltext needs all words and takes "
    '"a phrase", a OR b, -word, prefix*, title:word, tag:name and score:N. '
    "title finds a name despite case or typos. suggest completes the start of a title.",
    SearchArguments,
    _search,
    cost=2,
    is_instant=_is_instant,
)
