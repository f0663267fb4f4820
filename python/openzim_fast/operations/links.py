"""What does a page link to, and what links to it?"""

from collections import Counter

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest, ZimError, reading
from openzim_fast.operations.read import Opened
from openzim_fast.results import Link, Listing, Neighbour, listing_of
from openzim_fast.states import IndexState

# In seconds. A small archive's graph takes a few, and a caller who asks for it would rather wait than retry.
_PATIENCE = 10


def outbound(opened: Opened, kind: str, limit: int, offset: int) -> Listing[Link]:
    if kind not in ("internal", "external", "media"):
        raise InvalidRequest(f'"{kind}" is no kind of link. Use internal, external or media.')
    rows = listing_of(opened.page.links(kind), offset, limit)
    targets = opened.archive.entries_at([path or "" for _, _, path in rows.items])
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


def _targets(archive: Archive, page: _core.Page) -> list[tuple[_core.Entry, str]]:
    """Each internal link that leads to an entry, with its text."""
    links = [(path, text) for _, text, path in page.links("internal") if path]
    paths = list(dict.fromkeys(path for path, _ in links))
    entries = dict(zip(paths, archive.entries_at(paths), strict=True))
    return [(entry, text) for path, text in links if (entry := entries[path])]


def related(opened: Opened, limit: int, offset: int) -> Listing[Neighbour]:
    """The articles that a page links to, the most often linked first."""
    archive, page, match = opened
    counts: Counter[int] = Counter()
    first_links: dict[int, tuple[_core.Entry, str]] = {}
    for entry, text in _targets(archive, page):
        if entry.is_document and entry.id != page.id:
            counts[entry.id] += 1
            first_links.setdefault(entry.id, (entry, text))
    found = []
    for id_, count in counts.most_common():
        entry, text = first_links[id_]
        found.append(Neighbour(**archive.place(entry), link_text=text, count=count))
    return listing_of(found, offset, limit, match)


def inbound(opened: Opened, limit: int, offset: int, context: Context) -> Listing[Neighbour]:
    """The pages that link here, the most linked-to first."""
    archive, page, match = opened
    derived = context.indexes(archive).links
    if (graph := context.wait_for(derived, max(_PATIENCE, context.settings.index.wait_seconds))) is None:
        status = derived.status()
        advice = " Try again shortly." if status.state is IndexState.BUILDING else ""
        raise ZimError(f"The {derived.label} is {status}.{advice}", "inbound_sidecar_unavailable")
    found = []
    with reading(archive.name):
        total, ids = graph.degree(page.id), graph.inbound(page.id, offset, limit)
        for id_, source in zip(ids, context.pages(archive, ids, analyse=False), strict=True):
            text = _anchor_text(archive, source, page) if source else ""
            found.append(Neighbour(**archive.place(archive.zim.follow(id_)), link_text=text, count=graph.degree(id_)))
    next_offset = offset + limit if offset + limit < total else None
    return Listing(items=found, offset=offset, limit=limit, total=total, next_offset=next_offset, subject=match)


def _anchor_text(archive: Archive, source: _core.Page, target: _core.Page) -> str:
    direct = (text for _, text, path in source.links("internal") if path == target.path)
    if text := next(direct, None):
        return text
    # Following every link through its redirects costs more, so it comes second.
    return next((text for entry, text in _targets(archive, source) if entry.id == target.id), "")
