"""`zim_get` and `zim_get_section`: an entry, in one of several views."""

from typing import Annotated, Literal

from msgspec import Meta

from openzim_fast.errors import InvalidRequest, UnreadableEntry
from openzim_fast.explore.articles import BINARY_LIMIT
from openzim_fast.library import Library
from openzim_fast.render import payloads
from openzim_fast.results import Choices, Match
from openzim_fast.server.arguments import is_placeholder
from openzim_fast.server.query import Budget, Length, Offset, budget_of
from openzim_fast.server.tool import Arguments, Output, Tool, is_viewable, refuse

_BINARY_DEFAULT = 10_000_000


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
    if given.entry_paths == [] and (given.entry_path or given.main_page):
        given.entry_paths = None
    if is_placeholder(given.entry_path) and (given.entry_paths or given.main_page):
        given.entry_path = None
    if (given.entry_path is not None) + (given.entry_paths is not None) + given.main_page != 1:
        raise InvalidRequest("Pass exactly one of entry_path, entry_paths and main_page.", "invalid_path_combination")
    archive, links, length = (
        given.zim_file_path,
        not given.compact,
        _length(library, given.max_content_length, budget_of(given.compact_budget)),
    )
    if given.entry_paths is not None:
        refuse("entry_paths", view=given.view != "full", binary=given.binary, content_offset=given.content_offset)
        articles = library.read_all(given.entry_paths, archive, links=links)
        files = {each.name: str(each.file) for each in library.catalog.readable}
        return payloads.encode(payloads.batch(given.entry_paths, articles, length, files, archive))
    if given.entry_path is None:
        refuse("main_page", view=given.view != "full", binary=given.binary)
        return payloads.encode(payloads.article(library.main_page(archive, links=links), given.content_offset, length))
    name = given.entry_path
    if given.binary:
        refuse("binary", view=given.view != "full", content_offset=given.content_offset)
        return _binary(library, library.resolve(name, archive), given.max_content_length or _BINARY_DEFAULT)
    if given.view == "full":
        match = library.resolve(name, archive)
        if match.mime_type.startswith("image/") and match.mime_type != "image/svg+xml":
            return _binary(library, match, _BINARY_DEFAULT)
        return payloads.encode(payloads.article(library.read_match(match, links=links), given.content_offset, length))
    refuse(f'view="{given.view}"', content_offset=given.content_offset)
    if given.view == "toc":
        return payloads.encode(payloads.toc(library.outline(name, archive)))
    if given.view == "structure":
        outline = library.outline(name, archive, preview=200)
        return payloads.encode(payloads.structure(outline, library.read_match(outline.match).text))
    found = library.summary(name, archive)
    if isinstance(found, Choices):
        return payloads.encode(payloads.choices(library.resolve(name, archive), found))
    return payloads.encode(payloads.summary(found, min(length, given.max_content_length or 1500)))


def _binary(library: Library, match: Match, limit: int) -> Output:
    try:
        found = library.binary(match, limit=limit)
    except UnreadableEntry as error:
        # Half a file is of no use, so there is no partial reply.
        error.prepend([f"max_content_length raises the limit on a file, up to {BINARY_LIMIT}."])
        raise
    viewable = is_viewable(found)
    return Output(payloads.encode(payloads.binary(found, inline=not viewable)), (found,) * viewable)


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
    return payloads.encode(payloads.section(found, given.content_offset, length))


GET = Tool(
    "zim_get",
    "Reads an entry as Markdown; PDFs and EPUBs too. Give one of entry_path, entry_paths (up to 50) and main_page. "
    "For a long article, get view=toc and then zim_get_section. binary returns the raw file or shows the image.",
    GetArguments,
    _get,
)
GET_SECTION = Tool("zim_get_section", "Reads one section of an article.", SectionArguments, _section)
