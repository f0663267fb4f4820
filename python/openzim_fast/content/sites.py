"""What kind of site is in an archive, and how do its pages read?"""

import tomllib
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from openzim_fast import _core
from openzim_fast.errors import ConfigError
from openzim_fast.file_names import stem_of, undated
from openzim_fast.settings import read_user_file

SummaryStyle = Literal["first_section", "first_sections", "q_and_a"]
Selectors = list[tuple[str, list[str]]]
"""Each role with its selectors."""

# In order of precedence, for an element that several selectors match.
_ROLES = (
    *("disambiguation", "translation", "keep", "formula", "skip", "content", "infobox"),
    *("post", "post_anchor", "score", "accepted", "tags", "sources", "aside"),
    *("spoken", "note", "margin", "tab", "panel", "tick", "cross", "steps", "step_lines", "warning"),
)


class TextSource(Struct, forbid_unknown_fields=True):
    """Where some of a page's text is, other than in its own HTML. docs/sites.md explains the keys."""

    format: Literal["html", "text", "markdown", "subtitles", "frame", "catalogue"]
    page: str = "*"
    file: str | None = None
    key: str | None = None
    hidden_sections: list[str] = []

    def __post_init__(self) -> None:
        if self.file is None and (self.key or self.format not in ("subtitles", "frame")):
            raise ValueError(f'text in the format "{self.format}" needs a file')
        if self.page.count("*") > 1:
            raise ValueError(f'"{self.page}" may have only one *')


class _Rules(Struct, forbid_unknown_fields=True):
    type: str | None = None
    signs: list[str] = []
    authority: int | None = None
    is_forum: bool | None = None
    is_wiki: bool | None = None
    is_indexed: bool | None = None
    host: str | None = None
    text: list[TextSource] | None = None
    lesser_pages: list[str] | None = None
    snippet_length: Annotated[int, Meta(ge=1)] | None = None
    max_paragraphs: Annotated[int, Meta(ge=1)] | None = None
    summary_style: SummaryStyle | None = None
    disambiguation: list[str] = []
    keep: list[str] = []
    formula: list[str] = []
    skip: list[str] = []
    content: list[str] = []
    infobox: list[str] = []
    post: list[str] = []
    score: list[str] = []
    accepted: list[str] = []
    tags: list[str] = []
    sources: list[str] = []
    aside: list[str] = []
    spoken: list[str] = []
    note: list[str] = []
    margin: list[str] = []
    tab: list[str] = []
    panel: list[str] = []
    tick: list[str] = []
    cross: list[str] = []
    translation: list[str] = []
    steps: list[str] = []
    step_lines: list[str] = []
    warning: list[str] = []
    post_anchor: list[str] = []


class _MediaWiki(Struct):
    within: list[str]
    skip: list[str]

    def rules(self, *, is_wiki: bool) -> _Rules:
        if is_wiki:
            return _Rules(skip=self.skip)
        return _Rules(skip=[f"{outer} {inner}" for outer in self.within for inner in self.skip])


class _BundledFile(Struct):
    preset: dict[str, _Rules]
    mediawiki: _MediaWiki


class _OverrideFile(Struct, forbid_unknown_fields=True):
    preset: dict[str, _Rules] = {}
    archive: dict[str, _Rules] = {}


class Site(NamedTuple):
    type: str
    selectors: Selectors
    snippet_length: int | None
    max_paragraphs: int | None
    summary_style: SummaryStyle
    authority: int
    """Where several archives have a title, the highest answers."""
    is_forum: bool
    is_wiki: bool
    host: str | None
    """Of the site on the web, with "{language}" for the archive's."""

    text: list[TextSource]
    is_indexed: bool
    """Whether its scraper puts all of that text into the archive's own index."""
    lesser_pages: list[str]

    def standing(self, path: str) -> int:
        """Of pages with one title, the lowest is meant: a book, and not its cover."""
        return next((place for place, pattern in enumerate(self.lesser_pages, 1) if fnmatchcase(path, pattern)), 0)

    def may_explain(self, page: _core.Page) -> bool:
        """A forum's user profiles and lists have titles and words too, but hold no answers."""
        return page.is_question_page or not self.is_forum

    def may_answer(self, page: _core.Page) -> bool:
        """Nor does an index or a table of contents. On a wiki, a list of links is an article."""
        return self.may_explain(page) and (self.is_wiki or not page.is_navigation)


