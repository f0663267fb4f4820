"""A child process that takes one marshalled request at a time, and gives a result or a failure for each."""

import marshal
import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, cast


class ChildEnded(Exception):
    def __init__(self, status: int | None) -> None:
        self.status = status
        """Negative for a signal."""


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.has_answered = False
        self._parent = os.getpid()

    @property
    def is_alive(self) -> bool:
        """To a forked process it is not, as the two would read each other's replies."""
        return self._parent == os.getpid() and self._process.poll() is None

    def exchange(self, request: bytes) -> tuple[Any, str | None]:
        try:
            self._requests.write(len(request).to_bytes(4) + request)
            self._requests.flush()
            result, failure = marshal.loads(self._replies.read(int.from_bytes(self._replies.read(4))))
        except (OSError, EOFError, ValueError) as error:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            raise ChildEnded(self._process.poll()) from error
        self.has_answered = True
        return result, failure

    def stop(self) -> None:
        if self._parent != os.getpid():
            return
        self._process.kill()
        with suppress(OSError), self._process:
            pass
