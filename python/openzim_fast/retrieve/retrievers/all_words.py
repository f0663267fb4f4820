"""Finds the pages that pass a search's filter and scope, in their index's order."""

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.query.plans import Scope, Search
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever
from openzim_fast.retrieve.retrievers import operators
from openzim_fast.retrieve.retrievers.checking import MOST_CHECKED, Matching, checked

DEEPEST = 10_000
# While too few hits are in scope, the search goes this many times deeper.
_DEEPENING = 8


def _retrieve(query: Query, archive: Archive, count: int, context: Context) -> Proposals:
    if (search := query.search) is None:
        return Proposals()
    depth = count
    while True:
        paths, estimate = _matching(query, search, archive, depth, context)
        admitted = in_scope(paths, archive, search.scope)
        if len(admitted) >= count or len(paths) < depth or depth >= DEEPEST or context.is_late():
            break
        depth = min(DEEPEST, _DEEPENING * depth)
    if estimate is not None:
        estimate = estimate * len(admitted) // max(len(paths), 1)
    # libzim gives no scores, so ranks stand in for them.
    return Proposals({path: 1 / rank for rank, path in enumerate(dict.fromkeys(admitted), 1)}, estimate)


def _matching(query: Query, search: Search, archive: Archive, depth: int, context: Context) -> Matching:
    if search.filter.has_operators:
        return operators.matching(search.filter, archive, depth, context)
    index, words = context.word_index(archive), query.terms.words
    if not words or query.terms.is_any_absent(archive):
        return Matching([], None)
    if index.is_doubtful(words):
        proposed = index.holders(words, MOST_CHECKED + 1)
        return checked(proposed, lambda page: page.has_words(words), archive, depth, context)
    paths, total = index.hits(words, depth)
    return Matching(paths, None if total == len(paths) else total or index.estimate(words))


def in_scope(paths: list[str], archive: Archive, scope: Scope) -> list[str]:
    if scope == Scope():
        return paths
    return [path for path, entry in zip(paths, archive.entries_at(paths), strict=True) if entry and scope.admits(entry)]


ALL_WORDS = Retriever("all_words", _retrieve)
