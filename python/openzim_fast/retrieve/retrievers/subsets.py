"""Imitates an OR query on an archive's own index, by fusing the ranks of up to forty AND queries."""

import heapq
import math
import time
from collections import defaultdict
from itertools import combinations

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import OwnWords
from openzim_fast.parameters import Subsets
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever

Words = tuple[str, ...]


def _retrieve(query: Query, archive: Archive, count: int, context: Context) -> Proposals:
    index, shares, tuning = context.word_index(archive), query.shares.get(archive), context.parameters.subsets
    if not isinstance(index, OwnWords) or not shares:
        return Proposals()
    subsets = _subsets({word: query.terms.stats[archive][word] or 0 for word in shares}, archive.page_count, tuning)
    requests = [
        (words, 2 * tuning.depth if len(words) >= tuning.long_query_words else tuning.depth) for words in subsets
    ]
    # Past the deadline, the later subsets go unanswered.
    answered = zip(subsets, index.index.paths(requests, context.deadline - time.monotonic()), strict=False)

    fused: dict[str, float] = defaultdict(float)
    held: dict[str, set[str]] = defaultdict(set)
    for words, paths in answered:
        share = sum(shares[word] for word in words)
        # Reciprocal rank fusion (Cormack et al. 2009).
        if len(words) == 1:
            gain, damping = tuning.single_word_gain * share, tuning.single_word_damping
        else:
            gain, damping = tuning.several_words_gain * share * share, tuning.several_words_damping
        for rank, path in enumerate(paths):
            fused[path] += gain / (rank + damping)
            held[path].update(words)
    # fsum gives the same result whatever the set's order, which differs from one process to the next.
    coverage = {path: math.fsum(map(shares.__getitem__, words)) for path, words in held.items()}
    scores = {path: fused[path] + coverage[path] for path in fused}
    return Proposals(_with_short_pages(scores, coverage, archive, count, tuning))


def _subsets(frequencies: dict[str, int], page_count: int, tuning: Subsets) -> list[Words]:
    """The most telling first. Each starts with its rarest word."""
    words = sorted(frequencies, key=frequencies.__getitem__)[: tuning.words]
    rare = max(tuning.rare_pages, tuning.rare_share * page_count)
    singles = [word for rank, word in enumerate(words) if rank < tuning.single_words or frequencies[word] <= rare]
    others = [
        *combinations(words, len(words) - 1),
        *combinations(words[: tuning.paired_words], 2),
        *combinations(singles, 1),
        *combinations(words[: tuning.tripled_words], 3),
    ]
    telling = (subset for subset in others if subset and frequencies[subset[0]] <= tuning.common_pages)
    return list(dict.fromkeys([tuple(words), *telling]))


def _with_short_pages(
    scores: dict[str, float], coverage: dict[str, float], archive: Archive, count: int, tuning: Subsets
) -> dict[str, float]:
    """Gives some of the places to short pages, in which having the words is no accident."""
    places = int(count * tuning.short_page_share)
    ranked = heapq.nlargest(tuning.most_sized, scores, key=scores.__getitem__)
    best, rest = ranked[: count - places], ranked[count - places :]
    sizes = zip(rest, archive.zim.sizes(rest, tuning.most_clusters) if places else (), strict=False)
    merit = {path: coverage[path] - tuning.size_penalty * math.log(size) for path, size in sizes if size}
    short = heapq.nlargest(places, merit, key=merit.__getitem__)
    lowest = scores[best[-1]] if best else 0
    return {path: scores[path] for path in best} | dict.fromkeys(short, lowest)


SUBSETS = Retriever("subsets", _retrieve)
