"""Which pages satisfy a search with operators? The index proposes, and each page's text decides."""

import itertools
from collections.abc import Sequence

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.pages import usable_pages
from openzim_fast.errors import InvalidRequest, reading
from openzim_fast.retrieve.sources import Source, source_of

# A fixed number, and not a deadline, so that every page of one search sees the same list.
MOST_CHECKED = 400
_MOST_QUERIES = 32
_COMPLETIONS = 12
_BATCH = 16
# How many operators are looked for as text, and in how many of the best pages that have their words.
_MOST_DOUBTFUL = 8
_PROBED = 48


def read_filter(query: str, archives: Sequence[Archive]) -> _core.Filter:
    """What looks like an operator is text where an archive has it as typed, as the "-rf" of "rm -rf"."""
    filter_ = _core.Filter(query)
    # An operator's own words are looked for with it, and an alternative's may be missing.
    beside = " ".join(text for clause in filter_.clauses if len(clause) == 1 for kind, text in clause if kind == "text")
    doubtful = filter_.doubtful[:_MOST_DOUBTFUL]
    literal = [text for text in doubtful if any(_has_as_typed(archive, text, beside) for archive in archives)]
    return _core.Filter(query, literal) if literal else filter_


def _has_as_typed(archive: Archive, text: str, beside: str) -> bool:
    words = archive.language.content_words(f"{beside} {text.lower()}")
    with reading(archive.name):
        paths, _ = source_of(archive).pages_with(words, _PROBED) if words else ([], 0)
        ids = [entry.id for entry in archive.zim.find_all(paths) if entry]
    batches = (usable_pages(archive, ids[at : at + _BATCH], [], analyse=False) for at in range(0, len(ids), _BATCH))
    return any(page and page.has_as_typed(text) for batch in batches for page in batch)


def _queries(filter_: _core.Filter, archive: Archive, source: Source) -> list[list[str]]:
    """AND queries that between them find every page that the filter could accept."""
    clauses = [clause for clause in filter_.clauses if all(kind != "score" for kind, _ in clause)]
    # A lone stop word is not required of a page.
    clauses = [
        each for each in clauses if not (len(each) == 1 and archive.language.is_stop_word(each[0][1]))
    ] or clauses
    # An archive's own index cannot list its words, so other words are the surer way to such pages.
    exact = [clause for clause in clauses if all(kind == "text" for kind, _ in clause)]
    options = []
    for clause in exact if exact and not source.lists_words else clauses:
        phrases = [archive.language.content_words(text) for kind, text in clause if kind == "text"]
        completed = [source.complete(text, _COMPLETIONS) for kind, text in clause if kind == "prefix"]
        options.append(phrases + [[word] for words in completed for word in words])
    if not options:
        raise InvalidRequest("The search has only exclusions or a score. Add a word to look for.")
    options.sort(key=len)
    # Leaving a clause out only widens the net.
    counts = itertools.accumulate(map(len, options), lambda a, b: a * b)
    kept = options[: max(1, sum(count <= _MOST_QUERIES for count in counts))]
    return [[word for words in chosen for word in words] for chosen in itertools.product(*kept)]


def matching(
    filter_: _core.Filter, archive: Archive, source: Source, wanted: int, notes: list[str]
) -> tuple[list[str], int | None]:
    """At least `wanted` paths if there are so many, and an estimate of the total unless these are all."""
    lists = [source.pages_with(words, MOST_CHECKED + 1)[0] for words in _queries(filter_, archive, source)]
    proposed = list(dict.fromkeys(path for row in itertools.zip_longest(*lists) for path in row if path))
    found: list[str] = []
    checked = 0
    while checked < min(len(proposed), MOST_CHECKED) and len(found) < wanted:
        entries = archive.zim.find_all(proposed[checked : checked + _BATCH])
        pages = usable_pages(archive, [entry.id for entry in entries if entry], notes, analyse=True)
        found += [page.path for page in pages if page and filter_.accepts(page)]
        checked += _BATCH
    is_partial = not source.lists_words and all(any(kind != "text" for kind, _ in each) for each in filter_.clauses)
    if is_partial:
        notes.append(
            f"{archive.name}: prefixes were completed from titles, so rare words may be missed. "
            f"For all of them, add a word or run {archive.passage_index.command}."
        )
    if checked >= len(proposed):
        return found, len(found) if is_partial else None
    if checked >= MOST_CHECKED:
        notes.append(
            f"{archive.name}: only the best {MOST_CHECKED} candidates were checked. Add a word to narrow them."
        )
    return found, len(found) * len(proposed) // checked
