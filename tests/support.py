"""Ways to reach the product as its users do."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from openzim_fast import Library, Settings
from openzim_fast.server.app import create_server

SHARED = Path(__file__).resolve().parents[2] / "shared"
COMMAND = [sys.executable, "-m", "openzim_fast"]


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent")
    return SHARED / path


def program(name):
    if not (found := shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.skip(f"{name} is not installed")
    return found


def environment(**settings):
    """`cache__dir=x` stands for OPENZIM_MCP_CACHE__DIR=x."""
    return {**os.environ, **{f"OPENZIM_MCP_{name.upper()}": str(value) for name, value in settings.items()}}


def open_library(paths, **settings):
    return Library(paths, Settings.from_env(environment(**settings)))


def only_archive(library):
    return library.services.catalog.snapshot().one(None)


def indexes_of(library):
    return library.services.indexes.of(only_archive(library))


def run(*arguments, under=(), **settings):
    """`under` is a program to run it with, such as one that sets a limit."""
    command = [*under, *COMMAND, *map(str, arguments)]
    return subprocess.run(
        command,
        env=environment(**settings),
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        timeout=120,
    )


def stdio(*arguments, **settings):
    return StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], *map(str, arguments)], env=environment(**settings)
    )


def with_client(server, use, **options):
    async def session():
        async with Client(server, **options) as client:
            return await use(client)

    return asyncio.run(session())


def call_tool(library, tool, **arguments):
    return with_client(create_server(library), lambda client: client.call_tool(tool, arguments))


def traced(served, log, preamble="pass"):
    """The same server under strace, so that libzim and the Rust core are watched as well as Python."""
    script = f"import sys; {preamble}; from openzim_fast.cli import main; main()"
    watch = ["-f", "-o", str(log), "-e", "trace=%network"]
    served.command, served.args = program("strace"), [*watch, sys.executable, "-c", script, *served.args[2:]]
    return served


def body(result):
    return json.loads(result.content[0].text)


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while not (outcome := check()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return outcome


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def fetch(url, payload=None, **headers):
    """The status, the headers and the body."""
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream", **headers}
    request = urllib.request.Request(url, payload and json.dumps(payload).encode(), headers)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode(errors="replace")


def call_message(tool, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def post_call(url, tool, **arguments):
    """One tool call to a stateless server."""
    return json.loads(fetch(f"{url}/mcp", call_message(tool, **arguments))[2])["result"]


def is_up(url):
    with suppress(OSError):
        return fetch(f"{url}/healthz")[0] == 200


@contextmanager
def http_server(*arguments, **settings):
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [*COMMAND, *map(str, arguments), "--transport", "http", "--port", str(port)]
    with subprocess.Popen(command, env=environment(**settings), stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_up(url))
            yield url, process
        finally:
            process.terminate()


def at_terminal(*arguments):
    """All that a command shows there."""
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 120))
    shown = b""
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
    os.close(ours)
    return shown.decode()
