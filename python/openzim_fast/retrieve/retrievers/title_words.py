"""Finds titles that start with a word of the query, in an archive that has no index."""

from collections import defaultdict
from itertools import islice

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import TitleWords
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, _count: int, context: Context) -> Proposals:
    index, parameters = context.word_index(archive), context.parameters
    if not isinstance(index, TitleWords):
        return Proposals()
    scores: dict[str, float] = defaultdict(float)
    for word, share in islice(query.shares.get(archive, {}).items(), parameters.title_words):
        for found in index.titled_with(word, parameters.titles_per_word):
            scores[found.target.path] += share
    return Proposals(scores)


TITLE_WORDS = Retriever("title_words", _retrieve)
