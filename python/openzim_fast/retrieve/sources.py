"""Which pages of an archive hold these words? Three kinds of index answer in one way."""

import heapq
import itertools
import math
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Protocol

from openzim_fast import _core
from openzim_fast.archives.archive import Archive

Weights = Mapping[str, float]
"""Each word of a question that the archive has, with its share of the question's weight."""

_GATHER_WORDS = 8
_DEPTH = 40
_MOST_SIZED = 300
# Each costs a read and a tenth of an inflation.
_MOST_CLUSTERS = 64
# Ranking all pages that hold a word takes about 0.1 µs each, and says little about a common one.
_COMMON = 100_000


class Source(Protocol):
    note: str | None
    """What the reader should know about the limits of these results."""
    lists_words: bool
    """Whether `complete` draws on every word of the archive."""

    def frequencies(self, words: list[str]) -> Sequence[int | None]:
        """How many pages hold each word, or `None` where that is not known."""

    def pages_with(self, words: list[str], limit: int) -> tuple[list[str], int | None]:
        """The paths of the best pages that hold every word, and their number if that is cheap to count."""

    def estimate(self, words: list[str]) -> int: ...

    def likely(self, weights: Weights, count: int, deadline: float) -> dict[str, float]:
        """About `count` paths that may answer a question, with scores that compare across archives."""

    def complete(self, prefix: str, limit: int) -> list[str]:
        """What to pass to `pages_with` to find the words that start with `prefix`."""


class TitleSource:
    """All that an archive without an index can offer."""

    lists_words = False

    def __init__(self, archive: Archive, note: str | None = None) -> None:
        self._archive, self.note = archive, note

    def frequencies(self, words: list[str]) -> list[None]:
        return [None] * len(words)

    def pages_with(self, words: list[str], limit: int) -> tuple[list[str], int | None]:
        core, phrase = self._archive.names(), " ".join(words)
        found = [*core.suggestions(phrase, 50), *(page for named, page in core.mentions(phrase) if named == phrase)]
        paths = list(dict.fromkeys(each.target.path for each in found))
        return paths[:limit], len(paths)

    def estimate(self, words: list[str]) -> int:
        return self.pages_with(words, 0)[1] or 0

    def likely(self, weights: Weights, count: int, deadline: float) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for word, weight in itertools.islice(weights.items(), _GATHER_WORDS):
            core = self._archive.names()
            for found in (*core.suggestions(f"{word} ", 3), *(page for _, page in core.mentions(word))):
                scores[found.target.path] += weight
        return scores

    def complete(self, prefix: str, limit: int) -> list[str]:
        titles = (found.named.title for found in self._archive.names().suggestions(prefix, 50))
        return list(dict.fromkeys(word for title in titles for word in _core.fold(title).split()[:1]))[:limit]


