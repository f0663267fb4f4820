"""Which twenty or so pages are worth reading for a question?"""

import heapq
import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.pages import destination, usable_pages
from openzim_fast.errors import reading
from openzim_fast.retrieve.sources import Source, source_of
from openzim_fast.retrieve.words import MOST_WORDS, idf, is_in_a_title

PAGES = 18
_MOST_ARCHIVES = 5
_MENTION = 2
_MOST_MENTIONS = 3
_TITLED_PAGES = 6


class Candidate(NamedTuple):
    archive: Archive
    page: _core.Page
    prior: float


class Gathered(NamedTuple):
    question: _core.Question
    candidates: list[Candidate]
    known_share: float
    """The share of the question's weight in words that some archive has."""
    notes: list[str]


def gather(
    text: str,
    language: _core.Language,
    archives: Sequence[Archive],
    focus: Sequence[tuple[Archive, int]] = (),
    count: int = PAGES,
) -> Gathered:
    """`focus` holds entries that the question is known to be about."""
    notes: list[str] = []
    words = language.content_words(text)[:MOST_WORDS]
    sources: dict[Archive, Source] = {}
    counted: dict[Archive, list[int]] = {}
    titled: dict[Archive, list[str]] = {}
    for archive in archives:
        with reading(archive.name):
            sources[archive] = source_of(archive)
            frequencies = sources[archive].frequencies(words)
            if None in frequencies:
                titled[archive] = [word for word in words if is_in_a_title(word, archive)]
            else:
                counted[archive] = [frequency or 0 for frequency in frequencies]

    # One weight for each word over all archives is what makes their scores comparable.
    # An archive that cannot count its words has no say in the weights, and takes no other archive's place.
    pages = sum(archive.page_count for archive in counted)
    totals = [sum(counts[at] for counts in counted.values()) for at in range(len(words))]
    in_titles = {word for found in titled.values() for word in found}
    weights = {
        word: idf(total or 1, pages)
        for word, total in zip(words, totals, strict=True)
        if total or word in in_titles or not counted
    }
    known = sum(weights.values())
    unknown = (len(words) - len(weights)) * idf(1, pages)

    def fit(archive: Archive) -> float:
        counts = zip(words, counted[archive], totals, strict=True)
        return sum(weights[word] * (3 + math.log1p(n) / math.log1p(total)) for word, n, total in counts if n)

    fits = {archive: fit(archive) for archive in counted}
    best = heapq.nlargest(_MOST_ARCHIVES, fits, key=fits.__getitem__)
    held = {
        archive: [word for word, count in zip(words, counted[archive], strict=True) if count]
        for archive in best
        if fits[archive] > 0.6 * fits[best[0]]
    }
    held |= {archive: list(weights) for archive in titled}
    scores: dict[tuple[Archive, str], float] = {}
    deadline = time.monotonic() + archives[0].settings.deadline_seconds
    for archive, held_words in held.items():
        source = sources[archive]
        shares = {word: weights[word] / known for word in held_words}
        notes += filter(None, [source.note])
        with reading(archive.name):
            found = source.likely(shares, count, deadline)
            mentioned = _mentioned(archive, text, language, shares)
        scores.update(((archive, path), score) for path, score in found.items())
        for path in heapq.nlargest(_MOST_MENTIONS, mentioned, key=mentioned.__getitem__):
            scores[archive, path] = found.get(path, 0) + _MENTION * mentioned[path]

    chosen: dict[tuple[Archive, str], float] = {}
    for group, places in ((counted, count + _MOST_MENTIONS), (titled, _TITLED_PAGES if counted else count)):
        own = ((key, score) for key, score in scores.items() if key[0] in group)
        chosen.update(heapq.nlargest(places, own, key=lambda item: item[1]))
    question = _core.Question(text, language, list(weights.items()))
    candidates = _load(chosen, focus, notes)
    return Gathered(question, candidates, known / (known + unknown or 1), notes)


def _mentioned(archive: Archive, text: str, language: _core.Language, shares: dict[str, float]) -> dict[str, float]:
    """Pages that the question names, by title or by redirect, with the weight of the words that name them."""
    found: dict[str, float] = {}
    for phrase, page in archive.names().mentions(text):
        share = sum(shares.get(word) or shares.get(f"{word}'s", 0) for word in language.content_words(phrase))
        found[page.target.path] = max(found.get(page.target.path, 0), share)
    return found


def _load(
    scores: dict[tuple[Archive, str], float], focus: Sequence[tuple[Archive, int]], notes: list[str]
) -> list[Candidate]:
    top = max(scores.values(), default=0) or 1
    priors: dict[Archive, dict[int, float]] = {}
    for archive in dict.fromkeys(archive for archive, _ in scores):
        paths = [path for owner, path in scores if owner is archive]
        with reading(archive.name):
            entries = zip(paths, archive.zim.find_all(paths), strict=True)
        priors[archive] = {entry.id: scores[archive, path] / top for path, entry in entries if entry}
    for archive, id_ in focus:
        priors.setdefault(archive, {})[id_] = 1
    candidates: dict[tuple[Archive, int], Candidate] = {}
    for archive, wanted in priors.items():
        for page, prior in zip(usable_pages(archive, list(wanted), notes, analyse=True), wanted.values(), strict=True):
            if page is not None and page.is_redirect:
                page = destination(archive, page)
            if page is not None:
                candidates.setdefault((archive, page.id), Candidate(archive, page, prior))
    fresh = editions.without_stale_copies(list(candidates.values()), lambda each: (each.archive, each.page.title))
    # On a Q&A site, lists of questions and user profiles repeat the words but hold no answers.
    return [each for each in fresh if each.page.is_post or each.archive.site.type != "stackexchange"] or fresh
