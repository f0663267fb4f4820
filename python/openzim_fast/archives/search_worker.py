"""Runs libzim's searches for a parent process: one marshalled request in, one reply out.

It runs as a script, apart from the package, so that it starts quickly.
"""

import marshal
import os
import signal
import sys
from functools import lru_cache
from typing import Any

from libzim.reader import Archive, set_cluster_cache_max_size
from libzim.search import Query, Searcher
from libzim.suggestion import SuggestionSearcher

# A damaged index can send Xapian round in circles. The alarm's default action ends this process.
PATIENCE = 60


@lru_cache(256)
def opened(file: str, _version: int) -> tuple[Archive, Searcher]:
    archive = Archive(file)  # type: ignore[arg-type]
    return archive, Searcher(archive)


def answer(file: str, version: int, operation: str, text: str, limit: int) -> Any:
    archive, searcher = opened(file, version)
    if operation == "exists":
        return archive.has_fulltext_index
    if operation == "titles":
        # Without a title index libzim would scan the directory instead.
        return list(SuggestionSearcher(archive).suggest(text).getResults(0, limit)) if archive.has_title_index else []
    search = searcher.search(Query().set_query(text))
    return search.getEstimatedMatches() if operation == "count" else list(search.getResults(0, limit))


def main() -> None:
    # libzim prints warnings on descriptor 1, so replies go out on a copy of it.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    alarm = getattr(signal, "alarm", lambda _: 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_cluster_cache_max_size(4 << 20)
    while size := int.from_bytes(sys.stdin.buffer.read(4)):
        request = marshal.loads(sys.stdin.buffer.read(size))
        alarm(PATIENCE)
        try:
            reply = marshal.dumps((answer(*request), None))
        # Cython maps each kind of C++ exception to another of Python's.
        except Exception as error:  # noqa: BLE001
            reply = marshal.dumps((None, ascii(str(error))))
        alarm(0)
        replies.write(len(reply).to_bytes(4) + reply)
        replies.flush()


if __name__ == "__main__":
    main()
