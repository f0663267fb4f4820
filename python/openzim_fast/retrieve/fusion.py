"""Runs the retrievers, and merges what they propose into one list of candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.results import Row
from openzim_fast.retrieve.retriever import Proposals, Query, Retriever


@dataclass(slots=True)
class Candidate:
    """A page that may be worth reading."""

    archive: Archive
    path: str
    score: float = 0.0
    proposed_by: dict[str, float] = field(default_factory=dict)
    """What each retriever added to its score."""

    def row(self) -> Row:
        return {"page": f"{self.archive.name}/{self.path}", "score": self.score, **self.proposed_by}


class Fused(NamedTuple):
    candidates: list[Candidate]
    """Best first. Ties keep the order in which they were proposed."""
    estimates: dict[Archive, int]
    """For each archive that has more matching pages than were proposed."""


def fuse(
    query: Query, retrievers: Sequence[Retriever], archives: Iterable[Archive], count: int, context: Context
) -> Fused:
    """A page's score is the weighted sum of those that the retrievers gave it (CombSUM: Fox & Shaw 1994)."""
    candidates: dict[tuple[Archive, str], Candidate] = {}
    estimates = {}
    for archive in archives:
        if context.is_late() and candidates:
            break
        for retriever in retrievers:
            if not (weight := context.parameters.weight_of(retriever.name)):
                continue
            proposals = _retrieve(retriever, query, archive, count, context)
            if proposals.estimate is not None:
                estimates[archive] = proposals.estimate
            for path, score in proposals.scores.items():
                if (candidate := candidates.get((archive, path))) is None:
                    candidate = candidates[archive, path] = Candidate(archive, path)
                candidate.score += weight * score
                candidate.proposed_by[retriever.name] = weight * score
    return Fused(sorted(candidates.values(), key=lambda candidate: -candidate.score), estimates)


def _retrieve(retriever: Retriever, query: Query, archive: Archive, count: int, context: Context) -> Proposals:
    stage = f"retrieve: {retriever.name}"
    with context.trace.timing(stage), reading(archive.name):
        proposals = retriever.retrieve(query, archive, count, context)

    def rows() -> list[Row]:
        ranked = sorted(proposals.scores.items(), key=lambda item: -item[1])
        return [{"page": f"{archive.name}/{path}", "score": score} for path, score in ranked]

    context.trace.describe(stage, rows)
    return proposals
