"""Which words of a query count, how much, and which archives know them."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.indexes.words import TermStats, TitleWords

Shares = dict[str, float]
"""Words of a query, each with its share of the query's weight."""


class Terms(NamedTuple):
    language: _core.Language
    words: list[str]
    stats: dict[Archive, dict[str, TermStats]]
    totals: dict[str, int]
    """Over the archives that can count."""
    weights: dict[str, float]
    """Of the words that some archive has. One weight for all archives is what makes their scores comparable."""
    known_share: float
    """The share of the query's weight that those words have."""

    def is_counted(self, archive: Archive) -> bool:
        return None not in self.stats[archive].values()

    def shares(self, archive: Archive) -> Shares:
        """Of the words that `archive` may have."""
        total = sum(self.weights.values())
        return {word: weight / total for word, weight in self.weights.items() if self.stats[archive][word] != 0}


def language_of(text: str, archives: Sequence[Archive]) -> _core.Language:
    """Of the archives' languages, the one in which `text` has most stop words, or else the best stocked."""
    languages = {archive.language.code: archive.language for archive in archives}
    if len(languages) == 1:
        return archives[0].language
    pages: Counter[str] = Counter()
    for archive in archives:
        pages[archive.language.code] += archive.page_count
    return min(languages.values(), key=lambda each: (len(each.content_words(text)), -pages[each.code]))


def idf(frequency: int, pages: int) -> float:
    # BM25's, flattened by trial: counted over whole pages, it overrates one rare word against several plain ones.
    return math.sqrt(math.log(2 + (max(pages, frequency) - frequency + 0.5) / (frequency + 0.5)))


def weigh(text: str, context: Context) -> Terms:
    """An archive that cannot count its words has no say in the weights."""
    language = language_of(text, context.archives)
    words = language.content_words(text)[: context.parameters.most_words]
    stats: dict[Archive, dict[str, TermStats]] = {}
    in_titles: set[str] = set()
    counted = []
    for archive in context.archives:
        with reading(archive.name):
            index = context.word_index(archive)
            stats[archive] = dict(zip(words, index.frequencies(words), strict=True))
            if isinstance(index, TitleWords):
                in_titles.update(word for word in words if index.titled_with(word, 1))
            else:
                counted.append(archive)

    pages = sum(archive.page_count for archive in counted)
    totals = {word: sum(stats[archive][word] or 0 for archive in counted) for word in words}
    known = [word for word in words if totals[word] or word in in_titles or not counted]
    weights = {word: idf(max(totals[word], 1), pages) for word in known}
    known_weight = sum(weights.values())
    whole_weight = known_weight + (len(words) - len(known)) * idf(1, pages)
    return Terms(language, words, stats, totals, weights, known_weight / whole_weight if whole_weight else 0)


def fitting_archives(terms: Terms, context: Context) -> list[Archive]:
    """Those that know a question's words best, the best first. One that cannot count takes no other's place."""
    parameters = context.parameters

    def fit(archive: Archive) -> float:
        total = 0.0
        for word, frequency in terms.stats[archive].items():
            if frequency:
                share_of_uses = math.log1p(frequency) / math.log1p(terms.totals[word])
                total += terms.weights[word] * (parameters.word_presence_weight + share_of_uses)
        return total

    fits = {archive: fit(archive) for archive in context.archives if terms.is_counted(archive)}
    best = heapq.nlargest(parameters.most_archives, fits, key=fits.__getitem__)
    chosen = [archive for archive in best if fits[archive] > parameters.least_archive_fit * fits[best[0]]]
    return chosen + [archive for archive in context.archives if archive not in fits]
