from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Self, TypeAlias, final

__all__ = [
    "ANALYSER_VERSION",
    "VERSION",
    "Anchor",
    "CoreError",
    "Damaged",
    "Deadline",
    "Entry",
    "Filter",
    "Found",
    "FullText",
    "Held",
    "Inline",
    "Interrupted",
    "LaidOut",
    "Language",
    "LinkGraph",
    "Marker",
    "Misspellings",
    "Model",
    "Names",
    "Page",
    "PageCache",
    "PassageIndex",
    "Preset",
    "Progress",
    "Question",
    "Rankers",
    "Reader",
    "RedirectLoop",
    "Rewrite",
    "Scorer",
    "Section",
    "Span",
    "StaleIndex",
    "TitleIndex",
    "UnknownFormat",
    "Unreadable",
    "VectorBuild",
    "VectorIndex",
    "Zim",
    "bare_path",
    "compare_marks",
    "excerpts",
    "feature_names",
    "fold",
    "one_slip_from",
    "parse_html",
    "path_spellings",
    "tails",
    "without_namespace",
    "word_count",
    "word_cue_names",
]

ANALYSER_VERSION: int
VERSION: str

_StoredModel: TypeAlias = tuple[Sequence[tuple[str, float]], Sequence[tuple[list[int], list[float], list[float]]]]
_Contender: TypeAlias = tuple[Page, float, float, float, str, str | None, list[int]]
"""The fields of `retrieve.contenders.Contender`, with the archive's name in place of the archive."""

class CoreError(Exception): ...
class Damaged(CoreError): ...
class Unreadable(CoreError): ...
class RedirectLoop(CoreError): ...
class StaleIndex(CoreError): ...
class Interrupted(CoreError): ...
class UnknownFormat(CoreError): ...

def fold(name: str) -> str: ...
def word_count(text: str) -> int: ...
def one_slip_from(word: str) -> list[str]: ...
def tails(topic: str) -> list[str]: ...
def path_spellings(path: str) -> list[str]: ...
def bare_path(path: str) -> str: ...
def without_namespace(path: str) -> str: ...
def compare_marks(typed: str, title: str) -> Literal["agree", "absent", "differ"]: ...
def parse_html(html: str, preset: Preset) -> str: ...

@final
class Language:
    def __new__(cls, tag: str) -> Self: ...
    @property
    def code(self) -> str: ...
    def content_words(self, query: str) -> list[str]: ...
    def missing_from(self, text: str, words: Sequence[str]) -> list[str]: ...
    def is_stop_word(self, word: str) -> bool: ...
    def stem(self, word: str) -> str: ...

@final
class Misspellings:
    def __new__(cls, pairs: str | None = None, exclusions: str | None = None) -> Self: ...
    warnings: list[str]
    def correct(self, word: str) -> str | None: ...
    def excludes(self, word: str) -> bool: ...

@final
class Rewrite:
    def __new__(cls, text: str, subject: str, misspellings: Misspellings | None, archives: Sequence[Names]) -> Self: ...
    @staticmethod
    def unchanged(text: str, subject: str) -> Rewrite: ...
    def corrected(self, corrections: Sequence[tuple[str, str]]) -> Rewrite: ...
    text: str
    subject: str
    corrections: list[tuple[str, str]]
    dropped_article: bool
    attribute: tuple[str, str] | None
    """Its owner and its name."""

@final
class Entry:
    id: int
    path: str
    title: str
    namespace: str
    mime_type: str
    is_redirect: bool
    is_document: bool
    is_text: bool
    cluster: int

@final
class Found:
    named: Entry
    target: Entry
    how: str
    similarity: float

@final
class Zim:
    def __new__(cls, parts: Sequence[Path]) -> Self: ...
    uuid: bytes
    digest: int
    serial: int
    size: int
    entry_count: int
    content_namespace: str
    main_entry: int | None
    has_books: bool
    def namespaces(self) -> list[tuple[str, int, int]]: ...
    def entries(self, start: int, end: int) -> list[Entry]: ...
    def sample(self) -> list[int]: ...
    def give_titles(self, titles: dict[str, str]) -> None: ...
    def follow(self, id: int) -> Entry: ...
    def find_all(self, paths: Sequence[str]) -> list[Entry | None]: ...
    def read(self, id: int, limit: int) -> bytes: ...
    def read_all(self, ids: Sequence[int], limit: int) -> list[bytes | Exception]: ...

@final
class Deadline:
    def __new__(cls, seconds: float) -> Self: ...
    has_passed: bool
    is_cancelled: bool
    def extend(self, seconds: float) -> None: ...
    def cancel(self) -> None: ...

