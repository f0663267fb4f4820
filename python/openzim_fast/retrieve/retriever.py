"""What a retriever is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.query.plans import Search
from openzim_fast.retrieve.meaning import Meaning
from openzim_fast.retrieve.terms import Shares, Terms


class Subject(NamedTuple):
    """A page that a question is known to be about."""

    archive: Archive
    path: str
    attribute: str | None = None
    """What is asked of it, if anything. Empty asks what it is."""


class Query(NamedTuple):
    text: str
    terms: Terms
    shares: Mapping[Archive, Shares]
    """The words to look for in each archive that takes part."""
    scorer: _core.Scorer
    subjects: Sequence[Subject] = ()
    search: Search | None = None
    meaning: Meaning | None = None


class Proposals(NamedTuple):
    scores: Mapping[str, float] = {}
    """By path. A page that fits the whole query well should score about 1, before its retriever's weight."""
    estimate: int | None = None
    """How many pages would match in all, if that is more than were proposed."""


class Retriever(NamedTuple):
    name: str
    """In the trace, and in `Parameters.retriever_weights`."""
    retrieve: Callable[[Query, Archive, int, Context], Proposals]
    """Proposes about that many pages, or none if it does not apply to the archive."""
