"""Where does libzim run? In worker processes.

It maps files, so one that shrinks in the middle of a search kills the process with SIGBUS. It also
holds the GIL, so one slow search would freeze every other call.
"""

import atexit
import marshal
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from openzim_fast import _core
from openzim_fast.errors import Cancelled, ConfigError

_MOST_WORKERS = max(4, min(os.cpu_count() or 1, 8))


class WorkerError(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("search_worker.py"))]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._has_answered = False

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def exchange(self, request: bytes) -> tuple[Any, str | None]:
        try:
            self._requests.write(len(request).to_bytes(4) + request)
            self._requests.flush()
            result, failure = marshal.loads(self._replies.read(int.from_bytes(self._replies.read(4))))
        except (OSError, EOFError, ValueError) as error:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            # A crash ends it with a signal. Status 1 is Python's, for a failed import.
            if self._process.poll() == 1 and not self._has_answered:
                raise ConfigError(
                    "libzim does not start. Reinstall it: pip install --force-reinstall libzim."
                ) from error
            raise WorkerError("libzim crashed or hung on it") from error
        self._has_answered = True
        return result, failure

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


class _Pool:
    """Starts a worker only when all others are busy."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._generation = 0
        self._lock = threading.Lock()
        self._places = threading.Semaphore(_MOST_WORKERS)

    def call(self, request: tuple[str | int, ...], deadline: _core.Deadline) -> Any:
        message = marshal.dumps(request)
        with self._places:
            if deadline.is_cancelled:
                raise Cancelled
            with self._lock:
                worker, generation = self._idle.pop() if self._idle else None, self._generation
            if worker is None or not worker.is_alive:
                worker = _Worker()
            try:
                result, failure = worker.exchange(message)
            except BaseException:
                # Even after Ctrl-C, as its reply would be taken for the next call's.
                worker.stop()
                raise
            with self._lock:
                if generation == self._generation:
                    self._idle.append(worker)
                else:
                    worker.stop()
        if failure:
            raise WorkerError(failure)
        return result

    def retire(self) -> None:
        """Ends all workers, so that they let go of files that were deleted or replaced."""
        with self._lock:
            self._generation += 1
            while self._idle:
                self._idle.pop().stop()


POOL = _Pool()
atexit.register(POOL.retire)