@final
class FullText:
    @staticmethod
    def open(zim: Zim, language: Language) -> FullText | None:
        """`None` if the archive has no index. Raises `UnknownFormat`."""
    length: float
    def usages(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """How many pages hold each, and how often it occurs in all."""
    def usages_as_spelled(self, words: Sequence[str]) -> list[tuple[int, int]]: ...
    def fit(self, words: Sequence[str]) -> Literal["as_in_libzim", "widened", "doubtful"]: ...
    def lacks_ngrams(self) -> bool: ...
    def hyphenations(self, word: str, limit: int) -> list[tuple[str, str]]: ...
    def best(
        self,
        words: Sequence[tuple[str, float]],
        bm25: tuple[float, float, float, float],
        limit: int,
        deadline: Deadline,
    ) -> list[tuple[str, float]]:
        """Takes each word with its weight, and `Postings.bm25`. Gives each path with its score."""
    def pages_with(self, words: Sequence[str], limit: int, deadline: Deadline) -> tuple[list[str], int]: ...

@final
class Preset:
    def __new__(cls, roles: Sequence[tuple[str, Sequence[str]]]) -> Self: ...

@final
class PageCache:
    def __new__(cls, max_bytes: int) -> Self: ...
    def stats(self) -> tuple[int, int, int, int]:
        """Pages, bytes, hits and misses."""

@final
class Reader:
    def __new__(
        cls,
        zim: Zim,
        language: Language,
        preset: Preset,
        sources: Sequence[object],
        cache: PageCache,
        convert: Callable[[str, bytes], list[tuple[str, str, str]]],
    ) -> Self: ...
    def page(self, id: int) -> Page: ...
    def pages(self, ids: Sequence[int], analyse: bool, deadline: Deadline) -> list[Page | Exception]: ...
    def destination(self, page: Page) -> tuple[Page, Entry, str]: ...

@final
class Names:
    def __new__(cls, zim: Zim, language: Language) -> Self: ...
    def set_titles(self, index: TitleIndex | None) -> None: ...
    def at_path(self, path: str) -> list[Found]: ...
    def near_path(self, path: str) -> list[Found]: ...
    def titled(self, name: str) -> list[Found]: ...
    def is_title(self, name: str) -> bool: ...
    def loosely_titled(self, name: str) -> list[Found]: ...
    def nearly_titled(self, name: str) -> list[Found]: ...
    def suggestions(self, start: str, limit: int) -> list[Found]: ...
    def mentions(self, sentence: str) -> list[tuple[str, Found]]: ...

@final
class Section:
    index: int
    id: str
    title: str
    level: int
    parent: int

@final
class Anchor:
    """A section or a definition, as a place to cite."""

    id: str
    title: str
    fragment: str
    """The nearest place that a browser can open."""
    is_definition: bool

@final
class Marker:
    def __new__(cls, query: str, language: Language) -> Self: ...
    def pieces(self, text: str) -> list[tuple[str, bool]]: ...

@final
class Inline:
    text: str
    path: str | None
    fragment: str
    url: str | None
    is_image: bool

@final
class LaidOut:
    kind: str
    id: str
    level: int
    prefix: str
    cells: list[list[Inline]]

@final
class Page:
    id: int
    path: str
    title: str
    name: str
    """Its title without the name of its site."""
    is_navigation: bool
    """Whether it is an index or a table of contents."""
    is_redirect: bool
    is_disambiguation: bool
    is_shell: bool
    route: str | None
    book: str | None
    is_question_page: bool
    def metadata(self) -> list[tuple[str, str]]: ...
    def sections(self) -> list[Section]: ...
    def markdown(
        self, section: int | None = None, *, subsections: bool = True, links: bool = False
    ) -> tuple[str, list[tuple[int, int, str]]]:
        """With the start, the end and the header of each table's rows."""
    def definition(
        self, id: str, *, links: bool = False
    ) -> tuple[Anchor, tuple[str, list[tuple[int, int, str]]]] | None: ...
    def layout(self) -> list[LaidOut]: ...
    def lead(self, most_blocks: int | None) -> str: ...
    def infobox(self) -> list[tuple[str, str]]:
        """Each row's label and value."""
    def links(self, kind: str) -> list[tuple[str, str, str | None]]:
        """Each link's href, its text, and its path if it stays in the archive."""
    def link_totals(self) -> list[tuple[str, int]]: ...
    def choices(self) -> list[tuple[str, str]]: ...
    lead_chunk: int | None
    def text_to_embed(self, chunk: int) -> str: ...
    def has_words(self, words: list[str]) -> bool: ...
    def has_as_typed(self, text: str) -> bool: ...
    def completions(self, prefix: str) -> list[str]: ...

@final
class Question:
    def __new__(cls, message: str, language: Language) -> Self: ...
    text: str
    """Without the frames of any stack trace."""
    words: list[tuple[str, list[float]]]
    """Each with its cues, in the order of `word_cue_names`."""
    stop_words: list[str]
    symbols: list[str]
    compared: list[str]
    asks_for_a_fact: bool
    """A date, a number or a name."""
    lacks_subject: bool
    def symbols_missing_from(self, text: str) -> list[str]: ...

@final
class Model:
    def __new__(cls, features: Sequence[str], stored: _StoredModel) -> Self: ...
    def score(self, values: Sequence[float]) -> float: ...

@final
class Rankers:
    def __new__(cls, first_pass: _StoredModel, ranker: _StoredModel) -> Self: ...
    def contributions(self, span: Span) -> list[tuple[str, float]]:
        """What each feature adds to its score."""

@final
class Held:
    """Where a span has the scorer's words, with one bit for each."""

    own: int
    term: int
    headings: int
    title: int
    site: int
    page: int
    often: int
    with_context: int

@final
class Span:
    contender: int
    score: float
    own_score: float
    """What the ranker gave it, whatever is shown before it."""
    is_stated: bool
    is_proposed: bool
    chunk: int | None
    """Where the chunk that holds its middle starts."""
    values: list[float]
    """In the order of `feature_names`."""
    held: Held
    anchor: Anchor
    text: str

@final
class Scorer:
    def __new__(cls, question: Question, words: Sequence[tuple[str, float, float]], rankers: Rankers) -> Self: ...
    def best_spans(self, contenders: Sequence[_Contender], penalties: tuple[float, float], limit: int) -> list[Span]:
        """The penalties are for a page's further spans, and for a span's excess length."""
    def reordered(self, spans: Sequence[tuple[Span, float]], same_page: float) -> list[Span]: ...
    def pool(self, contenders: Sequence[_Contender]) -> list[Span]: ...
    def best_span(self, page: Page) -> Span | None: ...

def excerpts(spans: Sequence[tuple[Span, int | None]], joinable: int) -> list[tuple[int, Anchor, str]]:
    """A span comes with the room for its whole unit, if it is to have that. Each text has its best span's place."""

def feature_names() -> tuple[list[str], int]:
    """With how many of them the first pass has."""

def word_cue_names() -> list[str]: ...

@final
class Filter:
    def __new__(cls, query: str, literal: Sequence[str] = ...) -> Self: ...
    exclusions: list[str]
    doubtful: list[str]
    has_operators: bool
    clauses: list[list[tuple[str, str]]]
    """Each alternative has its kind first: "text", "prefix" or "score"."""
    def accepts(self, page: Page) -> bool: ...

@final
class Progress:
    def set(self, done: int, total: int) -> None: ...
    def __new__(cls) -> Self: ...
    done: int
    total: int
    is_cancelled: bool
    def cancel(self) -> None: ...

@final
class TitleIndex:
    def __new__(cls, path: Path, zim: Zim) -> Self: ...
    @staticmethod
    def build(zim: Zim, language: Language, folder: Path, progress: Progress) -> TitleIndex: ...
    def save(self, path: Path) -> None: ...
    def verify(self) -> bool: ...

@final
class LinkGraph:
    def __new__(cls, path: Path, zim: Zim) -> Self: ...
    @staticmethod
    def build(reader: Reader, folder: Path, progress: Progress) -> tuple[LinkGraph, list[tuple[str, str]]]: ...
    def save(self, path: Path) -> None: ...
    def verify(self) -> bool: ...
    def degree(self, id: int) -> int: ...
    def inbound(self, id: int, offset: int, limit: int) -> list[int]: ...

@final
class PassageIndex:
    def __new__(cls, folder: Path, reader: Reader) -> Self: ...
    @staticmethod
    def build(reader: Reader, folder: Path, force: bool, progress: Progress) -> list[tuple[str, str]]: ...
    def verify(self) -> bool: ...
    def length(self) -> int: ...
    def usage(self, word: str) -> tuple[int, int]:
        """How many pages hold it, and how many passages."""
    def frequency(self, word: str) -> int: ...
    def pages_with(self, words: Sequence[str], limit: int) -> tuple[list[int], int]: ...
    def best(self, words: Sequence[str], whole_pages: bool, limit: int) -> list[tuple[int, float]]: ...

@final
class VectorIndex:
    """A vector is 384 little-endian floats. Each cosine comes with a page's id and where a chunk starts in it."""

    def __new__(cls, folder: Path, zim: Zim) -> Self: ...
    count: int
    is_complete: bool
    def verify(self) -> bool: ...
    def nearest(self, vector: bytes, count: int) -> list[tuple[tuple[int, int], float]]: ...
    def cosines(self, vector: bytes, pages: Sequence[int]) -> list[tuple[tuple[int, int], float]]: ...

@final
class VectorBuild:
    def __new__(cls, reader: Reader, folder: Path, force: bool, progress: Progress) -> Self: ...
    done: int
    expected: int
    skipped: list[tuple[str, str]]
    def next_texts(self, progress: Progress) -> list[str] | None: ...
    def add(self, vectors: bytes) -> None:
        """Those of the last texts, or of the first of them."""
