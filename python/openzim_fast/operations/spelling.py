"""Replaces a word that no archive has with the title or the word that it is a slip for, as "Tchaikovksy" is.

Unlike the rewrite rules, this needs the indexes and the resolver, so it runs only once passages or hits are wanted.
"""

import heapq
from collections import defaultdict

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.indexes.words import LibzimWords, PostingWords, TitleWords
from openzim_fast.notices import Corrected, NearestWord
from openzim_fast.resolve import steps
from openzim_fast.resolve.resolver import decide
from openzim_fast.retrieve.terms import WORD_FEATURES, language_of

# These were set by judgement.
# A shorter word is one edit from too many others.
_SHORTEST_WORD = 6
_LONGEST_SLIP = 30
_LONGEST_WORD = 60
_MOST_WORDS = 4
_MOST_ARCHIVES = 3
# A word must be on this many times as many pages as the next likeliest.
_CLEAR_LEAD = 3
_PAGES_READ = 4
_IN_SYMBOL = WORD_FEATURES.index("in_symbol")


def respelled(wording: _core.Rewrite, context: Context) -> _core.Rewrite:
    if (misspellings := context.services.misspellings) is None:
        return wording
    corrections = []
    with context.trace.timing("spelling"):
        for word in _unknown_words(wording.subject, context):
            if hyphenated := _with_soft_hyphens(word, context):
                corrections.append((word, hyphenated))
            elif misspellings.excludes(word) or len(word) > _LONGEST_SLIP:
                continue
            elif title := _near_title(word, context):
                corrections.append((word, title))
                context.tell(Corrected(word, title))
            elif meant := _near_word(word, context):
                corrections.append((word, meant))
                context.tell(NearestWord(word, meant))
    return wording.corrected(corrections) if corrections else wording


def _largest_archives(context: Context) -> list[Archive]:
    return heapq.nlargest(_MOST_ARCHIVES, context.archives, key=lambda archive: archive.page_count)


def _with_soft_hyphens(word: str, context: Context) -> str | None:
    """An archive's own index has only the pieces of such a word. It is the same word, so the reader is not told."""
    for archive in _largest_archives(context):
        if not isinstance(index := context.word_index(archive), PostingWords):
            continue
        with reading(archive.name):
            candidates = dict(index.lists.hyphenations(word, _PAGES_READ))
        entries = archive.entries_at(list(candidates))
        for page in context.pages(archive, [entry.id for entry in entries if entry], analyse=True):
            if page and page.has_words([word]):
                return candidates.get(page.path)
    return None


def _near_title(word: str, context: Context) -> str | None:
    best = decide(word, [steps.nearly_titled], context).best
    if best and best.named.title.isalpha() and _core.fold(best.named.title) != _core.fold(word):
        return best.named.title
    return None


def _near_word(word: str, context: Context) -> str | None:
    spellings = _core.one_slip_from(word)
    for archive in _largest_archives(context):
        with reading(archive.name):
            if found := _commonest_of(spellings, archive, context):
                return found
    return None


def _commonest_of(spellings: list[str], archive: Archive, context: Context) -> str | None:
    """An index holds stems, which many spellings share. The real word is the one that a page has."""
    index = context.word_index(archive)
    if isinstance(index, TitleWords | LibzimWords):
        return None
    by_stem: dict[str, list[str]] = defaultdict(list)
    pages: dict[str, int] = {}
    for spelling, frequency in zip(spellings, index.frequencies_as_spelled(spellings), strict=True):
        if frequency:
            stem = archive.language.stem(spelling)
            by_stem[stem].append(spelling)
            pages[stem] = max(pages.get(stem, 0), frequency)
    if not pages:
        return None
    best, *others = sorted(pages, key=lambda stem: -pages[stem])
    if others and pages[best] < _CLEAR_LEAD * pages[others[0]]:
        return None
    entries = archive.entries_at(index.holders(by_stem[best][:1], _PAGES_READ).paths)
    for page in context.pages(archive, [entry.id for entry in entries if entry], analyse=False):
        for spelling in by_stem[best]:
            if page and _core.fold(spelling) in page.completions(_core.fold(spelling)):
                return spelling
    return None


def _unknown_words(text: str, context: Context) -> list[str]:
    """The first few longer words that an index lacks and no archive is known to have."""
    language = language_of(text, context.archives)
    if all(archive.language.code != language.code for archive in context.archives):
        # These are no slips, but words of another language.
        return []
    words = _core.Question(text, language).words[: context.parameters.most_counted_words]
    # Code is typed as it is meant.
    bare = (word.removesuffix("'s") for word, cues in words if not cues[_IN_SYMBOL])
    unknown = [word for word in bare if _SHORTEST_WORD <= len(word) <= _LONGEST_WORD and word.isalpha()]
    was_counted = False
    # The largest archive most likely knows them, and then the others need not be asked.
    for archive in sorted(context.archives, key=lambda archive: -archive.page_count):
        if not unknown:
            break
        with reading(archive.name):
            index = context.word_index(archive)
            if isinstance(index, TitleWords):
                unknown = [word for word in unknown if not index.titled_with(word, 1)]
            else:
                unknown = [word for word, count in zip(unknown, index.frequencies(unknown), strict=True) if not count]
                was_counted = True
    return unknown[:_MOST_WORDS] if was_counted else []
