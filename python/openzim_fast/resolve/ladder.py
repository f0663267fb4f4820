"""What could a name mean in one archive? Each rung is less sure than the one before."""

import re
from collections.abc import Callable
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.retrieve.sources import TitleSource, source_of

CERTAIN = 0.95
OTHER_MARKS = "other_marks"
_CONFIDENCE = {"direct": 1.0, "title": 1.0, "case": 0.97, "folded": 0.95, "reordered": 0.95, "file_name": 0.9}
_RESPELLED_PATH = 0.98
LIKELY = 0.8
_DOUBTFUL = 0.6
# A typed word counts as a slip only if its correction is this many times as common.
_SLIP_RATIO = 50
# Digits, Roman numerals and symbols: "Henry VII" is no slip for "Henry VIII", nor "C#" for "C+".
_EXACTING = re.compile(r"\d+|\b[ivx]+\b|\b\w\b|[+#*]+")
_ROMAN = [tens + ones for tens in ("", "X") for ones in ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")]
_NUMERALS = {str(number): roman for number, roman in enumerate(_ROMAN, 1)} | {"one": "I", "two": "II", "three": "III"}


class Candidate(NamedTuple):
    archive: Archive
    named: _core.Entry
    target: _core.Entry
    method: str
    confidence: float


Rung = Callable[[Archive, str], list[Candidate]]


def _scored(archive: Archive, found: list[_core.Found]) -> list[Candidate]:
    return [Candidate(archive, f.named, f.target, f.how, _CONFIDENCE.get(f.how, _RESPELLED_PATH)) for f in found]


def direct(archive: Archive, name: str) -> list[Candidate]:
    return _scored(archive, archive.core.at_path(name))


def with_marks_checked(candidate: Candidate, name: str) -> Candidate:
    """Folding drops accents. Those that the user typed must be in the title, or it may be another word."""
    marks = "agree" if name.isascii() else _core.compare_marks(name, candidate.named.title)
    is_path = candidate.method == "direct" or candidate.confidence == _RESPELLED_PATH
    if marks == "agree" or is_path:
        return candidate
    # English spells Zürich and naïve both ways.
    is_optional = marks == "absent" and candidate.archive.language.code == "en"
    ceiling = LIKELY if is_optional else _DOUBTFUL
    return candidate._replace(method=OTHER_MARKS, confidence=min(candidate.confidence, ceiling))


def titled(archive: Archive, name: str) -> list[Candidate]:
    """For a topic, which is never a path to an image or to metadata."""
    core = archive.names()
    if archive.titles.peek() is None:
        return [each for each in _scored(archive, core.near_path(name)) if each.target.is_document]
    return _scored(archive, core.titled(name))


def respelled(archive: Archive, name: str) -> list[Candidate]:
    """The name as typed comes before the name without a namespace, so that "A/B testing" is not "B testing"."""
    core = archive.names()
    for spelling in dict.fromkeys((name, _core.without_namespace(name), _core.bare_path(name))):
        if found := core.near_path(spelling):
            return _scored(archive, found)
        if name.startswith("M/"):
            # Metadata is asked for by name, and only a title that has the "M/" too may stand in for it.
            for key in archive.metadata:
                if key.casefold() == name[2:].casefold():
                    return [each._replace(method="case", confidence=0.97) for each in direct(archive, f"M/{key}")]
        if found := core.titled(spelling):
            return _scored(archive, found)
    # In lowercase it belongs to the sentence, as in "outline of the Moon".
    bare = _scored(archive, core.titled(name[4:])) if name.startswith("the ") else []
    return [each._replace(confidence=each.confidence - 0.03) for each in bare]


def with_roman_numeral(name: str) -> str:
    """Spells "World War 2" and "World War Two" as "World War II"."""
    start, _, last = name.rpartition(" ")
    return f"{start} {_NUMERALS[last.lower()]}" if start and last.lower() in _NUMERALS else name


def loosely_titled(archive: Archive, name: str) -> list[Candidate]:
    found = _scored(archive, archive.names().loosely_titled(_core.bare_path(name)))
    if not found and (roman := with_roman_numeral(name)) != name:
        return [each._replace(method="numeral", confidence=LIKELY) for each in titled(archive, roman)]
    for at, each in enumerate(found):
        if each.method == "unqualified":
            found[at] = each._replace(confidence=_main_sense(each, name))
        elif each.method == "singular":
            # "volcanoes" are volcanoes, but "Eagles" and "Windows" may be names of their own.
            found[at] = each._replace(confidence=LIKELY + 0.05 if name.split()[-1].islower() else _DOUBTFUL)
    return found


def _main_sense(candidate: Candidate, name: str) -> float:
    """Pages that say "Denver" mostly say "Colorado" too. Those that say "Paris" rarely say "Texas"."""
    source, language = source_of(candidate.archive), candidate.archive.language
    if isinstance(source, TitleSource):
        return LIKELY if candidate.named.title.endswith(")") else _DOUBTFUL
    together = source.estimate(language.content_words(candidate.named.title))
    return LIKELY if 2 * together >= source.estimate(language.content_words(name)) else _DOUBTFUL


def nearly_titled(archive: Archive, name: str) -> list[Candidate]:
    name = _core.bare_path(name)
    return [
        Candidate(archive, found.named, found.target, found.how, _near_confidence(archive, name, found))
        for found in archive.names().nearly_titled(name)
    ]


def _near_confidence(archive: Archive, name: str, found: _core.Found) -> float:
    doubtful = round(min(_DOUBTFUL, found.similarity), 2)
    typed, title = _core.fold(name), _core.fold(found.named.title)
    if found.similarity < 0.8 or _EXACTING.findall(typed) != _EXACTING.findall(title):
        return doubtful
    likely = round(min(0.9, found.similarity), 2)
    if typed.replace(" ", "") == title.replace(" ", ""):
        return likely
    wrong = [word for word in typed.split() if word not in title.split()]
    right = [word for word in title.split() if word not in typed.split()]
    if len(wrong) != len(right) or any(a[0] != b[0] and a[:2] != b[1::-1] for a, b in zip(wrong, right, strict=True)):
        # A whole word is missing, or the first letter differs, as in Zambia and Gambia.
        return doubtful
    source = source_of(archive)
    for a, b in zip(wrong, right, strict=True):
        typed_pages, title_pages = source.frequencies([a, b])
        is_known = typed_pages is not None and typed_pages * _SLIP_RATIO > (title_pages or 0)
        if is_known or a == f"{b}s":
            return doubtful
    return likely


def searched(archive: Archive, name: str) -> list[Candidate]:
    name = _core.bare_path(name).replace("_", " ")
    words = archive.language.content_words(name)[:16]
    limit = archive.settings.smart_retrieval.search_limit
    paths = source_of(archive).pages_with(words, limit)[0] if words else []
    entries = [entry for entry in archive.zim.find_all(paths) if entry]
    return [
        Candidate(
            archive, entry, entry, "search", round(_search_confidence(archive, name, entry.title) - rank / 1000, 3)
        )
        for rank, entry in enumerate(entries)
    ]


def _search_confidence(archive: Archive, name: str, title: str) -> float:
    typed, stored = _core.fold(name), _core.fold(title)
    if typed == stored:
        return CERTAIN + 0.01
    asked, named = archive.language.content_words(typed), archive.language.content_words(stored)
    # "Einstein, Albert" is Albert Einstein, but the history of philosophy is not the philosophy of history.
    # Nor is a letter that looks like a stop word to be dropped, as from "Hepatitis A vaccine".
    is_same = asked == named and len(asked) > 1 and _EXACTING.findall(typed) == _EXACTING.findall(stored)
    if is_same or ("," in name and sorted(typed.split()) == sorted(stored.split())):
        return LIKELY
    shared = len(set(asked) & set(named))
    return 0.2 + 0.4 * shared / max(len(set(asked) | set(named)), 1)
