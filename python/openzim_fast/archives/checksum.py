"""Is an archive whole? Its last 16 bytes are the MD5 of all the others."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from openzim_fast import _core

_MD5_BYTES = 16


class Checksum(NamedTuple):
    holds: bool
    stored: str


def check(parts: Sequence[Path], progress: _core.Progress | None = None) -> Checksum:
    """libzim's own check would hold the GIL, and so stop the server, for as long as the read takes."""
    digest, last = hashlib.md5(usedforsecurity=False), b""
    for part in parts:
        with part.open("rb") as file:
            while chunk := file.read(1 << 20):
                if progress and progress.is_cancelled:
                    raise _core.Interrupted
                data = last + chunk
                digest.update(memoryview(data)[:-_MD5_BYTES])
                last = data[-_MD5_BYTES:]
    return Checksum(digest.digest() == last, last.hex())
