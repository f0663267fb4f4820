"""The pages whose passages compete to answer a question, with what is known of each."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field

from openzim_fast import _core
from openzim_fast.archives import editions
from openzim_fast.archives.archive import Archive
from openzim_fast.parameters import Parameters
from openzim_fast.retrieve.loading import Loaded
from openzim_fast.retrieve.meaning import Meaning
from openzim_fast.retrieve.retriever import Query
from openzim_fast.retrieve.retrievers.mentions import MENTIONS
from openzim_fast.retrieve.retrievers.subjects import SUBJECTS
from openzim_fast.retrieve.retrievers.vectors import VECTORS


@dataclass(slots=True)
class Contender:
    archive: Archive
    page: _core.Page
    prior: float
    named: float
    archive_fit: float
    attribute: str | None = None
    cosines: dict[int, float] = field(default_factory=dict)
    """Of its chunks, by where they start."""
    proposed: list[int] = field(default_factory=list)
    """The chunks that compete even if they have none of the question's words."""

    @property
    def for_core(self) -> tuple[_core.Page, float, float, float, str, str | None, list[int]]:
        site = " ".join(self.archive.name_words)
        return self.page, self.prior, self.named, self.archive_fit, site, self.attribute, self.proposed


def contenders_of(loaded: Sequence[Loaded], query: Query, parameters: Parameters) -> list[Contender]:
    """Each page once. Its prior is what its words scored, as a share of the best."""
    attributes = {(subject.archive, subject.path): subject.attribute for subject in query.subjects}
    by_words = [each.candidate.score - each.candidate.proposed_by.get(VECTORS.name, 0) for each in loaded]
    best, found = max(by_words) or 1, dict[tuple[Archive, int], Contender]()
    for (candidate, _, page), score in zip(loaded, by_words, strict=True):
        if page is None:
            continue
        archive, is_subject = candidate.archive, SUBJECTS.name in candidate.proposed_by
        # Nothing is known against an archive that cannot count.
        unfit = parameters.archive_fit.least if query.terms.is_counted(archive) and not is_subject else 1.0
        fit = query.terms.fits.get(archive, unfit)
        named = candidate.proposed_by.get(MENTIONS.name, 0) / (parameters.weight_of(MENTIONS.name) or 1)
        if is_subject:
            found[archive, page.id] = Contender(archive, page, 1.0, named, fit, attributes[archive, candidate.path])
        else:
            found.setdefault((archive, page.id), Contender(archive, page, score / best, named, fit))
    if query.terms.is_foreign and not (query.meaning and query.meaning.indexes):
        # Only its names are understood, so the best reply is what the likeliest of those is.
        for each in [each for each in found.values() if each.named][:1]:
            each.attribute = ""
    fresh = editions.without_stale_copies(list(found.values()), lambda each: (each.archive, each.page.title))
    return [each for each in fresh if each.archive.site.may_answer(each.page)] or fresh


def propose_by_meaning(contenders: Sequence[Contender], meaning: Meaning, count: int) -> None:
    """The `count` nearest of the chunks that have vectors, and the lead of each page that has none."""
    for archive in meaning.indexes:
        own = [each for each in contenders if each.archive is archive]
        stored = meaning.stored(archive, [each.page.id for each in own])
        for each in own:
            each.cosines = stored.get(each.page.id, {})
    chunks = (
        (cosine, number, chunk) for number, each in enumerate(contenders) for chunk, cosine in each.cosines.items()
    )
    for _, number, chunk in heapq.nlargest(count, chunks):
        contenders[number].proposed.append(chunk)
    for each in contenders:
        if not each.cosines and (lead := each.page.lead_chunk) is not None:
            each.proposed.append(lead)
