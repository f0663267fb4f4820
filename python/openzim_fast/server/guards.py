"""Who may call over HTTP, and how often?"""

import asyncio
import base64
import hmac
import ipaddress
import time
from contextlib import suppress

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from openzim_fast.errors import ConfigError, ZimError
from openzim_fast.lru import Lru
from openzim_fast.settings import RateLimit, Settings

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_OPEN_PATHS = ("/healthz", "/readyz")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_exposure(settings: Settings) -> None:
    if settings.auth_token is not None and not settings.auth_token.strip():
        raise ConfigError("OPENZIM_MCP_AUTH_TOKEN is blank. Set it to a secret, or unset it.")
    if not (settings.auth_token or settings.insecure_disable_auth or _is_loopback(settings.host)):
        raise ConfigError(
            f"Serving on {settings.host!r} would open the archives to the network. Set OPENZIM_MCP_AUTH_TOKEN."
        )
    if any(each.strip() == "*" for each in (*settings.cors_origins, *settings.allowed_hosts)):
        raise ConfigError('"*" would turn off the Host or Origin check. List each host and origin by name.')


def _with_ports(host: str) -> list[str]:
    host = f"[{host}]" if host.count(":") > 1 and "[" not in host else host
    return [host] if ":" in host.rpartition("]")[2] else [host, f"{host}:*"]


class Gate:
    """Checks Host, Origin and the token before any route sees a request."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._token = settings.auth_token.encode() if settings.auth_token else None
        self._hosts = [
            form for host in (*_LOOPBACK_NAMES, settings.host, *settings.allowed_hosts) for form in _with_ports(host)
        ]
        self._origins = [origin.rstrip("/") for origin in settings.cors_origins]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope = {**scope, "path": scope["path"].rstrip("/") or "/"}
            if scope["path"] not in _OPEN_PATHS and (refusal := await self._refusal(Request(scope))):
                return await refusal(scope, receive, send)
        return await self._app(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        # On a wildcard bind, the address that the client reached is as good as a listed name.
        reached, *_ = request.scope.get("server") or ("localhost",)
        allowed = TransportSecuritySettings(
            allowed_hosts=[*self._hosts, *_with_ports(reached)], allowed_origins=self._origins
        )
        if refusal := await TransportSecurityMiddleware(allowed).validate_request(request):
            header, setting = ("Host", "ALLOWED_HOSTS") if refusal.status_code == 421 else ("Origin", "CORS_ORIGINS")
            message = f"This {header} is not allowed. The operator can list it in OPENZIM_MCP_{setting}."
            return JSONResponse({"error": message, "code": "forbidden"}, refusal.status_code)
        if self._token is None or hmac.compare_digest(_token_in(request), self._token):
            return None
        if _is_for_programs(request):
            challenge = {"WWW-Authenticate": "Bearer"}
            return JSONResponse(
                {
                    "error": "The token is missing or wrong. Send the header Authorization: Bearer TOKEN.",
                    "code": "unauthorized",
                },
                401,
                challenge,
            )
        challenge = {"WWW-Authenticate": 'Basic realm="Any name, and the token as the password", charset="UTF-8"'}
        return PlainTextResponse("Sign in with any name, and this server's token as the password.", 401, challenge)


def _is_for_programs(request: Request) -> bool:
    return bool(request.scope["path"].startswith(("/mcp", "/api/")))


def _token_in(request: Request) -> bytes:
    """A browser can only send it as a password. It then sends it unasked, so that opens nothing that takes a POST."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.strip().encode("latin-1")
    if scheme.lower() == "basic" and request.scope["path"] != "/mcp":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return b""


class Throttle:
    """A token bucket for each client address. A call that finds it empty waits its turn, unless the queue is long."""

    def __init__(self, settings: RateLimit) -> None:
        self._settings = settings
        self._buckets = Lru[tuple[float, float]](10_000)

    async def __call__(self, request: Request | None, cost: float) -> None:
        if not self._settings.enabled:
            return
        key, now = request and request.client and request.client.host, time.monotonic()
        rate, burst = self._settings.requests_per_second, self._settings.burst_size
        tokens, then = self._buckets.get(key) or (burst, now)
        # What is owed counts below zero, so that each call waits for those before it.
        tokens = min(burst, tokens + (now - then) * rate) - cost
        wait = -tokens / rate
        if (excess := wait - self._settings.max_wait_seconds) > 0:
            retry = round(excess + 0.005, 2)
            raise ZimError(f"Too many calls. Try again in {retry} s.", "rate_limited", retry_after_seconds=retry)
        self._buckets.put(key, (tokens, now))
        if wait > 0:
            await asyncio.sleep(wait)
