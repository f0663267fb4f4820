"""Finds the page whose title is the whole of a search."""

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, _count: int, context: Context) -> Proposals:
    if query.search is None or query.search.filter.has_operators:
        return Proposals()
    try:
        titled = context.names(archive).titled(query.text)
    except _core.RedirectLoop:
        return Proposals()
    found = next((each for each in titled if _core.compare_marks(query.text, each.named.title) == "agree"), None)
    return Proposals({found.target.path: 1.0} if found and query.search.scope.admits(found.target) else {})


EXACT_TITLE = Retriever("exact_title", _retrieve)
