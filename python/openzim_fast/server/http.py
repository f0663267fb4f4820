"""MCP over Streamable HTTP, on the SDK's own app, with the web page and the JSON API beside it."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
from functools import partial

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from openzim_fast import logs
from openzim_fast.errors import ConfigError
from openzim_fast.library import Library
from openzim_fast.server import api, web
from openzim_fast.server.app import create_server
from openzim_fast.server.guards import Gate, Throttle, check_exposure
from openzim_fast.server.sessions import SessionIds
from openzim_fast.settings import Settings

log = logging.getLogger(__name__)


def create_app(library: Library) -> ASGIApp:
    settings = library.settings
    check_exposure(settings)

    async def alive(_: Request) -> JSONResponse:
        return JSONResponse({"status": "ok"})

    def ready(_: Request) -> JSONResponse:
        is_ready = any(os.access(root, os.R_OK) for root in library.services.catalog.roots)
        return JSONResponse({"status": "ready" if is_ready else "not ready"}, 200 if is_ready else 503)

    throttle = Throttle(settings.rate_limit)
    routes = [
        Route("/healthz", alive),
        Route("/readyz", ready),
        *api.routes(library, throttle),
        *web.routes(library, throttle),
    ]
    app: ASGIApp = create_server(library, throttle).streamable_http_app(
        json_response=True,
        json_cancel_on_disconnect=True,
        stateless_http=True,
        # The gate runs these same checks, on every bind and before the token is looked at.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        custom_starlette_routes=routes,
    )
    if not settings.stateless_http and settings.workers == 1:
        app = SessionIds(app)
    return CORSMiddleware(
        Gate(app, settings),
        allow_origins=[origin.rstrip("/") for origin in settings.cors_origins],
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],
        expose_headers=["Mcp-Session-Id"],
    )


def _end_with_parent() -> None:
    """Or a worker would keep the port after its parent was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)


def _worker_app(paths: list[str], settings: Settings) -> ASGIApp:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logs.to_stderr(settings.logging.level)
    return create_app(Library(paths, settings))


def _check_address(settings: Settings) -> None:
    """uvicorn would only log the error's number."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        socket.create_server((settings.host, settings.port), family=family).close()
    except OSError as error:
        raise ConfigError(f"The server cannot listen: {error.strerror}. Choose another --port or --host.") from error


def serve(library: Library, paths: list[str]) -> None:
    settings = library.settings
    check_exposure(settings)
    factory = partial(_worker_app, paths, settings) if settings.workers > 1 else partial(create_app, library)
    config = uvicorn.Config(
        factory,
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        log_level=settings.logging.level,
        access_log=False,
        # Open subscription streams never end by themselves.
        timeout_graceful_shutdown=3,
    )
    _check_address(settings)
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    log.info("The web page is at http://%s:%d, and MCP at /mcp.", host, settings.port)
    if settings.workers > 1:
        from uvicorn.supervisors import Multiprocess

        Multiprocess(config, sockets=[config.bind_socket()]).run()
    else:
        uvicorn.Server(config).run()
