"""What could a name mean in one archive? The resolver tries these steps in order, each less sure than the last."""

import re
from collections.abc import Callable
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import TitleWords

# Confidences. They were set by judgement, and checked against a thousand titles that an archive lacks.
EXACT = 1.0
_RESPELLED_PATH = 0.98
_BUT_FOR_CASE = 0.97
_SAME_TITLE_BY_SEARCH = 0.96
CERTAIN = 0.95
"""Below this, a reply says that the match is only the nearest."""
_VERY_LIKELY = 0.9
_LOWERCASE_PLURAL = 0.85
LIKELY = 0.8
_DOUBTFUL = 0.6
"""This is below the default threshold, so the match is offered and not opened."""
UNRELATED = 0.2
_ARTICLE_PENALTY = 0.03
_RANK_PENALTY = 0.001
_BY_METHOD = {
    "direct": EXACT,
    "title": EXACT,
    "case": _BUT_FOR_CASE,
    "folded": CERTAIN,
    "reordered": CERTAIN,
    "file_name": _VERY_LIKELY,
}
OTHER_MARKS = "other_marks"

# A typed word counts as a slip only if its correction is this many times as common.
_SLIP_RATIO = 50
# A qualified title is a name's main sense if this share of the pages with the name have the qualifier too.
_MAIN_SENSE_SHARE = 0.5
_MOST_SEARCHED_WORDS = 16
# Digits, Roman numerals and symbols: "Henry VII" is no slip for "Henry VIII", nor "C#" for "C+".
_EXACTING = re.compile(r"\d+|\b[ivx]+\b|\b\w\b|[+#*]+")
_ROMAN = [tens + ones for tens in ("", "X") for ones in ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")]
_NUMERALS = {str(number): roman for number, roman in enumerate(_ROMAN, 1)} | {"one": "I", "two": "II", "three": "III"}


class Meaning(NamedTuple):
    archive: Archive
    named: _core.Entry
    """The entry that has the name, which may be a redirect."""
    target: _core.Entry
    method: str
    confidence: float


Step = Callable[[str, Archive, Context], list[Meaning]]


def _meanings(archive: Archive, found: list[_core.Found]) -> list[Meaning]:
    if len(found) > 1 and (site := archive.site).lesser_pages:
        best = min(site.standing(each.target.path) for each in found)
        found = [each for each in found if site.standing(each.target.path) == best]
    return [
        Meaning(archive, each.named, each.target, each.how, _BY_METHOD.get(each.how, _RESPELLED_PATH)) for each in found
    ]


def with_marks_checked(meaning: Meaning, name: str) -> Meaning:
    """Folding drops accents. Those that the user typed must be in the title, or it may be another word."""
    is_path = meaning.method == "direct" or meaning.confidence == _RESPELLED_PATH
    if name.isascii() or is_path or (marks := _core.compare_marks(name, meaning.named.title)) == "agree":
        return meaning
    # English spells Zürich and naïve both ways.
    is_optional = marks == "absent" and meaning.archive.language.code == "en"
    return meaning._replace(
        method=OTHER_MARKS, confidence=min(meaning.confidence, LIKELY if is_optional else _DOUBTFUL)
    )


def direct(name: str, archive: Archive, context: Context) -> list[Meaning]:
    # An exact path needs the title index only to tell "C/O" from a namespace.
    return _meanings(archive, context.indexes(archive).names(wait=name.startswith("C/")).at_path(name))


def titled(name: str, archive: Archive, context: Context) -> list[Meaning]:
    """For a topic, which is never a path to an image or to metadata."""
    names = context.names(archive)
    if not context.indexes(archive).has_open_titles:
        return [each for each in _meanings(archive, names.near_path(name)) if each.target.is_document]
    return _meanings(archive, names.titled(name))


def respelled(name: str, archive: Archive, context: Context) -> list[Meaning]:
    """The name as typed comes before the name without a namespace, so that "A/B testing" is not "B testing"."""
    names = context.names(archive)
    for spelling in dict.fromkeys((name, _core.without_namespace(name), _core.bare_path(name))):
        if found := _meanings(archive, names.near_path(spelling)) or _metadata(spelling, archive, context):
            return found
        if found := _meanings(archive, names.titled(spelling)):
            return found
    # In lowercase it belongs to the sentence, as in "outline of the Moon".
    if not name.startswith("the "):
        return []
    bare = _meanings(archive, names.titled(name.removeprefix("the ")))
    return [each._replace(confidence=each.confidence - _ARTICLE_PENALTY) for each in bare]


def _metadata(name: str, archive: Archive, context: Context) -> list[Meaning]:
    for key in archive.metadata if name.startswith("M/") else ():
        if f"M/{key}".casefold() == name.casefold():
            found = direct(f"M/{key}", archive, context)
            return [each._replace(method="case", confidence=_BUT_FOR_CASE) for each in found]
    return []


def direct_or_respelled(name: str, archive: Archive, context: Context) -> list[Meaning]:
    return direct(name, archive, context) or respelled(name, archive, context)


def with_roman_numeral(name: str) -> str:
    """Spells "World War 2" and "World War Two" as "World War II"."""
    start, _, last = name.rpartition(" ")
    return f"{start} {_NUMERALS[last.lower()]}" if start and last.lower() in _NUMERALS else name


def loosely_titled(name: str, archive: Archive, context: Context) -> list[Meaning]:
    found = _meanings(archive, context.names(archive).loosely_titled(_core.bare_path(name)))
    if not found and (roman := with_roman_numeral(name)) != name:
        return [each._replace(method="numeral", confidence=LIKELY) for each in titled(roman, archive, context)]
    return [each._replace(confidence=_loose_confidence(each, name, context)) for each in found]


def _loose_confidence(meaning: Meaning, name: str, context: Context) -> float:
    if meaning.method == "unqualified":
        return LIKELY if _is_main_sense(meaning, name, context) else _DOUBTFUL
    if meaning.method == "singular":
        # "volcanoes" are volcanoes, but "Eagles" and "Windows" may be names of their own.
        return _LOWERCASE_PLURAL if name.split()[-1].islower() else _DOUBTFUL
    return meaning.confidence


def _is_main_sense(meaning: Meaning, name: str, context: Context) -> bool:
    """Pages that say "Denver" mostly say "Colorado" too. Those that say "Paris" rarely say "Texas"."""
    index, language = context.word_index(meaning.archive), meaning.archive.language
    if isinstance(index, TitleWords):
        return meaning.named.title.endswith(")")
    together = index.estimate(language.content_words(meaning.named.title))
    return together >= _MAIN_SENSE_SHARE * index.estimate(language.content_words(name))


def nearly_titled(name: str, archive: Archive, context: Context) -> list[Meaning]:
    name, meanings = _core.bare_path(name), []
    for found in context.names(archive).nearly_titled(name):
        is_slip = found.similarity >= LIKELY and _is_slip(name, found.named.title, archive, context)
        confidence = min(found.similarity, _VERY_LIKELY if is_slip else _DOUBTFUL)
        meanings.append(Meaning(archive, found.named, found.target, found.how, round(confidence, 2)))
    return meanings


def _is_slip(name: str, title: str, archive: Archive, context: Context) -> bool:
    """Whether `name` is `title` mistyped, rather than the name of something else."""
    typed, stored = _core.fold(name), _core.fold(title)
    if _EXACTING.findall(typed) != _EXACTING.findall(stored):
        return False
    if typed.replace(" ", "") == stored.replace(" ", ""):
        return True
    wrong = [word for word in typed.split() if word not in stored.split()]
    right = [word for word in stored.split() if word not in typed.split()]
    if len(wrong) != len(right):
        return False
    return all(_is_slip_of_word(*pair, archive, context) for pair in zip(wrong, right, strict=True))


def _is_slip_of_word(wrong: str, right: str, archive: Archive, context: Context) -> bool:
    # People seldom get the first letter wrong, so Zambia is not Gambia. They do swap the first two.
    starts_alike = wrong[0] == right[0] or wrong[:2] == right[1:2] + right[0]
    if not starts_alike or wrong == f"{right}s":
        return False
    wrong_pages, right_pages = context.word_index(archive).frequencies([wrong, right])
    return wrong_pages is None or wrong_pages * _SLIP_RATIO <= (right_pages or 0)


def searched(name: str, archive: Archive, context: Context) -> list[Meaning]:
    name = _core.bare_path(name).replace("_", " ")
    if not (words := archive.language.content_words(name)[:_MOST_SEARCHED_WORDS]):
        return []
    paths = context.word_index(archive).holders(words, context.settings.smart_retrieval.search_limit).paths
    meanings = []
    for rank, entry in enumerate(filter(None, archive.entries_at(paths))):
        confidence = _search_confidence(name, entry.title, archive.language) - _RANK_PENALTY * rank
        meanings.append(Meaning(archive, entry, entry, "search", round(confidence, 3)))
    return meanings


def _search_confidence(name: str, title: str, language: _core.Language) -> float:
    typed, stored = _core.fold(name), _core.fold(title)
    if typed == stored:
        return _SAME_TITLE_BY_SEARCH
    asked, named = language.content_words(typed), language.content_words(stored)
    # A letter that looks like a stop word must not be dropped, as from "Hepatitis A vaccine".
    has_same_words = asked == named and len(asked) > 1 and _EXACTING.findall(typed) == _EXACTING.findall(stored)
    # "Einstein, Albert" is Albert Einstein, but the history of philosophy is not the philosophy of history.
    is_inverted = "," in name and sorted(typed.split()) == sorted(stored.split())
    if has_same_words or is_inverted:
        return LIKELY
    overlap = len(set(asked) & set(named)) / max(len(set(asked) | set(named)), 1)
    return UNRELATED + (_DOUBTFUL - UNRELATED) * overlap


GUESSES: tuple[Step, ...] = (loosely_titled, nearly_titled, searched)
