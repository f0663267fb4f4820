"""Finds the pages that a question names, by title or by redirect. Each scores the share of the words that name it."""

import heapq

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, _count: int, context: Context) -> Proposals:
    if (shares := query.shares.get(archive)) is None:
        return Proposals()
    scores: dict[str, float] = {}
    # A comparison needs the page of each thing, however light its word is.
    compared: dict[str, list[str]] = {word: [] for word in query.terms.question.compared}
    for phrase, found in context.names(archive).mentions(query.text):
        words, path = query.terms.language.content_words(phrase), found.target.path
        # The question may have a name as "Plato's".
        share = sum(shares.get(word) or shares.get(f"{word}'s", 0) for word in words)
        scores[path] = max(scores.get(path, 0), share)
        for word in compared.keys() & words:
            compared[word].append(path)
    best = heapq.nlargest(context.parameters.most_mentions, scores, key=scores.__getitem__)
    best += [max(paths, key=scores.__getitem__) for paths in compared.values() if paths]
    return Proposals({path: scores[path] for path in best})


MENTIONS = Retriever("mentions", _retrieve)
