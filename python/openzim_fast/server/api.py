"""JSON over HTTP, for programs without MCP. Each route is one method of `Library`, and gives what `--json` prints."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from openzim_fast import _core, results
from openzim_fast.errors import ArchiveError, InvalidRequest, NotFound, UnreadableEntry, ZimError
from openzim_fast.library import Library
from openzim_fast.operations.ask import SMALLEST_BUDGET
from openzim_fast.operations.paging import MOST_ITEMS
from openzim_fast.render.fence import to_json
from openzim_fast.resolve.resolver import LONGEST_NAME
from openzim_fast.retrieve.retrievers.all_words import DEEPEST
from openzim_fast.server.guards import Throttle

T = TypeVar("T")
Handler = Callable[[Library, Request], T]
Schema = dict[str, Any]

_LARGEST_NUMBER = 2**31
_STATUSES = {NotFound: 404, InvalidRequest: 400, UnreadableEntry: 422, ArchiveError: 503}
_BY_CODE = {"rate_limited": 429, "unknown_archive": 404, "missing_archive": 404}
_MEANINGS = {
    400: "A parameter is wrong",
    401: "The token is missing or wrong",
    404: "There is no such archive, entry or section",
    422: "The entry cannot be read as text",
    429: "Too many calls",
    503: "The archive cannot be read",
}


class Failure(msgspec.Struct):
    error: str
    """The cause and the next step."""
    code: str = "error"


def _text(description: str) -> Schema:
    return {"type": "string", "maxLength": LONGEST_NAME, "description": description}


def _number(description: str, least: int, most: int = _LARGEST_NUMBER) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most, "description": description}


class _Endpoint(NamedTuple):
    method: str
    """Of `Library`. It takes the first parameter by position, and the others by name."""
    summary: str
    parameters: dict[str, Schema]
    result: Any


_ARCHIVE = _text("The name of one archive. The default is all.")
_LIMIT = _number("How many passages or hits", 1, MOST_ITEMS)
_OFFSET = _number("How many to skip", 0, DEEPEST - MOST_ITEMS)
_ENDPOINTS = (
    _Endpoint(
        "ask",
        "Answers a question, or shows a topic. `text` is the whole reply, for a model to read.",
        {
            "q": _text("A question, a topic or a command in plain words"),
            "archive": _ARCHIVE,
            "limit": _LIMIT,
            "offset": _OFFSET,
            "content_offset": _number("Where to go on in an article", 0),
            "cursor": _text("From an earlier reply"),
            "budget": _number("The most characters in `text`. The default is 6000.", SMALLEST_BUDGET),
        },
        results.Reply,
    ),
    _Endpoint(
        "search",
        "Lists the articles that hold some words.",
        {"q": _text("Words, with any search operators"), "archive": _ARCHIVE, "limit": _LIMIT, "offset": _OFFSET},
        results.Listing[results.Hit],
    ),
    _Endpoint(
        "read",
        "Gives an article, or one section of it, as Markdown.",
        {"name": _text("A title, a path or a citation"), "archive": _ARCHIVE, "section": _text("Its id or heading")},
        results.Article,
    ),
)
_KINDS_OF_RESULT = (
    *(results.Answer, results.Topic, results.Choices, results.Article, results.Outline),
    *(results.Binary, results.Advice, results.Listing[Any]),
)


def status_of(error: ZimError) -> int:
    by_kind = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return _BY_CODE.get(error.code) or next(by_kind, 500)


def whole_number(request: Request, name: str, least: int = 0, most: int = _LARGEST_NUMBER) -> int | None:
    if (text := request.query_params.get(name)) is None:
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= len(str(most)) and least <= int(text) <= most):
        raise InvalidRequest(f"{name} must be a whole number from {least} to {most}.")
    return int(text)


def _call(endpoint: _Endpoint, library: Library, request: Request) -> str:
    given, (first, *_) = request.query_params, endpoint.parameters
    if first not in given or not given.keys() <= endpoint.parameters.keys() or len(given.multi_items()) > len(given):
        raise InvalidRequest(f"Give {first}. The parameters, each at most once, are: {', '.join(endpoint.parameters)}.")
    arguments: dict[str, Any] = {}
    for name, value in given.items():
        schema = endpoint.parameters[name]
        if schema["type"] == "integer":
            arguments[name] = whole_number(request, name, schema["minimum"], schema["maximum"])
        elif len(value) > schema["maxLength"]:
            raise InvalidRequest(f"{name} has over {schema['maxLength']} characters, which is the limit. Shorten it.")
        else:
            arguments[name] = value
    return to_json(getattr(library, endpoint.method)(arguments.pop(first), **arguments))


@cache
def _description(*, needs_token: bool) -> str:
    types = (Failure, *(endpoint.result for endpoint in _ENDPOINTS), *_KINDS_OF_RESULT)
    (failure, *schemas), components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    components["Reply"]["properties"]["results"]["items"] = {"anyOf": schemas[len(_ENDPOINTS) :]}

    def response(description: str, schema: Schema) -> Schema:
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    paths = {}
    for endpoint, schema in zip(_ENDPOINTS, schemas, strict=False):
        (first, required), *others = endpoint.parameters.items()
        parameters = [{"name": first, "in": "query", "required": True, "schema": required | {"pattern": r"\S"}}]
        parameters += ({"name": name, "in": "query", "schema": each} for name, each in others)
        responses = {"200": response("The result", schema)}
        responses |= {str(status): response(meaning, failure) for status, meaning in _MEANINGS.items()}
        operation = {"operationId": endpoint.method, "summary": endpoint.summary, "parameters": parameters}
        paths[f"/api/{endpoint.method}"] = {"get": operation | {"responses": responses}}
    return to_json(
        {
            "openapi": "3.1.0",
            "info": {"title": "openzim-fast", "version": _core.VERSION},
            "paths": paths,
            "security": [{"token": []}] if needs_token else [],
            "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        }
    )


def _json(text: str, status: int = 200) -> Response:
    return Response(text, status, {"X-Content-Type-Options": "nosniff"}, "application/json")


def routes(library: Library, throttle: Throttle) -> list[Route]:
    def route(endpoint: _Endpoint) -> Route:
        async def respond(request: Request) -> Response:
            try:
                await throttle(request, 1 if endpoint.method == "read" else 2)
                return _json(await run_in_threadpool(_call, endpoint, library, request))
            except ZimError as error:
                response = _json(to_json(Failure(str(error), error.code)), status_of(error))
                if wait := error.details.get("retry_after_seconds"):
                    response.headers["Retry-After"] = str(math.ceil(wait))
                return response

        return Route(f"/api/{endpoint.method}", respond)

    def describe(_: Request) -> Response:
        return _json(_description(needs_token=bool(library.settings.auth_token)))

    return [*map(route, _ENDPOINTS), Route("/openapi.json", describe)]
