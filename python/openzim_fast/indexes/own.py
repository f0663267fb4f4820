"""What does the archive's own full-text index say?"""

import logging
import math
from collections.abc import Sequence
from typing import Any

from openzim_fast.archives.archive import Archive
from openzim_fast.archives.workers import POOL, WorkerError
from openzim_fast.errors import ArchiveError
from openzim_fast.lru import Lru

Words = Sequence[str]
_REMEMBERED_WORDS = 500
# A shorter prefix can take half a second to expand.
_SHORTEST_PREFIX = 3

log = logging.getLogger(__name__)


class OwnIndex:
    def __init__(self, archive: Archive) -> None:
        self._name, self._file, self._version = archive.name, str(archive.file), archive.zim.serial
        self._frequencies = Lru[int](_REMEMBERED_WORDS)
        self.exists: bool = self._call("exists", [])

    def _call(self, operation: str, queries: Sequence[tuple[Words, int]], seconds: float = math.inf) -> Any:
        texts = [(" ".join(words), limit) for words, limit in queries]
        try:
            return POOL.call(self._file, self._version, operation, texts, seconds)
        except WorkerError as error:
            # libzim's message may quote the archive, so it goes only to the log.
            log.warning("libzim failed on %s: %s", self._name, error)
            raise ArchiveError(
                f"The search index of {self._name} cannot be read. "
                "Download the archive again, or run `openzim-fast build index` on it.",
                archive=self._name,
                damage="its search index cannot be read",
            ) from error

    def frequencies(self, words: Words) -> list[int]:
        """How many pages hold each word. Remembered, as one question asks several times."""
        known = {word: count for word in words if (count := self._frequencies.get(word)) is not None}
        if missing := [word for word in words if word not in known]:
            for word, count in zip(missing, self._call("count", [([word], 0) for word in missing]), strict=True):
                known[word] = count
                self._frequencies.put(word, count)
        return [known[word] for word in words]

    def estimate(self, words: Words) -> int:
        """About how many pages hold every word."""
        return int(self._call("count", [(words, 0)])[0])

    def paths(self, queries: Sequence[tuple[Words, int]], seconds: float = math.inf) -> list[list[str]]:
        """For each query, up to so many pages that hold all its words. Stops short after `seconds`."""
        return list(self._call("paths", queries, seconds))

    def titles_with(self, prefix: str, limit: int) -> list[str]:
        """Pages with a word in their title that starts with `prefix`."""
        return list(self._call("titles", [([prefix], limit)])[0]) if len(prefix) >= _SHORTEST_PREFIX else []
