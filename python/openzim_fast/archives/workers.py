"""Where does libzim run? In worker processes.

It maps files, so one that shrinks in the middle of a search kills the process with SIGBUS. It also
holds the GIL, so one slow search would freeze every other call.
"""

import atexit
import marshal
import os
import sys
import threading
from pathlib import Path
from typing import Any

from openzim_fast import _core
from openzim_fast.children import Child, ChildEnded
from openzim_fast.errors import Cancelled, ConfigError

_COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("search_worker.py")))
_MOST_WORKERS = max(4, min(os.cpu_count() or 1, 8))


class WorkerError(Exception):
    pass


def _exchange(worker: Child, request: bytes) -> tuple[Any, str | None]:
    try:
        return worker.exchange(request)
    except ChildEnded as error:
        # A crash ends it with a signal. Status 1 is Python's, for a failed import.
        if error.status == 1 and not worker.has_answered:
            raise ConfigError("libzim does not start. Reinstall it: pip install --force-reinstall libzim.") from error
        raise WorkerError("libzim crashed or hung on it") from error


class _Pool:
    """Starts a worker only when all others are busy."""

    def __init__(self) -> None:
        self._idle: list[Child] = []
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
                worker = Child(_COMMAND)
            try:
                result, failure = _exchange(worker, message)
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
