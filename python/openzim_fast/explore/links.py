"""What does a page link to, and what links to it?"""

from collections import Counter

from openzim_fast import _core
from openzim_fast.archives.pages import usable_pages
from openzim_fast.errors import ZimError, reading
from openzim_fast.explore.articles import Opened
from openzim_fast.indexes.derived import State
from openzim_fast.results import Link, Listing, Neighbour, page_of

# A small archive's graph takes seconds, and a caller who asks for it would rather wait than retry.
_PATIENCE = 10


def outbound(opened: Opened, kind: str, limit: int, offset: int) -> Listing[Link]:
    rows = page_of(opened.page.links(kind), offset, limit, opened.match)
    with reading(opened.archive.name):
        targets = opened.archive.zim.find_all([path or "" for _, _, path in rows.items])
    links = [
        Link(url=url, text=text, kind=kind, path=path, title=target.title if target else "")
        for (url, text, path), target in zip(rows.items, targets, strict=True)
    ]
    return Listing(
        items=links,
        offset=offset,
        limit=limit,
        total=rows.total,
        next_offset=rows.next_offset,
        subject=opened.match,
        counts=dict(opened.page.link_totals()),
    )


def _targets(opened: Opened) -> list[tuple[_core.Entry, str]]:
    """Each internal link that leads to an entry, with its text."""
    links = opened.page.links("internal")
    paths = list(dict.fromkeys(path or "" for _, _, path in links))
    with reading(opened.archive.name):
        entries = dict(zip(paths, opened.archive.zim.find_all(paths), strict=True))
    return [(entry, text) for _, text, path in links if (entry := entries[path or ""])]


def related(opened: Opened, limit: int, offset: int) -> Listing[Neighbour]:
    """The articles that a page links to, the most often linked first."""
    archive, targets = (
        opened.archive,
        [each for each in _targets(opened) if each[0].is_document and each[0].id != opened.page.id],
    )
    first = {entry.id: (entry, text) for entry, text in reversed(targets)}
    counted = ((*first[id_], count) for id_, count in Counter(entry.id for entry, _ in targets).most_common())
    found = [Neighbour(**archive.place(entry), link_text=text, count=count) for entry, text, count in counted]
    return page_of(found, offset, limit, opened.match)


def inbound(opened: Opened, limit: int, offset: int) -> Listing[Neighbour]:
    """The pages that link here, the most linked-to first."""
    archive, page, match = opened
    derived = archive.link_graph
    graph = derived.get(max(_PATIENCE, archive.settings.index.wait_seconds))
    if graph is None:
        state = derived.state()
        advice = " Try again shortly." if state is State.BUILDING else ""
        raise ZimError(f"The {derived.label} is {derived.describe(state)}.{advice}", "inbound_sidecar_unavailable")
    notes: list[str] = []
    found = []
    with reading(archive.name):
        total, ids = graph.degree(page.id), graph.inbound(page.id, offset, limit)
        for id_, source in zip(ids, usable_pages(archive, ids, notes, analyse=False), strict=True):
            entry, text = archive.zim.follow(id_), _anchor_text(source, opened) if source else ""
            found.append(Neighbour(**archive.place(entry), link_text=text, count=graph.degree(id_)))
    next_offset = offset + limit if offset + limit < total else None
    return Listing(
        items=found, offset=offset, limit=limit, total=total, next_offset=next_offset, subject=match, notes=notes
    )


def _anchor_text(source: _core.Page, target: Opened) -> str:
    direct = (text for _, text, path in source.links("internal") if path == target.page.path)
    if text := next(direct, None):
        return text
    # Following every link through its redirects costs more, so it comes second.
    return next((text for entry, text in _targets(target._replace(page=source)) if entry.id == target.page.id), "")
