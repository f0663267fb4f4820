"""Ranks pages by BM25, straight from the posting lists of an archive's own index."""

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.indexes.words import PostingWords
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever

# An index has "-u" as "u", which many pages hold. Those that explain options also have these.
_OPTION_WORDS = ("option", "command")


def _retrieve(query: Query, archive: Archive, count: int, context: Context) -> Proposals:
    index, shares, tuning = context.word_index(archive), query.shares.get(archive), context.parameters.postings
    if not isinstance(index, PostingWords) or not shares:
        return Proposals()
    # Each archive's weights are shares of the whole question's, so one that lacks a word scores lower.
    total = sum(weight**tuning.weight_power for weight in query.terms.weights.values())
    weights = [(word, query.terms.weights[word] ** tuning.weight_power / total) for word in shares]
    if any(symbol.startswith("-") for symbol in query.terms.question.symbols):
        weights += [(word, tuning.option_words_weight) for word in _OPTION_WORDS if word not in shares]
    best = index.lists.best(weights, tuning.bm25, count, context.deadline)
    # A product's own manual need not keep naming it.
    named = sum(query.terms.weights.get(word, 0) ** tuning.weight_power for word in query.terms.naming[archive]) / total
    scores: dict[str, float] = {}
    clusters: set[int] = set()
    for (path, score), entry in zip(best, archive.entries_at([path for path, _ in best]), strict=True):
        if entry and (entry.cluster in clusters or len(clusters) < tuning.clusters_per_page * count):
            clusters.add(entry.cluster)
            scores[path] = (score + tuning.site_credit * named) ** tuning.score_sharpness
    return Proposals(scores)


POSTINGS = Retriever("postings", _retrieve)