def _selectors(layers: list[_Rules], language: str = "en") -> Selectors:
    """`layers` go from the most specific to the least."""
    return [
        (role, [selector.replace("{language}", language) for layer in layers for selector in getattr(layer, role)])
        for role in _ROLES
    ]


class Presets:
    def __init__(self, override_path: str | None = None) -> None:
        bundled = Path(__file__).with_name("presets.toml").read_text(encoding="utf-8")
        self._bundled = msgspec.convert(tomllib.loads(bundled), _BundledFile)
        self._override_path = override_path
        try:
            own = msgspec.convert(tomllib.loads(read_user_file(override_path, "presets") or ""), _OverrideFile)
            self._types = {name.casefold(): rules for name, rules in own.preset.items()}
            self._archives = {stem_of(name.strip()).casefold(): rules for name, rules in own.archive.items()}
            _core.Preset(_selectors([*self._types.values(), *self._archives.values()]))
            self._check_types()
        except (ValueError, msgspec.ValidationError) as error:
            raise ConfigError(f"The presets file {override_path} is not valid: {error}. Correct it.") from error

    def _check_types(self) -> None:
        """A type of the operator's own must be defined, and must have signs or be given to an archive."""
        given = {rules.type.casefold() for rules in self._archives.values() if rules.type}
        given |= {name for name, rules in self._types.items() if rules.signs}
        if unknown := (given ^ set(self._types)) - set(self._bundled.preset):
            raise ValueError(f'"{min(unknown)}" is not one of the types {", ".join(self._bundled.preset)}')

    @property
    def names_archives(self) -> bool:
        return bool(self._archives)

    def unused(self, archives: Iterable[tuple[str, Mapping[str, str]]]) -> list[str]:
        """A warning for each `[archive.NAME]` table that fits none of `archives`, given by stem and metadata."""
        used = {name for stem, metadata in archives for name in _names(stem, metadata)}
        return [
            f"[archive.{name}] in {self._override_path} matches no archive. Name it after a file, or remove it."
            for name in self._archives
            if name not in used
        ]

    def site(self, stem: str, metadata: Mapping[str, str]) -> Site:
        layers = [self._archives[name] for name in _names(stem, metadata) if name in self._archives]
        site_type = (_first(layers, "type") or self._detect(stem, metadata)).casefold()
        for name in dict.fromkeys((site_type, "generic")):
            layers += [presets[name] for presets in (self._types, self._bundled.preset) if name in presets]
        is_wiki = bool(_first(layers, "is_wiki"))
        layers.append(self._bundled.mediawiki.rules(is_wiki=is_wiki))
        return Site(
            site_type,
            _selectors(layers, _core.Language(metadata.get("Language", "")).code),
            snippet_length=_first(layers, "snippet_length"),
            max_paragraphs=_first(layers, "max_paragraphs"),
            summary_style=_first(layers, "summary_style") or "first_section",
            authority=_first(layers, "authority") or 0,
            is_forum=bool(_first(layers, "is_forum")),
            is_wiki=is_wiki,
            host=_first(layers, "host"),
            text=_first(layers, "text") or [],
            is_indexed=_first(layers, "is_indexed") is not False,
            lesser_pages=_first(layers, "lesser_pages") or [],
        )

    def _detect(self, stem: str, metadata: Mapping[str, str]) -> str:
        # The scraper decides first: a crawl of a site about Wikipedia is still a crawl.
        for text in (*(metadata.get(key, "") for key in ("Scraper", "Name", "Tags", "Creator")), stem):
            for site_type, rules in (*self._types.items(), *self._bundled.preset.items()):
                if any(sign.casefold() in text.casefold() for sign in rules.signs):
                    return site_type
        return "generic"


def _first(layers: list[_Rules], key: str) -> Any:
    """The value of the most specific layer that sets it."""
    return next((value for layer in layers if (value := getattr(layer, key)) is not None), None)


def _names(stem: str, metadata: Mapping[str, str]) -> list[str]:
    """What an override file may call an archive, the most specific first."""
    return list(dict.fromkeys(name.casefold() for name in (stem, undated(stem), metadata.get("Name", "")) if name))
