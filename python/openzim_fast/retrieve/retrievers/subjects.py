"""Proposes the pages that a question is known to be about. They need no score, as they are always read."""

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


def _retrieve(query: Query, archive: Archive, _count: int, _context: Context) -> Proposals:
    return Proposals({subject.path: 0.0 for subject in query.subjects if subject.archive is archive})


SUBJECTS = Retriever("subjects", _retrieve)
