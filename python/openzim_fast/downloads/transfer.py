"""Downloads one file under a temporary name, from one mirror after another, and renames it once it is whole."""

import hashlib
import logging
import os
import shutil
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import filelock
import httpx2
from tqdm import tqdm

from openzim_fast import _core
from openzim_fast.archives import checksum
from openzim_fast.archives.stamps import stamp
from openzim_fast.downloads.metalink import Source
from openzim_fast.downloads.web import FAILURES, DownloadError, number_in, reason_of
from openzim_fast.render.fence import inert
from openzim_fast.render.lines import size

_CHUNK = 1 << 20

log = logging.getLogger(__name__)


class _MirrorFailed(Exception):
    pass


class _CannotResume(_MirrorFailed):
    pass


def _bar(label: str, total: int | None, done: int = 0) -> "tqdm[Any]":
    return tqdm(
        desc=label, total=total, initial=done, unit="B", unit_scale=True, leave=False, disable=not sys.stderr.isatty()
    )


def is_whole(file: Path, source: Source) -> bool:
    """By the catalog's checksum, or else by the one that every archive ends in."""
    length = file.stat().st_size
    if source.size not in (None, length):
        return False
    if source.digest is None:
        try:
            _core.Zim([file])
            return checksum.check([file]).holds
        except _core.Damaged:
            return False
    digest = hashlib.new(source.digest.algorithm)
    with file.open("rb") as stream, _bar("Checking", length) as bar:
        while chunk := stream.read(_CHUNK):
            digest.update(chunk)
            bar.update(len(chunk))
    return digest.hexdigest() == source.digest.value


def _skipping(chunks: Iterable[bytes], count: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[count:]
        count = max(0, count - len(chunk))


class Transfer:
    def __init__(self, http: httpx2.Client, source: Source, target: Path) -> None:
        self._http, self._source, self._target = http, source, target
        self._partial = target.with_name(f"{target.name}.part")

    @property
    def received(self) -> int:
        found = stamp(self._partial)
        return found.size if found else 0

    def run(self) -> None:
        """What has arrived stays after any failure, and the next run goes on from there."""
        lock = self._partial.with_name(f"{self._partial.name}.lock")
        try:
            self._target.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(lock, blocking=False):
                try:
                    self._download()
                finally:
                    if not self.received:
                        self._partial.unlink(missing_ok=True)
            lock.unlink(missing_ok=True)
        except filelock.Timeout as error:
            raise DownloadError(f"Another `get` is downloading {self._target.name}. Let that one finish.") from error
        except OSError as error:
            advice = "Free some space or choose another folder with --to, and run this again."
            raise DownloadError(f"{self._target} cannot be written: {error.strerror}. {advice}") from error

    def _download(self) -> None:
        with self._partial.open("ab") as file:
            self._check_room(self._source.size, file)
            self._from_any_mirror(file)
            os.fsync(file.fileno())
        self._partial.replace(self._target)

    def _check_room(self, total: int | None, file: BinaryIO) -> None:
        needed, free = (total or 0) - file.tell(), shutil.disk_usage(self._target.parent).free
        if needed > free:
            raise DownloadError(
                f"{self._target.name} needs {size(needed)}, and {self._target.parent} has {size(free)} free. "
                "Free some space, or choose another folder with --to."
            )

    def _from_any_mirror(self, file: BinaryIO) -> None:
        # Each with whether it is worth taking the file's start from it again.
        queue = deque((mirror, False) for mirror in self._source.mirrors)
        reason, furthest = "", file.tell()
        while queue:
            (mirror, may_repeat), start = queue.popleft(), self._resume(file)
            try:
                self._fetch(mirror, file, may_repeat=may_repeat)
                if is_whole(self._partial, self._source):
                    return
                file.truncate(0)
                if start:
                    # The fault may be in what was there before.
                    queue.appendleft((mirror, may_repeat))
                    continue
                raise _MirrorFailed("its file fails the checksum")
            except _CannotResume:
                queue.append((mirror, True))
            except (_MirrorFailed, *FAILURES) as error:
                reason = reason_of(error)
                log.warning("%s", inert(f"The mirror {mirror} failed: {reason}."))
                # A connection that broke after a good stretch is worth another try.
                if isinstance(error, httpx2.TransportError) and self._resume(file) > furthest:
                    queue.append((mirror, may_repeat))
                furthest = max(furthest, self._resume(file))
        raise DownloadError(f"No mirror gave {self._target.name} whole; of the last, {reason}. Run this again later.")

    def _resume(self, file: BinaryIO) -> int:
        """Where to go on from: the end of the last whole piece."""
        end, source = file.seek(0, os.SEEK_END), self._source
        if source.size is not None and end > source.size:
            end = 0
        elif source.pieces and end != source.size:
            end -= end % source.piece_size
        file.truncate(end)
        return file.seek(end)

    def _fetch(self, mirror: str, file: BinaryIO, *, may_repeat: bool) -> None:
        start = file.tell()
        if start == self._source.size:
            return
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        with self._http.stream("GET", mirror, headers=headers) as response:
            if start and self._source.size is None and response.status_code == httpx2.codes.RANGE_NOT_SATISFIABLE:
                return
            chunks, sent_from = response.raise_for_status().iter_bytes(), 0
            if response.status_code == httpx2.codes.PARTIAL_CONTENT:
                if not response.headers.get("content-range", "").startswith(f"bytes {start}-"):
                    raise _MirrorFailed("it sent another part of the file")
                sent_from = start
            elif start and not may_repeat:
                raise _CannotResume
            length = number_in(response.headers.get("content-length"))
            total = self._source.size or (length and sent_from + length)
            self._check_room(total, file)
            self._write(_skipping(chunks, start - sent_from), file, total)

    def _write(self, chunks: Iterable[bytes], file: BinaryIO, total: int | None) -> None:
        held = bytearray()
        with _bar(self._target.name, total, file.tell()) as bar:
            for chunk in chunks:
                held += chunk
                bar.update(len(chunk))
                if total and file.tell() + len(held) > total:
                    raise _MirrorFailed("it sent more than the file has")
                while count := self._checked(held, file.tell()):
                    file.write(held[:count])
                    del held[:count]
        file.flush()
        if total and file.tell() < total:
            raise _MirrorFailed("it sent only part of the file")

    def _checked(self, held: bytearray, offset: int) -> int:
        """How many of these bytes can be written: a whole piece that is right, or all if pieces have no checksums."""
        source = self._source
        if not source.pieces or not held:
            return len(held)
        length = min(source.piece_size, (source.size or 0) - offset)
        if len(held) < length:
            return 0
        algorithm, value = source.pieces[offset // source.piece_size]
        if hashlib.new(algorithm, held[:length]).hexdigest() != value:
            raise _MirrorFailed("it sent wrong bytes")
        return length
