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
from openzim_fast.indexes.words import TitleWords
from openzim_fast.retrieve.archive_fit import Counts, fits_of
from openzim_fast.retrieve.scoring import fitted_model

_WIDELY_USED = ("en", "es", "fr", "de", "pt", "it", "nl", "ru")
# In stop words. Two may be part of a name, as in "Oscar de la Hoya".
_CLEAR_LEAD = 3

Shares = dict[str, float]
"""Words of a query, each with its share of the query's weight."""


class _ArchiveCues(NamedTuple):
    """What the archives show of a word."""

    rarity: float
    """The logarithm of its inverse document frequency."""
    burstiness: float
    """The logarithm of its uses on a page that has it. A subject comes up again and again (Church & Gale 1995)."""
    stray: float
    """1 if hardly a page has it, as with a slip or a private name."""
    names_site: float


WORD_FEATURES = (*_core.word_cue_names(), *_ArchiveCues._fields)


class Terms(NamedTuple):
    language: _core.Language
    question: _core.Question
    features: dict[str, list[float]]
    """For each word, in the order of `WORD_FEATURES`."""
    counts: dict[Archive, Counts]
    """Of the archives that can count."""
    fits: dict[Archive, float]
    """Of those that the query may be for, from 1 down."""
    weights: dict[str, float]
    """How far each word says which page is wanted. Only the heaviest that some archive has are here."""
    focus_weights: dict[str, float]
    """How far each of those says which passage of that page is."""
    unknown: dict[str, float]
    """The weights of the words that none has, or that are of another language."""
    naming: dict[Archive, list[str]]
    """The words that are in each archive's own name, as "postgresql" may be."""
    is_foreign: bool
    """Whether it is in a language that none of the archives is."""

    @property
    def words(self) -> list[str]:
        return list(self.features)

    @property
    def known_share(self) -> float:
        """Of its weight, in words that some archive has."""
        known = sum(self.weights.values())
        return known / (known + sum(self.unknown.values())) if known else 0

    def is_counted(self, archive: Archive) -> bool:
        return archive in self.counts

    def is_any_absent(self, archive: Archive) -> bool:
        return archive in self.counts and any(not usage.pages for usage in self.counts[archive].usages.values())

    def shares(self, archive: Archive) -> Shares:
        """Of the words that `archive` may have."""
        total, counts = sum(self.weights.values()), self.counts.get(archive)
        return {
            word: weight / total for word, weight in self.weights.items() if not counts or counts.usages[word].pages
        }


def language_of(text: str, archives: Sequence[Archive]) -> _core.Language:
    """Of the archives' languages, the one in which `text` has most stop words, or else the best stocked.

    A widely used one takes its place if that leaves clearly fewer words, so that "de la" is not looked for in English.
    """
    languages = {archive.language.code: archive.language for archive in archives}
    pages: Counter[str] = Counter()
    for archive in archives if len(languages) > 1 else ():
        pages[archive.language.code] += archive.page_count
    counts = {code: len(language.content_words(text)) for code, language in languages.items()}
    own = min(languages, key=lambda code: (counts[code], -pages[code]))
    if _core.word_count(text) - counts[own] >= _CLEAR_LEAD:
        return languages[own]
    other = min(map(_core.Language, _WIDELY_USED), key=lambda language: len(language.content_words(text)))
    return other if counts[own] - len(other.content_words(text)) >= _CLEAR_LEAD else languages[own]


def _archive_cues(
    word: str, counts: dict[Archive, Counts], fits: dict[Archive, float], *, names_site: bool
) -> _ArchiveCues:
    """The archives have a say by their fit, so that a word weighs the same whatever else is loaded."""
    pages = frequency = uses = 0.0
    for archive, fit in fits.items():
        usage, say = counts[archive].usages[word], fit * next(iter(fits)).page_count / archive.page_count
        pages += say * archive.page_count
        frequency += say * usage.pages
        uses += say * usage.uses
    frequency = max(frequency, 1)
    idf = math.log(2 + (max(pages, frequency) - frequency + 0.5) / (frequency + 0.5))
    # One page more of each kind keeps a word on a single page from looking bursty.
    burstiness = math.log((max(uses, frequency) + 1) / (frequency + 1))
    return _ArchiveCues(math.log(idf), burstiness, 1 / frequency, names_site)


def _count(words: list[str], stop_words: list[str], context: Context) -> tuple[dict[Archive, Counts], set[str]]:
    """With the words that are in the titles of the archives that cannot count."""
    counts, in_titles = {}, set[str]()
    for archive in context.archives:
        with reading(archive.name):
            index = context.word_index(archive)
            if isinstance(index, TitleWords):
                in_titles.update(word for word in words if index.titled_with(word, 1))
                continue
            usages = dict(zip(words, index.usages(words), strict=True))
            # They only serve to choose among archives.
            stop_word_uses = index.stop_word_uses(stop_words) if len(context.archives) > 1 else {}
            counts[archive] = Counts(usages, max(index.length, 1), stop_word_uses)
    return counts, in_titles


def _is_name(word: str, features: list[float], context: Context) -> bool:
    return any(features[WORD_FEATURES.index(cue)] for cue in ("capitalised", "number")) or context.is_title(word)


def weigh(text: str, context: Context) -> Terms:
    """An archive that cannot count its words has no say in the weights."""
    language, parameters = language_of(text, context.archives), context.parameters
    question = _core.Question(text, language)
    cues = dict(question.words[: parameters.most_counted_words])
    counts, in_titles = _count(list(cues), question.stop_words, context)
    naming = {archive: [word for word in archive.name_words if word in cues] for archive in context.archives}
    fits = fits_of(counts, naming, parameters.archive_fit)
    site_words = {word for words in naming.values() for word in words}
    features = {word: [*cues[word], *_archive_cues(word, counts, fits, names_site=word in site_words)] for word in cues}

    subject, focus = (
        fitted_model(name, WORD_FEATURES, parameters.fitted_folder) for name in ("subject_words", "focus_words")
    )
    weights = {word: math.exp(subject.score(values)) for word, values in features.items()}
    known = {word for each in counts.values() for word, usage in each.usages.items() if usage.pages}
    unknown = {word: weights.pop(word) for word in cues if counts and word not in known | in_titles | site_words}
    is_mostly_unknown = 2 * len(unknown) > len(cues) and not all(word.isascii() for word in unknown)
    is_foreign = is_mostly_unknown or all(archive.language.code != language.code for archive in context.archives)
    if is_foreign and (names := {word for word in weights if _is_name(word, features[word], context)}):
        # The other words are on a page only where it quotes their language.
        unknown |= {word: weights.pop(word) for word in list(weights) if word not in names}
    heaviest = heapq.nlargest(parameters.most_words, weights, key=weights.__getitem__)
    weights = {word: weight for word, weight in weights.items() if word in heaviest}
    focus_weights = {word: math.exp(focus.score(features[word])) for word in weights}
    return Terms(language, question, features, counts, fits, weights, focus_weights, unknown, naming, is_foreign)
