"""For an index that only libzim can read: asks for all the words, and then without the commonest, one by one."""

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import LibzimWords
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever

# Each word costs a search. By judgement.
_MOST_WORDS = 8


def _retrieve(query: Query, archive: Archive, count: int, context: Context) -> Proposals:
    index, shares = context.word_index(archive), query.shares.get(archive)
    if not isinstance(index, LibzimWords) or not shares:
        return Proposals()
    words = sorted(shares, key=lambda word: -shares[word])[:_MOST_WORDS]
    scores: dict[str, float] = {}
    while words and len(scores) < count and not (scores and context.is_late()):
        held = sum(shares[word] for word in words)
        for path in index.holders(words, count).paths:
            scores.setdefault(path, held)
        words.pop()
    return Proposals(scores)


RAREST_WORDS = Retriever("rarest_words", _retrieve)
