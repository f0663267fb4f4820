"""Lists pages by their words, by their title, or by its first letters."""

from msgspec.structs import replace

from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest
from openzim_fast.operations.paging import MOST_ITEMS
from openzim_fast.operations.sampling import name_archives_without_text
from openzim_fast.operations.spelling import respelled
from openzim_fast.query.plans import Search
from openzim_fast.resolve import titles
from openzim_fast.results import Hit, Listing, Match, listing_of
from openzim_fast.retrieve import searches


def by_words(
    search: Search, limit: int | None, offset: int, context: Context, per_archive: int | None = None
) -> Listing[Hit]:
    if not search.filter.has_operators:
        search = search._replace(wording=respelled(search.wording, context))
    found = searches.find(search, limit or context.settings.content.default_search_limit, offset, context, per_archive)
    if not found.total:
        name_archives_without_text(context)
    return found


def grouped(found: Listing[Hit], limit: int) -> dict[str, Listing[Hit]]:
    """Returns each hit to its archive, the best archive first."""
    groups = {}
    for name in dict.fromkeys([*(hit.archive for hit in found.items), *found.counts]):
        hits, total = [hit for hit in found.items if hit.archive == name], found.counts[name]
        next_offset = len(hits) if total > len(hits) else None
        groups[name] = replace(found, items=hits, limit=limit, total=total, next_offset=next_offset)
    return groups


def by_title(name: str, limit: int, offset: int, context: Context) -> Listing[Match]:
    return listing_of(titles.find_titles(name, context), offset, limit)


def by_start(start: str, limit: int, offset: int, context: Context) -> Listing[Match]:
    if limit + offset > MOST_ITEMS:
        raise InvalidRequest(f"Suggestions reach {MOST_ITEMS} deep at most. Give more letters.")
    # One more than is shown tells whether there is another page.
    found = listing_of(titles.suggest(start, offset + limit + 1, context), offset, limit)
    found.total_is_estimate = found.next_offset is not None
    return found
