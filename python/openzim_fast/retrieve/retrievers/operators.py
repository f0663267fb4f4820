"""Which pages satisfy a search with operators? The index proposes, and each page's text decides."""

import itertools
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest
from openzim_fast.indexes.words import WordIndex
from openzim_fast.notices import OnlyBestChecked, PrefixesFromTitles

# These bound the work, and were set by judgement.
# A fixed number, so that every page of one search sees the same list.
_MOST_CHECKED = 400
_CHECKED_AT_ONCE = 16
_MOST_QUERIES = 32
_COMPLETIONS = 12

Clause = list[tuple[str, str]]
"""Alternatives, each with its kind: "text", "prefix" or "score"."""
Words = list[str]


class Matching(NamedTuple):
    paths: list[str]
    estimate: int | None
    """Of the total, unless these are all."""


def matching(filter_: _core.Filter, archive: Archive, wanted: int, context: Context) -> Matching:
    """At least `wanted` paths, if there are so many."""
    index = context.word_index(archive)
    by_query = [index.holders(words, _MOST_CHECKED + 1) for words in _queries(filter_, archive, index)]
    turns = itertools.zip_longest(*(holders.paths for holders in by_query))
    proposed = list(dict.fromkeys(path for turn in turns for path in turn if path))
    found: list[str] = []
    checked = 0
    while checked < min(len(proposed), _MOST_CHECKED) and len(found) < wanted:
        entries = archive.entries_at(proposed[checked : checked + _CHECKED_AT_ONCE])
        pages = context.pages(archive, [entry.id for entry in entries if entry], analyse=True)
        found += [page.path for page in pages if page and filter_.accepts(page)]
        checked += _CHECKED_AT_ONCE
        if context.is_late():
            break
    may_miss_words = not index.lists_words and not any(map(_is_plain, filter_.clauses))
    if may_miss_words:
        context.tell(PrefixesFromTitles(archive.name, context.indexes(archive).passages.command))
    if checked >= len(proposed):
        return Matching(found, len(found) if may_miss_words else None)
    if checked >= _MOST_CHECKED:
        context.tell(OnlyBestChecked(archive.name, _MOST_CHECKED))
    candidates = max(len(proposed), *(holders.total or 0 for holders in by_query))
    return Matching(found, len(found) * candidates // checked)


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
