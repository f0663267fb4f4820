"""Finds the pages whose chunks are nearest to a question in meaning, where an archive has vectors."""

from itertools import islice

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, _count: int, context: Context) -> Proposals:
    if query.meaning is None:
        return Proposals()
    tuning = context.parameters.models
    nearest = islice(query.meaning.nearest(archive, tuning.nearest_chunks).items(), tuning.nearest_pages)
    return Proposals({archive.zim.follow(page).path: max(0, *cosines.values()) for page, cosines in nearest})


VECTORS = Retriever("vectors", _retrieve)