class OwnSource:
    """libzim's index, which wants every word and gives no scores."""

    lists_words = False
    note: str | None = None

    def __init__(self, archive: Archive) -> None:
        self._archive, self._index = archive, archive.own_index

    def frequencies(self, words: list[str]) -> list[int]:
        return self._index.frequencies(words)

    def pages_with(self, words: list[str], limit: int) -> tuple[list[str], int | None]:
        [paths] = self._index.paths([(words, limit)])
        return paths, len(paths) if len(paths) < limit else None

    def estimate(self, words: list[str]) -> int:
        return self._index.estimate(words)

    def likely(self, weights: Weights, count: int, deadline: float) -> dict[str, float]:
        """Imitates an OR query by fusing the ranks of up to forty AND queries, the most telling first."""
        frequency = dict(zip(weights, self.frequencies(list(weights)), strict=True))
        words = sorted(weights, key=frequency.__getitem__)[:_GATHER_WORDS]
        rare = max(50, self._archive.page_count // 50)
        queries = [
            *(
                subset
                for size in (len(words), len(words) - 1)
                if size
                for subset in itertools.combinations(words, size)
            ),
            *itertools.combinations(words[:4], 2),
            *((word,) for at, word in enumerate(words) if at < 2 or frequency[word] <= rare),
            *itertools.combinations(words[:6], 3),
        ]
        queries = [query for at, query in enumerate(dict.fromkeys(queries)) if not at or frequency[query[0]] <= _COMMON]
        requests = [(query, _DEPTH * (2 if len(query) > 3 else 1)) for query in queries]
        ranks: dict[str, float] = defaultdict(float)
        held: dict[str, set[str]] = defaultdict(set)
        for query, paths in zip(queries, self._index.paths(requests, deadline - time.monotonic()), strict=False):
            share = sum(weights[word] for word in query)
            gain, damping = (20 * share, 60) if len(query) == 1 else (8 * share * share, 3)
            for rank, path in enumerate(paths, damping):
                ranks[path] += gain / rank
                held[path].update(query)
        coverage = {path: sum(map(weights.__getitem__, words)) for path, words in held.items()}
        scores = {path: rank + coverage[path] for path, rank in ranks.items()}
        return self._with_short_pages(scores, coverage, count)

    def _with_short_pages(self, scores: dict[str, float], coverage: dict[str, float], count: int) -> dict[str, float]:
        """Gives a third of the places to short pages.

        The index favours long pages, which hold every word somewhere. In a short one that is no accident.
        """
        ranked = heapq.nlargest(_MOST_SIZED, scores, key=scores.__getitem__)
        best, rest = ranked[: count - count // 3], ranked[count - count // 3 :]
        sizes = zip(rest, self._archive.zim.sizes(rest, _MOST_CLUSTERS), strict=False)
        merit = {path: coverage[path] - 0.25 * math.log(size) for path, size in sizes if size}
        floor = scores[best[-1]] if best else 0
        short = heapq.nlargest(count // 3, merit, key=merit.__getitem__)
        return {path: scores[path] for path in best} | dict.fromkeys(short, floor)

    def complete(self, prefix: str, limit: int) -> list[str]:
        """libzim does not list its words, so read them off the pages that the prefix leads to."""
        archive = self._archive
        paths = [*self._index.titles_with(prefix, 10), *self._index.paths([([prefix], 10)])[0]]
        ids = [entry.id for entry in archive.zim.find_all(paths) if entry]
        ids += [found.target.id for found in archive.names().suggestions(prefix, 10)]
        counts: Counter[str] = Counter()
        for page in archive.core.pages(ids, False):
            if isinstance(page, _core.Page):
                counts.update(page.completions(prefix))
        stems = {archive.language.stem(word): word for word, _ in reversed(counts.most_common(4 * limit))}
        return sorted(stems.values(), key=lambda word: (-counts[word], word))[:limit]


class PassageSource:
    """Our own index, which ranks passages by any of the words."""

    lists_words = True
    note: str | None = None

    def __init__(self, archive: Archive, index: _core.PassageIndex) -> None:
        self._zim, self._index = archive.zim, index

    def frequencies(self, words: list[str]) -> list[int]:
        return [self._index.frequency(word) for word in words]

    def pages_with(self, words: list[str], limit: int) -> tuple[list[str], int | None]:
        ids, total = self._index.pages_with(words, limit)
        return [self._zim.follow(id_).path for id_ in ids], total

    def estimate(self, words: list[str]) -> int:
        return self._index.pages_with(words, 1)[1]

    def likely(self, weights: Weights, count: int, deadline: float) -> dict[str, float]:
        words, scores = list(weights), defaultdict[int, float](float)
        for whole_pages, depth, share in ((False, 3 * count, 1.0), (True, count, 0.3)):
            hits = self._index.best(words, whole_pages, depth)
            for id_, score in dict(reversed(hits)).items():
                scores[id_] += share * (score / hits[0][1]) ** 3
        # On the scale of `OwnSource`, so that archives of both kinds compete evenly.
        scale = 6 * sum(weights.values()) ** 2
        return {self._zim.follow(id_).path: score * scale for id_, score in scores.items()}

    def complete(self, prefix: str, limit: int) -> list[str]:
        return [f"{prefix}*"]


def source_of(archive: Archive) -> Source:
    # Ours comes first, so that it can stand in for an own index that is damaged.
    derived = archive.passage_index
    if (index := derived.get(archive.settings.index.wait_seconds)) is not None:
        return PassageSource(archive, index)
    own = archive.own_index.exists
    source: Source = OwnSource(archive) if own else TitleSource(archive)
    if archive.lacks_much_of_index:
        limit = "part of its text is not indexed" if own else "only its titles were searched"
        source.note = f"{archive.name}: {limit}. Its passage index is {derived.describe(derived.state())}."
    elif derived.is_outdated and not derived.is_automatic:
        source.note = f"The {derived.label} is {derived.describe(derived.state())}."
    return source
