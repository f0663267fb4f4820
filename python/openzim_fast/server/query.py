"""`zim_query`: a question, a topic or a command, in one tool."""

from typing import Annotated

from msgspec import Meta

from openzim_fast.errors import InvalidRequest
from openzim_fast.library import Library
from openzim_fast.results import Binary
from openzim_fast.server.compat.encoding import encode
from openzim_fast.server.compat.synthesis import synthesis
from openzim_fast.server.tool import Arguments, Budget, Length, Offset, Output, Tool, budget_of, is_viewable, refuse

_MOST_SYNTHESIZED = 50
_NO_BYTES = "Its bytes are not shown here. zim_get with binary=true returns them, in advanced mode."


class QueryArguments(Arguments, kw_only=True):
    query: str
    zim_file_path: Annotated[str, Meta(description="Archive name. Omit to use all.")] | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] | None = None
    offset: Offset = 0
    content_offset: Offset = 0
    cursor: str | None = None
    max_content_length: Length | None = None
    compact: Annotated[bool, Meta(description="false keeps links")] = True
    compact_budget: Annotated[Budget, Meta(description="Reply characters (6000)")] | None = None
    synthesize: Annotated[bool, Meta(description="Passages as JSON")] = False


def _query(library: Library, given: QueryArguments) -> Output | str:
    budget = budget_of(given.compact_budget)
    archive = given.zim_file_path
    if given.synthesize:
        refuse("synthesize", offset=given.offset, content_offset=given.content_offset, cursor=given.cursor)
        if (given.limit or 0) > _MOST_SYNTHESIZED:
            raise InvalidRequest(
                f"With synthesize, limit counts passages and is {_MOST_SYNTHESIZED} at most.", "invalid_limit"
            )
        answer = library.passages(given.query, archive, limit=given.limit)
        budget = budget or library.settings.synthesize.output_char_budget
        return encode(synthesis(answer, budget, compact=given.compact))
    reply = library.ask(
        given.query,
        archive,
        limit=given.limit,
        offset=given.offset,
        content_offset=given.content_offset,
        cursor=given.cursor,
        max_content_length=given.max_content_length,
        budget=budget,
        links=not given.compact,
    )
    binaries = [result for result in reply.results if isinstance(result, Binary)]
    images = tuple(filter(is_viewable, binaries))
    return Output(reply.text if len(images) == len(binaries) else f"{reply.text}\n{_NO_BYTES}", images)


QUERY = Tool(
    "zim_query",
    "Answers from offline archives such as Wikipedia. Pass the user's question exactly as asked, not keywords: "
    "you get the best passages, each under a [citation]. A bare topic gives its summary. Also takes: "
    '"read article CITATION", "section NAME of TITLE", "outline of TITLE", "search for WORDS", '
    '"links from TITLE", "list archives". A cut reply says how to continue.',
    QueryArguments,
    _query,
    cost=2,
)
