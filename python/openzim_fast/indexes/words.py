"""Which pages of an archive hold these words? Four kinds of index answer in one way."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.indexes.store import Indexes
from openzim_fast.notices import IndexIncomplete, IndexOutdated, Notice
from openzim_fast.system import shown

TermStats = int | None
"""How many pages hold a word, or `None` where that is not known. Nothing invents a number."""

# These bound the work, and were set by judgement.
_TITLES_READ = 50
_PAGES_READ_FOR_A_PREFIX = 10
_SPELLINGS_PER_STEM = 4
# Typical of an encyclopedia. It only scales one archive against others.
_DISTINCT_WORDS_ON_A_PAGE = 300


class Usage(NamedTuple):
    pages: int
    uses: int
    """Its occurrences, or the passages that have it, whichever the index counts."""


class Holders(NamedTuple):
    """The pages that hold every one of some words."""

    paths: list[str]
    """The best of them."""
    total: int | None
    """If it is cheap to count."""


class WordIndex(ABC):
    notice: Notice | None = None
    """What the reader should know about its limits."""
    lists_words = False
    """Whether `complete` draws on every word of the archive."""

    @abstractmethod
    def frequencies(self, words: list[str]) -> Sequence[TermStats]: ...

    @property
    @abstractmethod
    def length(self) -> float:
        """The sum of the uses of all words, or an estimate of it."""

    def usages(self, words: list[str]) -> list[Usage]:
        """An index that counts only pages has one use on each."""
        return [Usage(pages or 0, pages or 0) for pages in self.frequencies(words)]

    def frequencies_as_spelled(self, words: list[str]) -> Sequence[TermStats]:
        """For many words that are mostly no words. Their other spellings need not be looked for."""
        return self.frequencies(words)

    def is_doubtful(self, words: list[str]) -> bool:
        """Whether only a page's text can tell if it really holds these words."""
        return False

    def stop_word_uses(self, words: list[str]) -> dict[str, int]:
        """Empty where they are not indexed, or are slow to count."""
        return {}

    @abstractmethod
    def holders(self, words: list[str], limit: int) -> Holders: ...

    def hits(self, words: list[str], limit: int) -> Holders:
        """The same pages, in the order for a keyword search."""
        return self.holders(words, limit)

    def estimate(self, words: list[str]) -> int:
        """About how many pages hold every word."""
        return self.holders(words, 1).total or 0

    def complete(self, prefix: str, limit: int) -> list[str]:
        """What to pass to `holders` to find the words that start with `prefix`."""
        return [f"{prefix}*"]


class TitleWords(WordIndex):
    """All that an archive without an index can offer."""

    def __init__(self, indexes: Indexes) -> None:
        self._indexes = indexes

    @property
    def length(self) -> float:
        return 0

    def frequencies(self, words: list[str]) -> list[None]:
        return [None] * len(words)

    def titled_with(self, word: str, limit: int) -> list[_core.Found]:
        """Up to `limit` titles that start with `word`, and those that are just that word."""
        names = self._indexes.names()
        return [*names.suggestions(f"{word} ", limit), *(found for _, found in names.mentions(word))]

    def holders(self, words: list[str], limit: int) -> Holders:
        names, phrase = self._indexes.names(), " ".join(words)
        whole = (found for named, found in names.mentions(phrase) if named == phrase)
        paths = list(dict.fromkeys(found.target.path for found in (*names.suggestions(phrase, _TITLES_READ), *whole)))
        return Holders(paths[:limit], len(paths))

    def complete(self, prefix: str, limit: int) -> list[str]:
        titles = (_core.fold(found.named.title) for found in self._indexes.names().suggestions(prefix, _TITLES_READ))
        return list(dict.fromkeys(title.partition(" ")[0] for title in titles if title))[:limit]


