"""Finds the pages that a question names, by title or by redirect. Each scores the share of the words that name it."""

import heapq

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, _count: int, context: Context) -> Proposals:
    if (shares := query.shares.get(archive)) is None:
        return Proposals()
    scores: dict[str, float] = {}
    for phrase, found in context.names(archive).mentions(query.text):
        # The question may have a name as "Plato's".
        share = sum(
            shares.get(word) or shares.get(f"{word}'s", 0) for word in query.terms.language.content_words(phrase)
        )
        scores[found.target.path] = max(scores.get(found.target.path, 0), share)
    return Proposals(dict(heapq.nlargest(context.parameters.most_mentions, scores.items(), key=lambda item: item[1])))


MENTIONS = Retriever("mentions", _retrieve)
