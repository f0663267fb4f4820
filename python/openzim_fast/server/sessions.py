"""Sessions that cost nothing. Clients often abandon theirs, so an id is given out and never stored.

All that we need one for is to tell whose call a `notifications/cancelled` means.
"""

import secrets
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import mcp_types as types
from mcp.server import ServerRequestContext
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from openzim_fast import _core

_HEADER = "mcp-session-id"


class SessionIds:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != "/mcp":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if scope["method"] == "DELETE" and _HEADER in headers:
            return await Response()(scope, receive, send)
        # Only a handshake comes with neither header.
        is_new = _HEADER not in headers and "mcp-protocol-version" not in headers

        async def with_id(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                MutableHeaders(scope=message)[_HEADER] = secrets.token_hex(16)
            await send(message)

        return await self._app(scope, receive, with_id if is_new else send)


class RunningCalls:
    """Over HTTP, where each request is on its own. On other transports the SDK cancels the call's task."""

    def __init__(self) -> None:
        self._deadlines: dict[Hashable, _core.Deadline] = {}

    @contextmanager
    def running(self, context: ServerRequestContext[Any, Any], deadline: _core.Deadline) -> Iterator[None]:
        key = (_session_of(context), context.request_id)
        if key[0]:
            self._deadlines[key] = deadline
        try:
            yield
        finally:
            self._deadlines.pop(key, None)

    async def cancel(self, context: ServerRequestContext[Any, Any], params: types.CancelledNotificationParams) -> None:
        if deadline := self._deadlines.get((_session_of(context), params.request_id)):
            deadline.cancel()


def _session_of(context: ServerRequestContext[Any, Any]) -> str | None:
    session: str | None = getattr(context.request, "headers", {}).get(_HEADER)
    return session