class LibzimWords(WordIndex):
    """The archive's own index, in a format that only libzim reads."""

    def __init__(self, indexes: Indexes, deadline: _core.Deadline) -> None:
        self._indexes, self._deadline, self._libzim = indexes, deadline, indexes.libzim(deadline)

    @property
    def length(self) -> float:
        return self._indexes.archive.page_count * _DISTINCT_WORDS_ON_A_PAGE

    def frequencies(self, words: list[str]) -> list[int]:
        return [self.estimate([word]) for word in words]

    def holders(self, words: list[str], limit: int) -> Holders:
        paths = self._libzim.paths(words, limit)
        return Holders(paths, len(paths) if len(paths) < limit else None)

    def estimate(self, words: list[str]) -> int:
        return self._libzim.estimate(words)

    def complete(self, prefix: str, limit: int) -> list[str]:
        """libzim does not list its words, so they are read off the pages that the prefix leads to."""
        archive, count = self._indexes.archive, _PAGES_READ_FOR_A_PREFIX
        paths = [*self._libzim.titles_with(prefix, count), *self.holders([prefix], count).paths]
        ids = [entry.id for entry in archive.entries_at(paths) if entry]
        ids += [found.target.id for found in self._indexes.names().suggestions(prefix, count)]
        uses: Counter[str] = Counter()
        for page in archive.reader.pages(ids, False, self._deadline):
            if isinstance(page, _core.Page):
                uses.update(page.completions(prefix))
        commonest_by_stem: dict[str, str] = {}
        for word, _ in uses.most_common(_SPELLINGS_PER_STEM * limit):
            commonest_by_stem.setdefault(archive.language.stem(word), word)
        return sorted(commonest_by_stem.values(), key=lambda word: (-uses[word], word))[:limit]


class PostingWords(WordIndex):
    """The archive's own index, read by the Rust core."""

    lists_words = True

    def __init__(self, indexes: Indexes, lists: _core.FullText, deadline: _core.Deadline) -> None:
        self._indexes, self.lists, self._deadline = indexes, lists, deadline

    @property
    def length(self) -> float:
        return self.lists.length

    def frequencies(self, words: list[str]) -> list[int]:
        return [pages for pages, _ in self.lists.usages(words)]

    def frequencies_as_spelled(self, words: list[str]) -> list[int]:
        return [pages for pages, _ in self.lists.usages_as_spelled(words)]

    def is_doubtful(self, words: list[str]) -> bool:
        return self.lists.fit(words) == "doubtful"

    def usages(self, words: list[str]) -> list[Usage]:
        return [Usage(*counts) for counts in self.lists.usages(words)]

    def stop_word_uses(self, words: list[str]) -> dict[str, int]:
        uses = {word: uses for word, (_, uses) in zip(words, self.lists.usages_as_spelled(words), strict=True)}
        return uses if any(uses.values()) else {}

    def holders(self, words: list[str], limit: int) -> Holders:
        return Holders(*self.lists.pages_with(words, limit, self._deadline))

    def hits(self, words: list[str], limit: int) -> Holders:
        """Where libzim finds them all it ranks them, so that they come as they do in Kiwix."""
        # Its query parser cuts some words that its indexer does not, such as those with a Persian half-space.
        is_plain = all(word.isascii() or word.isalnum() for word in words)
        # It also opens only files whose paths are UTF-8.
        file = self._indexes.archive.file
        if not is_plain or shown(file) != str(file) or self.lists.fit(words) != "as_in_libzim":
            return self.holders(words, limit)
        return LibzimWords(self._indexes, self._deadline).holders(words, limit)

    def estimate(self, words: list[str]) -> int:
        return self.frequencies(words)[0] if len(words) == 1 else super().estimate(words)


class PassageWords(WordIndex):
    """Our own index, which can also rank passages by any of the words."""

    lists_words = True

    def __init__(self, indexes: Indexes, index: _core.PassageIndex) -> None:
        self._zim, self.index = indexes.archive.zim, index

    @property
    def length(self) -> float:
        return self.index.length()

    def frequencies(self, words: list[str]) -> list[int]:
        return [self.index.frequency(word) for word in words]

    def usages(self, words: list[str]) -> list[Usage]:
        return [Usage(*self.index.usage(word)) for word in words]

    def holders(self, words: list[str], limit: int) -> Holders:
        ids, total = self.index.pages_with(words, limit)
        return Holders([self._zim.follow(id_).path for id_ in ids], total)


def word_index_of(indexes: Indexes, passages: _core.PassageIndex | None, deadline: _core.Deadline) -> WordIndex:
    """The best that is at hand. Ours comes first, so that it can stand in for an own index that is damaged."""
    if passages is not None:
        return PassageWords(indexes, passages)
    found: WordIndex
    if indexes.own.lists:
        found = PostingWords(indexes, indexes.own.lists, deadline)
    else:
        found = LibzimWords(indexes, deadline) if indexes.own.exists else TitleWords(indexes)
    if indexes.lacks_much_text:
        found.notice = IndexIncomplete(indexes.archive.name, indexes.own.exists, indexes.passages.status())
    elif indexes.passages.awaits_rebuild_by_hand:
        found.notice = IndexOutdated(indexes.passages.label, indexes.passages.status())
    return found
