"""Has a file changed since it was opened?"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    inode: int
    size: int
    modified_ns: int
    changed_ns: int


Stamps = dict[Path, Stamp | None]
"""`None` is a file that is not there."""


def stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def stamps_of(paths: Iterable[Path]) -> Stamps:
    return {path: stamp(path) for path in paths}


def have_changed(stamps: Stamps) -> bool:
    return any(stamp(path) != known for path, known in stamps.items())
