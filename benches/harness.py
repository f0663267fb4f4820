"""What the benchmark scripts share: servers to call, a stopwatch, and tables."""

import http.client
import json
import os
import shlex
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

# The question sets belong to the quality gate.
sys.path.append(str(Path(__file__).resolve().parents[1] / "eval"))
from judging import SHARED as SHARED
from judging import archive_for as archive_for
from judging import questions as questions
from openzim_fast import Library
from openzim_fast.archives.archive import Archive

T = TypeVar("T")
OURS = shlex.quote(str(Path(sys.executable).with_name("openzim-fast")))


def archive_of(library: Library, name: str | None = None) -> Archive:
    return library.services.catalog.snapshot().one(name)


def stdio_server(command: str) -> Any:
    """The outside judge's client, which adds nothing to the time that it measures."""
    sys.dont_write_bytecode = True
    sys.path.append(str(SHARED / "tools"))
    from mcp_stdio import Server

    return Server(command)


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    saved = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def listening(command: str, port: int) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(shlex.split(command), stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(300):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()


@contextmanager
def http_server(arguments: str) -> Iterator[tuple[int, subprocess.Popen[bytes]]]:
    port = free_port()
    with (
        environment(OPENZIM_MCP_STATELESS_HTTP="true", OPENZIM_MCP_RATE_LIMIT__ENABLED="false"),
        listening(f"{OURS} {arguments} --transport http --port {port}", port) as process,
    ):
        yield port, process


class HttpClient:
    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def call(self, tool: str, **arguments: object) -> tuple[str, bool]:
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self._connection.request("POST", "/mcp", json.dumps(message).encode(), headers)
        result = json.load(self._connection.getresponse())["result"]
        return result["content"][0]["text"], result["isError"]


def times_ms(work: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(1e3 * (time.perf_counter() - start))
    return times


def median_ms(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    return statistics.median(times_ms(work, inputs))


def percentile(values: Sequence[float], percent: int) -> float:
    return statistics.quantiles(values, n=100)[percent - 1]


def memory_mb(pid: int, field: str = "VmHWM") -> float:
    """Of a process and its workers together."""
    children = (
        int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
    )
    own = int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024
    return own + sum(memory_mb(child, field) for child in children)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> str:
        return f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 3}f}" if isinstance(value, float) else str(value)

    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(cell, row)), "|", flush=True)
    print()
