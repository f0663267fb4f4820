"""What do the operations return? Plain values, which every face renders in its own way."""

import re
from typing import Any, Generic, TypeVar
from urllib.parse import quote

from msgspec import Struct, field

T = TypeVar("T")
_UNSAFE_IN_CITATION = re.compile(r"[][<>`\\\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Result(Struct, kw_only=True):
    pass


class Place(Result, kw_only=True):
    """An entry, or one section of it."""

    archive: str
    path: str
    title: str
    section_id: str = ""
    url: str | None = None
    """Where kiwix-serve shows it, if its address is configured."""

    @property
    def cite_id(self) -> str:
        """Every operation that takes a name accepts this."""
        citation = f"{self.archive}/{_escaped(self.path)}"
        return f"{citation}#{_escaped(self.section_id).replace('#', '%23')}" if self.section_id else citation


def _escaped(text: str) -> str:
    """Percent-encodes what would end a citation's brackets, or start a link or a line inside them."""
    if not _UNSAFE_IN_CITATION.search(text):
        return text
    return _UNSAFE_IN_CITATION.sub(lambda found: quote(found[0]), text.replace("%", "%25"))


class Match(Place, kw_only=True):
    """The entry that a name led to, how, and how sure that is."""

    requested_path: str
    method: str
    confidence: float
    mime_type: str
    via: str | None = None
    """The redirect that bears the name."""
    cached: bool = False
    notes: list[str] = field(default_factory=list)
    """What the reader should know, such as that an archive was skipped."""


class Passage(Place, kw_only=True):
    section_title: str
    text: str
    score: float
    rerank_score: float | None = None


class Hit(Place, kw_only=True):
    snippet: str = ""
    namespace: str = ""
    mime_type: str = ""
    rerank_score: float | None = None


class Link(Result, kw_only=True):
    url: str
    text: str
    kind: str
    path: str | None
    title: str = ""
    """Of the entry that it leads to."""


class Neighbour(Place, kw_only=True):
    """A page at the other end of a link."""

    link_text: str
    count: int
    """Outbound, how often it is linked from here. Inbound, how many pages link to it."""


class Listing(Result, Generic[T], kw_only=True):
    items: list[T]
    offset: int = 0
    limit: int
    total: int
    total_is_estimate: bool = False
    next_offset: int | None = None
    subject: Match | None = None
    """The page whose links these are."""
    counts: dict[str, int] = field(default_factory=dict)
    """Totals by kind of link, or by archive."""
    positions: list[int] | None = None
    """The offset of each item, where items are not consecutive."""
    notes: list[str] = field(default_factory=list)


class Answer(Result, kw_only=True):
    query: str
    passages: list[Passage]
    weak: bool
    """Whether even the best passage may not answer the question."""
    confidence: float = 0.0
    """The estimated chance that the first few passages hold the answer."""
    unknown_words: list[str] = field(default_factory=list)
    """In a weak answer, telling words of the question that no archive has."""
    missing_words: list[str] = field(default_factory=list)
    """Those that the archives have, and its passages lack."""
    lacks_subject: bool = False
    """Whether the question only refers to something that was named before, and so was not looked up."""
    reranked: bool = False
    archives_searched: list[str]
    considered: list[Place] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Heading(Result, kw_only=True):
    id: str
    title: str
    level: int
    parent_id: str | None
    preview: str = ""


class Outline(Result, kw_only=True):
    match: Match
    headings: list[Heading]
    metadata: dict[str, str] = field(default_factory=dict)
    """The page's own description, keywords and author."""
    word_count: int | None = None
    character_count: int | None = None


class Topic(Result, kw_only=True):
    match: Match
    lead: str
    facts: list[str]
    headings: list[Heading]
    alternatives: list[Place] = field(default_factory=list)


class Choices(Result, kw_only=True):
    """What an ambiguous name may mean."""

    name: str
    match: Match | None = None
    """The disambiguation page, if they come from one."""
    options: list[Hit]
    notes: list[str] = field(default_factory=list)


class TableRows(Struct):
    """Where a table's rows stand in an article's text."""

    start: int
    end: int
    header: str


class Article(Result, kw_only=True):
    match: Match
    heading: Heading | None = None
    """Set when this is one section."""
    text: str
    tables: list[TableRows] = field(default_factory=list)


class Inline(Result, kw_only=True):
    """A stretch of text, a link or an image."""

    text: str
    path: str | None = None
    """Of the entry that it leads to or shows."""
    fragment: str = ""
    url: str | None = None
    """Where it leads out of the archive."""
    image_type: str | None = None


class Block(Result, kw_only=True):
    kind: str
    """heading, paragraph, item, code, fact, header, row, aside or source."""
    id: str
    level: int
    prefix: str
    """Its indent, quote sign and list marker."""
    cells: list[list[Inline]]
    """Only a table's row has more than one."""


class Layout(Result, kw_only=True):
    match: Match
    language: str
    blocks: list[Block]


class Binary(Result, kw_only=True):
    match: Match
    data: bytes


class ArchiveInfo(Result, kw_only=True):
    name: str
    path: str
    size_bytes: int
    modified: str
    title: str = ""
    language: str = ""
    date: str = ""
    subject: str = ""
    """Its own description."""
    page_count: int = 0
    problem: str | None = None
    superseded_by: str | None = None
    """The newer edition that answers in its place, unless it is named."""


class Metadata(Result, kw_only=True):
    archive: str
    values: dict[str, str]
    namespaces: dict[str, int]
    uuid: str
    is_multipart: bool
    has_fulltext_index: bool
    has_title_index: bool
    site: str
    mime_counts: dict[str, int]


def listing_of(items: list[T], offset: int, limit: int, subject: Match | None = None) -> Listing[T]:
    end = offset + limit
    next_offset = end if end < len(items) else None
    return Listing(
        items=items[offset:end], offset=offset, limit=limit, total=len(items), next_offset=next_offset, subject=subject
    )


class Advice(Result, kw_only=True):
    """In place of a result, as when a name leads nowhere."""

    message: str
    options: list[str] = field(default_factory=list)


Row = dict[str, Any]


class Stage(Result, kw_only=True):
    """One step of a call's trace."""

    name: str
    milliseconds: float = 0.0
    rows: list[Row] = field(default_factory=list)


class Reply(Result, kw_only=True):
    """What `Library.ask` returns: one result for each request in the query."""

    query: str
    intents: list[str]
    results: list[Result]
    notes: list[str]
    text: str = ""
    """All of it as Markdown, within the budget."""
    trace: list[Stage] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text


def attach_notes(result: object, notes: list[str]) -> None:
    """Puts a call's notes where the reader of each kind of result looks for them."""
    match result:
        case Match() | Listing() | Answer() | Choices(match=None):
            result.notes = notes
        case Article() | Topic() | Outline() | Layout() | Binary() | Choices():
            attach_notes(result.match, notes)
        case list():
            for each in result:
                attach_notes(each, notes)
