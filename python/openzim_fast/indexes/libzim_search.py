"""An archive's own index, through libzim, which wants every word and gives no scores."""

import logging
from collections.abc import Sequence
from typing import Any

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import ArchiveError

Words = Sequence[str]
# A shorter prefix can take half a second to expand.
_SHORTEST_PREFIX = 3

log = logging.getLogger(__name__)


def release_file(archive: Archive) -> None:
    from openzim_fast.archives.workers import POOL

    POOL.close_archive(archive.zim.serial)


class LibzimSearch:
    def __init__(self, archive: Archive, deadline: _core.Deadline) -> None:
        self._archive, self._deadline = archive, deadline

    def _call(self, operation: str, words: Words = (), limit: int = 0) -> Any:
        # A question needs no worker, and importing subprocess takes 4 ms.
        from openzim_fast.archives.workers import POOL, WorkerError

        archive = self._archive
        request = (str(archive.file), archive.zim.serial, operation, " ".join(words), limit)
        try:
            return POOL.call(request, self._deadline)
        except WorkerError as error:
            # libzim's message may quote the archive, so it goes only to the log.
            log.warning("libzim failed on %s: %s", archive.name, error)
            raise ArchiveError(
                f"The search index of {archive.name} cannot be read. "
                "Download the archive again, or run `openzim-fast build index` on it.",
                archive=archive.name,
                damage="its search index cannot be read",
            ) from error

    def has_index(self) -> bool:
        return bool(self._call("exists"))

    def estimate(self, words: Words) -> int:
        """About how many pages hold every word."""
        return int(self._call("count", words))

    def paths(self, words: Words, limit: int) -> list[str]:
        """The best pages that hold every word."""
        return list(self._call("paths", words, limit))

    def titles_with(self, prefix: str, limit: int) -> list[str]:
        """Pages with a word in their title that starts with `prefix`."""
        return list(self._call("titles", [prefix], limit)) if len(prefix) >= _SHORTEST_PREFIX else []
