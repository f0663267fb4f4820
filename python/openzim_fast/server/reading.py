"""`zim_get` and `zim_get_section`: an entry, in one of several views."""

from typing import Annotated, Literal

from msgspec import Meta

from openzim_fast.errors import InvalidRequest, UnreadableEntry
from openzim_fast.library import Library
from openzim_fast.operations.read import BINARY_LIMIT
from openzim_fast.results import Binary
from openzim_fast.server.arguments import is_placeholder
from openzim_fast.server.compat import articles
from openzim_fast.server.compat.encoding import encode
from openzim_fast.server.tool import Arguments, Budget, Length, Offset, Output, Tool, budget_of, is_viewable, refuse
from openzim_fast.system import shown

# As in openzim-mcp.
_BINARY_DEFAULT = 10_000_000
_SUMMARY_DEFAULT = 1500
_PREVIEW = 200


class GetArguments(Arguments, kw_only=True):
    entry_path: Annotated[str, Meta(description="Title, path or citation")] | None = None
    entry_paths: list[str] | None = None
    main_page: bool = False
    view: Literal["full", "summary", "toc", "structure"] = "full"
    binary: bool = False
    max_content_length: Length | None = None
    content_offset: Offset = 0
    compact: Annotated[bool, Meta(description="Drop links")] = False
    compact_budget: Budget | None = None


class SectionArguments(Arguments, kw_only=True):
    entry_path: str
    section_id: Annotated[str, Meta(description="Id or heading, unless entry_path has a #section")] = ""
    max_chars: Length | None = None
    content_offset: Offset = 0
    include_subsections: bool = True
    compact: bool = True
    compact_budget: Budget | None = None


def _length(library: Library, *limits: int | None) -> int:
    return min(filter(None, limits), default=library.settings.content.max_content_length)


def _get(library: Library, given: GetArguments) -> Output | str:
    # Clients that fill in every argument send these for the two that they do not mean.
    if given.entry_paths == [] and (given.entry_path or given.main_page):
        given.entry_paths = None
    if is_placeholder(given.entry_path) and (given.entry_paths or given.main_page):
        given.entry_path = None
    if [given.entry_path is not None, given.entry_paths is not None, given.main_page].count(True) != 1:
        raise InvalidRequest("Pass exactly one of entry_path, entry_paths and main_page.", "invalid_path_combination")
    archive, links = given.zim_file_path, not given.compact
    length = _length(library, given.max_content_length, budget_of(given.compact_budget))
    if given.entry_path is not None:
        return _get_one(library, given.entry_path, given, length)
    if given.entry_paths is not None:
        refuse("entry_paths", view=given.view != "full", binary=given.binary, content_offset=given.content_offset)
        found = library.read_all(given.entry_paths, archive, links=links)
        files = {each.name: shown(each.file) for each in library.services.catalog.latest.readable}
        if budget := budget_of(given.compact_budget):
            length = min(length, articles.share_of_budget(found, budget))
        return encode(articles.batch(given.entry_paths, found, length, files, archive))
    refuse("main_page", view=given.view != "full", binary=given.binary)
    return encode(articles.article(library.main_page(archive, links=links), given.content_offset, length))


def _get_one(library: Library, name: str, given: GetArguments, length: int) -> Output | str:
    archive = given.zim_file_path
    if given.binary:
        refuse("binary", view=given.view != "full", content_offset=given.content_offset)
        try:
            return _binary(library.binary(name, archive, limit=given.max_content_length or _BINARY_DEFAULT))
        except UnreadableEntry as error:
            # Half a file is of no use, so there is no partial reply.
            error.prepend([f"max_content_length raises the limit on a file, up to {BINARY_LIMIT}."])
            raise
    if given.view == "full":
        found = library.read_or_view(name, archive, links=not given.compact, limit=_BINARY_DEFAULT)
        return (
            _binary(found)
            if isinstance(found, Binary)
            else encode(articles.article(found, given.content_offset, length))
        )
    refuse(f'view="{given.view}"', content_offset=given.content_offset)
    if given.view == "toc":
        return articles.within(budget_of(given.compact_budget), library.outline(name, archive), articles.toc)
    if given.view == "structure":
        outline = library.outline(name, archive, preview=_PREVIEW)
        return articles.within(budget_of(given.compact_budget), outline, articles.structure)
    length = min(length, given.max_content_length or _SUMMARY_DEFAULT)
    return encode(articles.summary(library.summary(name, archive), length))


def _binary(found: Binary) -> Output:
    if is_viewable(found):
        return Output(encode(articles.binary(found, inline=False)), (found,))
    return Output(encode(articles.binary(found, inline=True)))


def _section(library: Library, given: SectionArguments) -> str:
    if is_placeholder(given.section_id) and "#" in given.entry_path[:-1]:
        given.section_id = ""
    found = library.read(
        given.entry_path,
        given.zim_file_path,
        section=given.section_id,
        subsections=given.include_subsections,
        links=not given.compact,
    )
    if found.heading is None:
        raise InvalidRequest('Give a section_id. zim_get with view="toc" lists them.')
    length = _length(library, given.max_chars, budget_of(given.compact_budget))
    return encode(articles.section(found, found.heading, given.content_offset, length))


GET = Tool(
    "zim_get",
    "Reads an entry as Markdown; PDFs and EPUBs too. Give one of entry_path, entry_paths (up to 50) and main_page. "
    "For a long article, get view=toc and then zim_get_section. binary returns the raw file or shows the image.",
    GetArguments,
    _get,
)
GET_SECTION = Tool("zim_get_section", "Reads one section of an article.", SectionArguments, _section)
