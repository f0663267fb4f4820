"""Which pages satisfy a search with operators? The index proposes, and each page's text decides."""

import itertools

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest
from openzim_fast.indexes.words import Holders, WordIndex
from openzim_fast.notices import PrefixesFromTitles
from openzim_fast.retrieve.retrievers.checking import MOST_CHECKED, Matching, checked

# These bound the work, and were set by judgement.
_MOST_QUERIES = 32
_COMPLETIONS = 12

Clause = list[tuple[str, str]]
"""Alternatives, each with its kind: "text", "prefix" or "score"."""
Words = list[str]


def matching(filter_: _core.Filter, archive: Archive, wanted: int, context: Context) -> Matching:
    """At least `wanted` paths, if there are so many."""
    index = context.word_index(archive)
    by_query = [index.holders(words, MOST_CHECKED + 1) for words in _queries(filter_, archive, index)]
    turns = itertools.zip_longest(*(holders.paths for holders in by_query))
    proposed = list(dict.fromkeys(path for turn in turns for path in turn if path))
    total = max((holders.total or 0 for holders in by_query), default=0)
    found = checked(Holders(proposed, total), filter_.accepts, archive, wanted, context)
    if index.lists_words or any(map(_is_plain, filter_.clauses)):
        return found
    context.tell(PrefixesFromTitles(archive.name, context.indexes(archive).passages.command))
    return Matching(found.paths, found.estimate or len(found.paths))


def _is_plain(clause: Clause) -> bool:
    return all(kind == "text" for kind, _ in clause)


def _queries(filter_: _core.Filter, archive: Archive, index: WordIndex) -> list[Words]:
    """AND queries that between them find every page that the filter could accept."""
    choices = sorted(
        (_alternatives(clause, archive, index) for clause in _searchable(filter_, archive, index)), key=len
    )
    if not choices:
        raise InvalidRequest("The search has only exclusions or a score. Add a word to look for.")
    # Leaving a clause out only widens the net.
    kept, count = choices[:1], len(choices[0])
    for alternatives in choices[1:]:
        count *= len(alternatives)
        if count > _MOST_QUERIES:
            break
        kept.append(alternatives)
    return [[word for words in chosen for word in words] for chosen in itertools.product(*kept)]


def _searchable(filter_: _core.Filter, archive: Archive, index: WordIndex) -> list[Clause]:
    clauses = [clause for clause in filter_.clauses if all(kind != "score" for kind, _ in clause)]
    # A lone stop word is not required of a page.
    required = [clause for clause in clauses if len(clause) > 1 or not archive.language.is_stop_word(clause[0][1])]
    clauses = required or clauses
    # Where an index cannot list its words, other words are a surer way to the pages than a prefix is.
    plain = list(filter(_is_plain, clauses))
    return plain if plain and not index.lists_words else clauses


def _alternatives(clause: Clause, archive: Archive, index: WordIndex) -> list[Words]:
    phrases = [archive.language.content_words(text) for kind, text in clause if kind == "text"]
    completed = [[word] for kind, text in clause if kind == "prefix" for word in index.complete(text, _COMPLETIONS)]
    return phrases + completed
