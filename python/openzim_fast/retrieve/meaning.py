"""Which embedder reads a question, and what do the archives' stored vectors say of it?"""

from collections.abc import Sequence
from contextlib import suppress

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.models.store import EMBEDDER, MULTILINGUAL_EMBEDDER, Model

Cosines = dict[int, dict[int, float]]
"""By the id of a page, and then by where a chunk starts in it."""


class Meaning:
    """For one question. Vectors of different models do not compare, so one embedder serves all archives."""

    def __init__(self, text: str, context: Context, *, is_english: bool) -> None:
        self.text, self._runner = text, context.services.reranker.runner
        self.model: Model | None = EMBEDDER if is_english else None
        self.indexes: dict[Archive, _core.VectorIndex] = {}
        self._vector: bytes | None = None
        for model in (EMBEDDER, MULTILINGUAL_EMBEDDER) if is_english else (MULTILINGUAL_EMBEDDER,):
            stored = {archive: context.indexes(archive).vectors[model].peek() for archive in context.archives}
            if indexes := {archive: index for archive, index in stored.items() if index}:
                self.model, self.indexes = model, indexes
                break

    def compare(self, texts: list[str]) -> list[float] | None:
        if self.model is None or (compared := self._runner.compare(self.model, self.text, texts)) is None:
            return None
        self._vector, cosines = compared
        return cosines

    def _vector_for(self, archive: Archive) -> bytes | None:
        if archive in self.indexes and self._vector is None:
            self.compare([])
        return self._vector if archive in self.indexes else None

    def nearest(self, archive: Archive, count: int) -> Cosines:
        # Here and below, another process may have just removed the index's files to build it afresh.
        with suppress(OSError):
            if vector := self._vector_for(archive):
                return _by_page(self.indexes[archive].nearest(vector, count))
        return {}

    def stored(self, archive: Archive, pages: Sequence[int]) -> Cosines:
        with suppress(OSError):
            if vector := self._vector_for(archive):
                return _by_page(self.indexes[archive].cosines(vector, pages))
        return {}


def _by_page(found: Sequence[tuple[tuple[int, int], float]]) -> Cosines:
    cosines: Cosines = {}
    for (page, chunk), cosine in found:
        cosines.setdefault(page, {})[chunk] = cosine
    return cosines
