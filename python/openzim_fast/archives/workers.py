"""Where does libzim run? In worker processes.

It maps files, so one that shrinks in the middle of a search kills the process with SIGBUS. It also
holds the GIL, so one slow search would freeze every other call.
"""

import atexit
import errno
import marshal
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from openzim_fast import _core
from openzim_fast.children import Child, ChildEnded
from openzim_fast.errors import Cancelled, ConfigError

_COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("search_worker.py")))
# By SIGKILL, which is how a system that is out of memory ends a process.
_KILLED = -9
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
        if error.status == _KILLED:
            raise OSError(errno.ENOMEM, "libzim's process was killed") from error
        raise WorkerError("libzim crashed or hung on it") from error


class _Pool:
    """Starts a worker only when all others are busy."""

    def __init__(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        self._idle: list[Child] = []
        self._busy: dict[Child, list[int]] = {}
        """Each with the archives that it is to close when it is done."""
        self._lock = threading.Lock()
        self._places = threading.Semaphore(_MOST_WORKERS)

    def call(self, request: tuple[str | int, ...], deadline: _core.Deadline) -> Any:
        with self._places:
            if deadline.is_cancelled:
                raise Cancelled
            result, failure = self._use(self._take(), request)
        if failure:
            raise WorkerError(failure)
        return result

    def _take(self) -> Child:
        with self._lock:
            worker = self._idle.pop() if self._idle else None
            if worker is None or not worker.is_alive:
                worker = Child(_COMMAND)
            self._busy[worker] = []
            return worker

    def _use(self, worker: Child, request: tuple[str | int, ...]) -> tuple[Any, str | None]:
        try:
            return _exchange(worker, marshal.dumps(request))
        except BaseException:
            # Even after Ctrl-C, as its reply would be taken for the next call's.
            worker.stop()
            raise
        finally:
            self._give_back(worker)

    def _give_back(self, worker: Child) -> None:
        with self._lock:
            serials = self._busy[worker]
            is_kept = worker.is_alive and len(self._idle) + len(self._busy) <= _MOST_WORKERS
            serial = serials.pop() if serials and is_kept else None
            if serial is None:
                del self._busy[worker]
                if is_kept:
                    return self._idle.append(worker)
        if serial is None:
            return worker.stop()
        # A worker that fails here is stopped, which closes the file too.
        with suppress(WorkerError, OSError):
            self._use(worker, ("", serial, "close", "", 0))
        return None

    def close_archive(self, serial: int) -> None:
        """Makes each worker let go of a file that was deleted or replaced. It keeps the others open."""
        with self._lock:
            idle, self._idle = self._idle, []
            self._busy.update((worker, []) for worker in idle)
            for serials in self._busy.values():
                serials.append(serial)
        for worker in idle:
            self._give_back(worker)

    def stop(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()


POOL = _Pool()
atexit.register(POOL.stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=POOL.start_afresh)
