"""What does an entry say: whole, in one section, or in brief?"""

from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import NotFound, reading
from openzim_fast.resolve.resolver import Resolved
from openzim_fast.results import Article, Binary, Choices, Heading, Hit, Match, Outline, Topic
from openzim_fast.text import shorten

BINARY_LIMIT = 25_000_000
_OPENING = 4000


class Opened(NamedTuple):
    archive: Archive
    page: _core.Page
    match: Match


def open_page(found: Resolved) -> Opened:
    """Follows meta refreshes, which is how Wikipedia archives keep redirects to a section."""
    archive, entry, match = found
    with reading(archive.name, entry.path):
        page = archive.core.page(entry.id)
        if page.is_redirect:
            page, target, section_id = archive.core.destination(page)
            # The wiki may have renamed the section since. The page is still the right one.
            section_id = match.section_id or section_id * any(s.id == section_id for s in page.sections())
            url = archive.url(target.path, section_id)
            match = replace(match, path=target.path, title=target.title, section_id=section_id, url=url, via=entry.path)
    return Opened(archive, page, match)


def headings(page: _core.Page, preview: int = 0) -> list[Heading]:
    sections = page.sections()
    return [
        Heading(
            id=section.id,
            title=section.title,
            level=section.level,
            parent_id=sections[section.parent - 1].id if section.parent else None,
            preview=shorten(page.markdown(section.index, subsections=False), preview) if preview else "",
        )
        for section in sections
    ]


def _section_index(page: _core.Page, name: str) -> int:
    """By id, by title, or by the start or a word of just one title. 0 is the lead."""
    sections, key = page.sections(), _core.fold(name)
    for found in (
        [s for s in sections if s.id == name][:1],
        [s for s in sections if s.id == unquote(name)][:1],
        [s for s in sections if key in (_core.fold(s.id), _core.fold(s.title))][:1],
    ):
        if found:
            return found[0].index
    if key in ("lead", "intro", "introduction", "title 0", _core.fold(page.title)):
        return 0
    found = [s for s in sections if _core.fold(s.title).startswith(key)]
    found = found or [s for s in sections if f" {key}" in f" {_core.fold(s.title)}"]
    if key and found and sum(s.level == min(s.level for s in found) for s in found) == 1:
        return min(found, key=lambda s: s.level).index
    ids = [s.id for s in found or sections]
    choice = "Choose from:" if ids else "It has none: read it whole."
    problem = "has several sections like" if found else "has no section"
    advice = f'The article {problem} "{name[:200]}". {choice}'
    raise NotFound(advice, "section_not_found", ids[:40], available_section_ids=ids[:200])


def read(opened: Opened, section: str | None = None, *, subsections: bool = True, links: bool = False) -> Article:
    archive, page, match = opened
    if not (section := (section or match.section_id).strip().removeprefix("#")):
        return Article(match=match, text=page.markdown(links=links))
    index = _section_index(page, section)
    heading = headings(page)[index - 1] if index else Heading(id="", title=page.title, level=1, parent_id=None)
    match = replace(match, section_id=heading.id, url=archive.url(page.path, heading.id))
    return Article(match=match, heading=heading, text=page.markdown(index, subsections=subsections, links=links))


def outline(opened: Opened, preview: int = 0) -> Outline:
    return Outline(match=opened.match, headings=headings(opened.page, preview), metadata=dict(opened.page.metadata()))


def topic(opened: Opened) -> Topic:
    archive, page, match = opened
    site = archive.site
    if match.section_id:
        lead = read(opened).text
    elif page.is_post or site.summary_style == "first_sections":
        # A question is nothing without its answers, nor a word without its senses.
        lead = page.markdown()
    else:
        lead = "\n\n".join(page.lead()[: site.max_paragraphs]).replace("\n\n- ", "\n- ") or page.markdown()[:_OPENING]
    # Rows without a label are captions and headings.
    facts = [fact for fact in page.facts() if ": " in fact and not fact.endswith("**")]
    return Topic(
        match=match, lead=lead, facts=facts[: archive.settings.content.infobox_kv_limit], headings=headings(page)
    )


def choices(opened: Opened) -> Choices | None:
    """What a disambiguation page offers that the archive has."""
    archive, page, match = opened
    offered = page.choices() if page.is_disambiguation or page.title.endswith("(disambiguation)") else []
    with reading(archive.name):
        entries = archive.zim.find_all([path for path, _ in offered])
    options = [
        Hit(**archive.place(entry), snippet=text) for entry, (_, text) in zip(entries, offered, strict=True) if entry
    ]
    return Choices(name=match.requested_path, options=options, notes=match.notes) if options else None


def binary(found: Resolved, limit: int = BINARY_LIMIT) -> Binary:
    with reading(found.archive.name, found.entry.path):
        return Binary(match=found.match, data=found.archive.zim.read(found.entry.id, min(limit, BINARY_LIMIT)))
