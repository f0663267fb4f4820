"""What does an entry say: whole, in one section, or in brief?"""

from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import NotFound, reading
from openzim_fast.resolve.resolver import Resolved, resolve
from openzim_fast.results import Article, Binary, Choices, Heading, Hit, Match, Outline, TableRows, Topic
from openzim_fast.text import shorten

BINARY_LIMIT = 25_000_000
# What stands in for the lead of a page that has no prose.
_LONGEST_OPENING = 4000
_LEAD = 0
_DEFINITION_LEVEL = 6
# openzim-mcp calls the lead "title_0".
_NAMES_OF_THE_LEAD = ("lead", "intro", "introduction", "title 0")
_MOST_SECTIONS_NAMED = 40
_MOST_SECTIONS_LISTED = 200


class Opened(NamedTuple):
    archive: Archive
    page: _core.Page
    match: Match


def open_name(name: str, context: Context) -> Opened:
    return open_entry(resolve(name, context))


def open_entry(found: Resolved) -> Opened:
    """Follows meta refreshes, which is how Wikipedia archives keep redirects to a section."""
    archive, entry, match = found
    with reading(archive.name, entry.path):
        page = archive.reader.page(entry.id)
        if not page.is_redirect:
            return Opened(archive, page, match)
        page, target, fragment = archive.reader.destination(page)
    section_id = match.section_id
    # The wiki may have renamed the section since. The page is still the right one.
    if not section_id and (any(section.id == fragment for section in page.sections()) or page.definition(fragment)):
        section_id = fragment
    url = archive.url(target.path, section_id)
    match = replace(match, path=target.path, title=target.title, section_id=section_id, url=url, via=entry.path)
    return Opened(archive, page, match)


def _text(page: _core.Page, section: int | None = None, *, subsections: bool = True) -> str:
    text, _ = page.markdown(section, subsections=subsections)
    return text


def _headings(page: _core.Page, preview: int = 0) -> list[Heading]:
    sections = page.sections()
    return [
        Heading(
            id=section.id,
            title=section.title,
            level=section.level,
            parent_id=None if section.parent == _LEAD else sections[section.parent - 1].id,
            preview=shorten(_text(page, section.index, subsections=False), preview) if preview else "",
        )
        for section in sections
    ]


def _by_place(sections: list[_core.Section], key: str) -> _core.Section | None:
    """ "page-7" is a PDF's seventh page, and "answer-2" the second answer as they are shown."""
    kind, _, number = key.partition(" ")
    if kind == "page":
        return next((each for each in sections if each.id == f"page={number}"), None)
    if kind != "answer" or not sections or sections[0].id != "question":
        return None
    answers = [each for each in sections[1:] if each.level == sections[0].level]
    return next((each for place, each in enumerate(answers, 1) if str(place) == number), None)


def _section_index(page: _core.Page, name: str) -> int:
    """By id, by title, or by the start or a word of just one title."""
    sections, key = page.sections(), _core.fold(unquote(name))
    exact = (
        [each for each in sections if each.id == name]
        or [each for each in sections if each.id == unquote(name)]
        or [each for each in sections if key in (_core.fold(each.id), _core.fold(each.title))]
    )
    if exact:
        return exact[0].index
    if placed := _by_place(sections, key):
        return placed.index
    # A repeated title with its number, as "Examples_2".
    title, _, number = key.rpartition(" ")
    namesakes = [each for each in sections if _core.fold(each.title) == title]
    if number in map(str, range(2, len(namesakes) + 1)):
        return namesakes[int(number) - 1].index
    if key in (*_NAMES_OF_THE_LEAD, _core.fold(page.title)):
        return _LEAD
    alike = [each for each in sections if _core.fold(each.title).startswith(key)]
    alike = alike or [each for each in sections if f" {key}" in f" {_core.fold(each.title)}"]
    top_level = min((each.level for each in alike), default=0)
    highest = [each for each in alike if each.level == top_level]
    if key and len(highest) == 1:
        return highest[0].index
    ids = [each.id for each in alike or sections]
    problem = "has several sections like" if alike else "has no section"
    choice = "Choose from:" if ids else "It has none: read it whole."
    advice = f'The article {problem} "{name[:200]}". {choice}'
    raise NotFound(
        advice, "section_not_found", ids[:_MOST_SECTIONS_NAMED], available_section_ids=ids[:_MOST_SECTIONS_LISTED]
    )


def _definition(opened: Opened, name: str, *, links: bool) -> Article | None:
    """A section of that title comes first, as only sections are listed in outlines."""
    archive, page, match = opened
    found = page.definition(name, links=links) or page.definition(unquote(name), links=links)
    if found is None or any(name in (each.id, each.title) for each in page.sections()):
        return None
    anchor, (text, tables) = found
    return Article(
        match=replace(match, section_id=anchor.id, url=archive.url(page.path, anchor.fragment)),
        heading=Heading(id=anchor.id, title=anchor.title, level=_DEFINITION_LEVEL, parent_id=None),
        text=text,
        tables=[TableRows(*table) for table in tables],
    )


def article(opened: Opened, section: str | None = None, *, subsections: bool = True, links: bool = False) -> Article:
    archive, page, match = opened
    index, heading = None, None
    if section := (section or match.section_id).strip().removeprefix("#"):
        if defined := _definition(opened, section, links=links):
            return defined
        index = _section_index(page, section)
        heading = (
            Heading(id="", title=page.title, level=1, parent_id=None) if index == _LEAD else _headings(page)[index - 1]
        )
        match = replace(match, section_id=heading.id, url=archive.url_in(page, heading.id))
    text, tables = page.markdown(index, subsections=subsections, links=links)
    return Article(match=match, heading=heading, text=text, tables=[TableRows(*table) for table in tables])


def outline(opened: Opened, preview: int = 0) -> Outline:
    found = Outline(match=opened.match, headings=_headings(opened.page, preview), metadata=dict(opened.page.metadata()))
    if preview:
        text = _text(opened.page)
        found.word_count, found.character_count = len(text.split()), len(text)
    return found


def summary(opened: Opened, context: Context) -> Topic | Choices:
    """The lead, the infobox and the outline, or what a disambiguation page offers."""
    if options := _options(opened):
        return Choices(name=opened.match.requested_path, match=opened.match, options=options)
    facts = [f"- {label}: {value}" for label, value in opened.page.infobox() if value]
    limit = context.settings.content.infobox_kv_limit
    return Topic(match=opened.match, lead=_lead(opened), facts=facts[:limit], headings=_headings(opened.page))


def _lead(opened: Opened) -> str:
    page, site = opened.page, opened.archive.site
    if opened.match.section_id:
        return article(opened).text
    # A question is nothing without its answers, nor a word without its senses.
    if page.is_question_page or site.summary_style == "first_sections":
        return _text(page)
    return page.lead(site.max_paragraphs) or _text(page)[:_LONGEST_OPENING]


def _options(opened: Opened) -> list[Hit]:
    """What a disambiguation page offers that the archive has."""
    archive, page, _ = opened
    if not page.is_disambiguation:
        return []
    offered = page.choices()
    entries = archive.entries_at([path for path, _ in offered])
    return [
        Hit(**archive.place(entry), snippet=text) for entry, (_, text) in zip(entries, offered, strict=True) if entry
    ]


def binary(found: Resolved, limit: int = BINARY_LIMIT) -> Binary:
    with reading(found.archive.name, found.entry.path):
        return Binary(match=found.match, data=found.archive.zim.read(found.entry.id, min(limit, BINARY_LIMIT)))
