"""The page for people: a question box, the passages, and the articles that they cite."""

from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from openzim_fast.errors import NotFound, ZimError
from openzim_fast.library import Library
from openzim_fast.server.api import Handler, status_of, whole_number
from openzim_fast.server.guards import Throttle
from openzim_fast.server.web import articles, frame, replies

# An SVG may hold scripts and styles, so it is not among them.
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/avif")
_HEADERS = {
    "Content-Security-Policy": frame.POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# Against the rate limit. One article may have hundreds of pictures.
_PAGE_COST, _PICTURE_COST = 2, 0.1


def _home(library: Library, request: Request) -> Response:
    query = request.query_params.get("q", "")
    if not query.strip():
        return HTMLResponse(frame.page(replies.welcome(library)))
    offset = whole_number(request, "offset") or 0
    return HTMLResponse(frame.page(replies.body(library.ask(query, offset=offset), library), title=query, query=query))


def _article(library: Library, request: Request) -> Response:
    name, query = request.query_params.get("name", ""), request.query_params.get("q", "")
    if archive := request.query_params.get("main"):
        return RedirectResponse(frame.address(library.main_page(archive).match), 303)
    layout = library.layout(name)
    if layout.match.section_id:
        # Only an address can make a browser scroll to a section.
        return RedirectResponse(frame.address(layout.match, query), 303)
    body = articles.body(layout, library.marker(query, layout.match.archive), _PICTURES)
    return HTMLResponse(frame.page(body, title=layout.match.title, query=query))


def _picture(library: Library, request: Request) -> Response:
    match = library.resolve(request.query_params.get("name", ""))
    if match.mime_type not in _PICTURES:
        raise NotFound(f"{quote(match.path)} is no picture that this page shows.")
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(library.binary(match).data, media_type=match.mime_type, headers=headers)


def routes(library: Library, throttle: Throttle) -> list[Route]:
    def route(path: str, handler: Handler[Response], cost: float) -> Route:
        async def respond(request: Request) -> Response:
            try:
                await throttle(request, cost)
                response = await run_in_threadpool(handler, library, request)
            except ZimError as error:
                text = frame.page(frame.notes([str(error)]), query=request.query_params.get("q", ""))
                response = HTMLResponse(text, status_of(error))
            response.headers.update(_HEADERS)
            return response

        return Route(path, respond)

    return [
        route("/", _home, _PAGE_COST),
        route("/read", _article, _PAGE_COST),
        route("/picture", _picture, _PICTURE_COST),
    ]
