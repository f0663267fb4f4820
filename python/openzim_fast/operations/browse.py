"""What is in an archive: its namespaces, its entries, its main page?"""

from collections.abc import Iterator

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.snapshot import the_only
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest, NotFound, reading
from openzim_fast.notices import NoNamespace
from openzim_fast.operations import read
from openzim_fast.resolve.resolver import resolved
from openzim_fast.resolve.steps import EXACT, Meaning
from openzim_fast.results import Article, Hit, Listing, Metadata
from openzim_fast.text import shorten

_PREVIEW = 200
# One call skips at most this many assets before it hands back a cursor.
_MOST_SCANNED = 50_000
_SCANNED_AT_ONCE = 200
_PREVIEWED_AT_ONCE = 50
_NAMED = {"content": "C", "articles": "C", "metadata": "M", "images": "I", "layout": "-"}


def metadata(archive: Archive) -> Metadata:
    fulltext, old_fulltext, titles = archive.entries_at(
        ["X/fulltext/xapian", "Z//fulltextIndex/xapian", "X/title/xapian"]
    )
    return Metadata(
        archive=archive.name,
        values=archive.metadata,
        namespaces={letter: len(ids) for letter, ids in archive.namespaces.items()},
        uuid=archive.uuid,
        is_multipart=len(archive.parts) > 1,
        has_fulltext_index=bool(fulltext or old_fulltext),
        has_title_index=bool(titles),
        site=archive.site.type,
        mime_counts=archive.mime_counts,
    )


def main_page(context: Context, *, links: bool) -> Article:
    archive = the_only(context.archives)
    if archive.zim.main_entry is None:
        raise NotFound(f"{archive.name} has no main page. Browse or search it instead.")
    with reading(archive.name):
        entry = archive.zim.follow(archive.zim.main_entry)
    return read.article(
        read.open_entry(resolved(Meaning(archive, entry, entry, "direct", EXACT), entry.path)), links=links
    )


def _letter(namespace: str | None, archive: Archive) -> str:
    name = (namespace or archive.zim.content_namespace).strip()
    letter = _NAMED.get(name.lower(), name.upper())
    if len(letter) != 1:
        raise InvalidRequest(f'"{name[:50]}" is no namespace. {archive.name} has: {", ".join(archive.namespaces)}.')
    # Articles are in A or in C, by the archive's age.
    return archive.zim.content_namespace if letter in "AC" and letter not in archive.namespaces else letter


def _entries(archive: Archive, ids: range) -> Iterator[tuple[_core.Entry, _core.Entry]]:
    """Each with the entry that it leads to."""
    for start in ids[::_SCANNED_AT_ONCE]:
        with reading(archive.name):
            entries = archive.zim.entries(start, min(start + _SCANNED_AT_ONCE, ids.stop))
        for entry in entries:
            [target] = archive.entries_at([entry.path]) if entry.is_redirect else [entry]
            yield entry, target or entry


def _leads(archive: Archive, ids: list[int], context: Context) -> dict[int, str]:
    """A few pages at a time, as a thousand large ones would not fit in memory."""
    leads: dict[int, str] = {}
    for start in range(0, len(ids), _PREVIEWED_AT_ONCE):
        if leads and context.is_late():
            break
        some = ids[start : start + _PREVIEWED_AT_ONCE]
        pages = zip(some, context.pages(archive, some, analyse=False), strict=True)
        leads |= {id_: shorten(page.lead(1), _PREVIEW) for id_, page in pages if page}
    return leads


def browse(
    namespace: str | None, limit: int, offset: int, context: Context, *, assets: bool = False, previews: bool = False
) -> Listing[Hit]:
    """`offset` counts directory entries, skipped assets too, so that any page is one seek away."""
    archive = the_only(context.archives)
    letter = _letter(namespace, archive)
    if letter not in archive.namespaces:
        context.tell(NoNamespace(archive.name, letter, tuple(archive.namespaces)))
    ids = archive.namespaces.get(letter, range(0))
    lists_all = assets or letter != archive.zim.content_namespace
    found, position = [], min(offset, len(ids))
    for entry, target in _entries(archive, ids[offset : offset + _MOST_SCANNED]):
        position += 1
        if lists_all or target.is_document:
            found.append((entry, target))
        if len(found) == limit:
            break

    texts = [target.id for _, target in found if previews and target.mime_type.startswith("text/")]
    leads = _leads(archive, texts, context)
    is_whole = offset == 0 and position == len(ids)
    return Listing(
        items=[
            Hit(**archive.place(entry), mime_type=target.mime_type, snippet=leads.get(target.id, ""))
            for entry, target in found
        ],
        offset=offset,
        limit=limit,
        total=len(found) if is_whole else len(ids),
        # Without assets the count is an upper bound, except in the old scheme, which keeps them apart.
        total_is_estimate=not is_whole and not assets and letter == "C",
        next_offset=position if position < len(ids) else None,
        positions=[entry.id - ids.start for entry, _ in found],
    )
