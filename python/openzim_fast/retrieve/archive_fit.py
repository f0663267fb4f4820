"""Which archives is a question for? Each is a language model, and the likeliest wrote it (Si et al. 2002)."""

import heapq
import math
from collections.abc import Mapping
from typing import NamedTuple

from openzim_fast.archives.archive import Archive
from openzim_fast.indexes.words import Usage
from openzim_fast.parameters import ArchiveFit


class Counts(NamedTuple):
    """What one archive's index says of a question's words."""

    usages: dict[str, Usage]
    length: float
    """The number of words in all its pages."""
    stop_word_uses: dict[str, int]
    """A forum says "I" and "how" far more often than an encyclopedia does. Empty if its index leaves them out."""


def _likelihoods(
    uses: Mapping[Archive, Mapping[str, int]], counts: Mapping[Archive, Counts], smoothing: float
) -> dict[Archive, float]:
    """The logarithm of how much likelier some words are in each archive than in all of them together."""
    length = sum(counts[archive].length for archive in uses)
    totals = {word: sum(each[word] for each in uses.values()) for word in next(iter(uses.values()), ())}
    rates = {word: total / length for word, total in totals.items() if total}
    found = {}
    for archive, own in uses.items():
        ratios = (own[word] / counts[archive].length / rate for word, rate in rates.items())
        # Jelinek-Mercer smoothing: a word that an archive lacks costs it a fixed amount.
        likelihood = sum(math.log(smoothing + (1 - smoothing) * ratio) for ratio in ratios)
        # The words of a long message are far from independent.
        found[archive] = likelihood / math.sqrt(len(rates) or 1)
    return found


def fits_of(
    counts: Mapping[Archive, Counts], naming: Mapping[Archive, list[str]], tuning: ArchiveFit
) -> dict[Archive, float]:
    """The best few archives, the best first, each with its likelihood as a share of the best one's."""
    if len(counts) < 2:
        return dict.fromkeys(counts, 1.0)
    uses = {archive: {word: usage.uses for word, usage in each.usages.items()} for archive, each in counts.items()}
    stop_word_uses = {archive: each.stop_word_uses for archive, each in counts.items() if each.stop_word_uses}
    by_subject = _likelihoods(uses, counts, tuning.smoothing)
    by_phrasing = _likelihoods(stop_word_uses, counts, tuning.phrasing_smoothing)

    def score(archive: Archive) -> float:
        held = sum(map(bool, uses[archive].values())) / max(len(uses[archive]), 1)
        pages = max(archive.page_count, 1)
        return (
            tuning.subject_weight * by_subject[archive]
            # Bounded, as a chatty message about health is phrased just as a forum on grammar is.
            + tuning.phrasing_weight * math.tanh(by_phrasing.get(archive, 0))
            + tuning.held_weight * held
            + tuning.size_weight * math.log(pages / (pages + tuning.ample_pages))
            + tuning.name_weight * bool(naming[archive])
        )

    scores = {archive: score(archive) for archive in counts}
    best = heapq.nlargest(tuning.most, scores, key=scores.__getitem__)
    fits = {archive: math.exp(scores[archive] - scores[best[0]]) for archive in best}
    return {archive: fit for archive, fit in fits.items() if fit >= tuning.least}
