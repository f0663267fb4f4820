"""Runs libzim's searches for a parent process: one marshalled request in, one reply out.

It runs as a script, apart from the package, so that it starts quickly.
"""

import marshal
import os
import signal
import sys
from typing import Any

from libzim.reader import Archive, set_cluster_cache_max_size
from libzim.search import Query, Searcher
from libzim.suggestion import SuggestionSearcher

# A damaged index can send Xapian round in circles. The alarm's default action ends this process.
PATIENCE = 60
MOST_OPEN = 256
# An archive takes two or three. The rest is room for the parts of split ones.
FILES_PER_ARCHIVE = 6


# By the number of their opening in the parent, the last used last.
OPEN: dict[int, tuple[Archive, Searcher]] = {}


def most_kept() -> int:
    if sys.platform == "win32":
        # There, a file that libzim has open cannot be replaced or deleted.
        return 0
    return min(MOST_OPEN, os.sysconf("SC_OPEN_MAX") // FILES_PER_ARCHIVE)


def opened(file: str, serial: int) -> tuple[Archive, Searcher]:
    if serial not in OPEN:
        archive = Archive(file)  # type: ignore[arg-type]
        OPEN[serial] = archive, Searcher(archive)
    OPEN[serial] = OPEN.pop(serial)
    return OPEN[serial]


def answer(file: str, serial: int, operation: str, text: str, limit: int) -> Any:
    if operation == "close":
        return OPEN.pop(serial, None) is not None
    # libzim opens each part of a split archive, and its errors do not say when that runs into the limit.
    if file.endswith(".zimaa") and serial not in OPEN:
        OPEN.clear()
    try:
        return search(*opened(file, serial), operation, text, limit)
    finally:
        while len(OPEN) > most_kept():
            del OPEN[next(iter(OPEN))]


def search(archive: Archive, searcher: Searcher, operation: str, text: str, limit: int) -> Any:
    if operation == "exists":
        return archive.has_fulltext_index
    if operation == "titles":
        # Without a title index libzim would scan the directory instead.
        return list(SuggestionSearcher(archive).suggest(text).getResults(0, limit)) if archive.has_title_index else []
    found = searcher.search(Query().set_query(text))
    return found.getEstimatedMatches() if operation == "count" else list(found.getResults(0, limit))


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
