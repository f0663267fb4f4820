"""Ranks passages and whole pages by BM25 in our own index, where an archive has one."""

from collections import defaultdict

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import PassageWords
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, count: int, context: Context) -> Proposals:
    index, shares, parameters = context.word_index(archive), query.shares.get(archive), context.parameters
    if not isinstance(index, PassageWords) or not shares:
        return Proposals()
    by_passage = index.index.best(list(shares), whole_pages=False, limit=parameters.passages_per_page * count)
    by_page = index.index.best(list(shares), whole_pages=True, limit=count)
    scores: dict[int, float] = defaultdict(float)
    for hits, weight in ((by_passage, 1.0), (by_page, parameters.whole_page_weight)):
        # From the worst to the best, so that each page keeps its best hit.
        for id_, score in dict(reversed(hits)).items():
            scores[id_] += weight * (score / hits[0][1]) ** parameters.score_sharpness
    # An archive that lacks some of the words must not score as one that has them all.
    held = sum(shares.values()) ** 2
    return Proposals({archive.zim.follow(id_).path: held * score for id_, score in scores.items()})


PASSAGE_INDEX = Retriever("passage_index", _retrieve)
