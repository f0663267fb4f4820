"""Which words of a query count, and how much?"""

import math
from collections import Counter
from collections.abc import Sequence

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import reading
from openzim_fast.retrieve.sources import source_of

MOST_WORDS = 48


def language_of(text: str, archives: Sequence[Archive]) -> _core.Language:
    """Of the archives' languages, the one in which `text` has most stop words, or else the best stocked."""
    pages: Counter[str] = Counter()
    languages = {}
    for archive in archives:
        pages[archive.language.code] += archive.page_count
        languages[archive.language.code] = archive.language
    if len(languages) == 1:
        return archives[0].language
    return min(languages.values(), key=lambda each: (len(each.content_words(text)), -pages[each.code]))


def idf(frequency: int, pages: int) -> float:
    # BM25's, flattened: counted over whole pages, it overrates one rare word against several plain ones.
    return math.sqrt(math.log(2 + (max(pages, frequency) - frequency + 0.5) / (frequency + 0.5)))


def is_in_a_title(word: str, archive: Archive) -> bool:
    """All that can be known of a word in an archive without an index: whether a title starts with it."""
    core = archive.names()
    return bool(core.suggestions(f"{word} ", 1) or core.mentions(word))


def unknown_words(text: str, archives: Sequence[Archive]) -> list[str]:
    """The first few longer words of `text` that an index lacks and no archive is known to have."""
    words = [word.removesuffix("'s") for word in language_of(text, archives).content_words(text)[:MOST_WORDS]]
    unknown = [word for word in words if len(word) > 5 and word.isalpha()]
    is_counted = False
    for archive in sorted(archives, key=lambda archive: -archive.page_count):
        with reading(archive.name):
            counts = source_of(archive).frequencies(unknown) if unknown else []
            is_counted |= None not in counts
            unknown = [
                word
                for word, count in zip(unknown, counts, strict=True)
                if count == 0 or (count is None and not is_in_a_title(word, archive))
            ]
    return unknown[:4] if is_counted else []
