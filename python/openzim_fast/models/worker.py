"""Stages and runs the models for a parent process. If one runs out of memory, only this process ends."""

import marshal
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from openzim_fast.models.store import Model, ModelStore

if TYPE_CHECKING:
    from openzim_fast.models.encoder import Encoder

# About 15 MB.
_REMEMBERED_VECTORS = 6000


@cache
def _encoder(folder: str) -> "Encoder":
    from openzim_fast.models.encoder import Encoder

    return Encoder(Path(folder))


@lru_cache(_REMEMBERED_VECTORS)
def _vector(folder: str, text: str) -> bytes:
    return _encoder(folder).vector(text)


def _stage(store_folder: str, may_download: bool, model: tuple[Any, ...], force: bool) -> None:
    ModelStore(Path(store_folder), may_download=may_download).stage(Model(*model), force=force)


def _load(folder: str) -> None:
    _encoder(folder)


def _score(folder: str, query: str, texts: list[str]) -> list[float]:
    return _encoder(folder).score(query, texts)


def _embed(folder: str, texts: list[str]) -> bytes:
    return b"".join(_encoder(folder).on_all_cores(_encoder(folder).vector, texts))


def _compare(folder: str, query: str, texts: list[str]) -> tuple[bytes, list[float]]:
    """The query's vector, and its cosine with each text's."""
    own, *others = _encoder(folder).on_all_cores(lambda text: _vector(folder, text), [query, *texts])
    return own, _encoder(folder).cosines(own, others)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "stage": _stage,
    "load": _load,
    "score": _score,
    "embed": _embed,
    "compare": _compare,
}


def _read_requests(requests: queue.SimpleQueue[bytes]) -> None:
    """Apart from the work, so that not even a stalled download outlives the parent."""
    while size := int.from_bytes(sys.stdin.buffer.read(4)):
        requests.put(sys.stdin.buffer.read(size))
    os._exit(0)


def main() -> None:
    # What a library prints must not reach the parent as a reply.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # numpy's threads would only reserve memory.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Where memory runs out, Linux is to end this process and not the server.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    requests = queue.SimpleQueue[bytes]()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()
    while True:
        operation, *arguments = marshal.loads(requests.get())
        try:
            reply = marshal.dumps((_OPERATIONS[operation](*arguments), None))
        # Six libraries and the network can fail here, each with exceptions of its own.
        except Exception as error:  # noqa: BLE001
            reply = marshal.dumps((None, f"{type(error).__name__}: {error}"))
        replies.write(len(reply).to_bytes(4) + reply)
        replies.flush()


if __name__ == "__main__":
    main()
