"""Headless Chromium, driven over its debugging pipe, and a loopback server for the pages that it renders."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote

Fetch = Callable[[str], tuple[str, bytes] | None]
"""From a path to a MIME type and a body."""

# The product runs no script and reaches nothing outside the archive, so neither does the browser.
_POLICY = "default-src 'self' data:; style-src 'self' 'unsafe-inline'; script-src 'none'; frame-src 'none'"
_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--window-size=1280,900"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@contextmanager
def serving(fetch: Fetch) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            found = fetch(unquote(self.path[1:]))
            mime_type, body = found or ("text/plain", b"")
            self.send_response(200 if found else 404)
            self.send_header("Content-Type", f"{mime_type}; charset=utf-8")
            self.send_header("Content-Security-Policy", _POLICY)
            self.send_header("Cache-Control", "max-age=3600")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Tab:
    def __init__(self, commands: int, replies: int) -> None:
        self._commands, self._replies = os.fdopen(commands, "wb"), replies
        self._buffer, self._last_id, self._has_loaded = bytearray(), 0, False
        self._session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def _receive(self) -> dict[str, Any]:
        searched = 0
        while (end := self._buffer.find(0, searched)) < 0:
            searched = len(self._buffer)
            if not (chunk := os.read(self._replies, 1 << 20)):
                raise SystemExit("Chromium has exited. Is it installed?")
            self._buffer += chunk
        message: dict[str, Any] = json.loads(self._buffer[:end])
        del self._buffer[: end + 1]
        self._has_loaded |= message.get("method") == "Page.loadEventFired"
        return message

    def call(self, method: str, **params: object) -> Any:
        self._last_id += 1
        self._commands.write(
            json.dumps({"id": self._last_id, "method": method, "params": params, **self._session}).encode()
        )
        self._commands.write(b"\0")
        self._commands.flush()
        while (message := self._receive()).get("id") != self._last_id:
            pass
        return message["result"]

    def load(self, url: str) -> None:
        self.call("Page.navigate", url=url)
        self._has_loaded = False
        while not self._has_loaded:
            self._receive()


@contextmanager
def chromium() -> Iterator[Tab]:
    (their_input, commands), (replies, their_output) = os.pipe(), os.pipe()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium reads its commands on descriptor 3 and answers on 4.
        shell = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*shell, *_FLAGS, f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stdin=their_input, stdout=their_output) as process:
            os.close(their_input)
            os.close(their_output)
            try:
                yield Tab(commands, replies)
            finally:
                process.terminate()
