"""The JSON envelope of results and errors."""

from typing import Any

from openzim_fast.errors import ZimError
from openzim_fast.render import fence
from openzim_fast.results import Match, Place

Payload = dict[str, Any]


class Fenced(str):
    """A top-level value that already has its fence."""


def encode(payload: Payload) -> str:
    """Adds `_meta` to what the payload has there, encoding the body only once."""
    meta = {"truncated": False, **payload.pop("_meta", {})}
    body = _members(payload)
    return f'{{{body},"_meta":{fence.inert_json({"chars": len(body) + len("{}"), **meta})}}}'


def _members(payload: Payload) -> str:
    """The JSON between the braces."""
    fenced = {key: str(value) for key, value in payload.items() if isinstance(value, Fenced)}
    rest = fence.inert_json({key: value for key, value in payload.items() if key not in fenced})[1:-1]
    return f"{fence.to_json(fenced)[1:-1]},{rest}" if fenced else rest


def error(failure: ZimError, tool: str) -> str:
    # openzim-mcp names the tool, not a code, when an entry is missing or an archive is not served.
    operation = tool if failure.code in ("entry_not_found", "unknown_archive") else failure.code
    message = Fenced(fence.Framed(failure.advice, "; ".join(failure.options)).text())
    details = {"error": True, "operation": operation, "code": failure.code, "message": message, **failure.details}
    return f"{{{_members(details)}}}"


def optional(**values: object) -> Payload:
    """Those that are set."""
    return {key: value for key, value in values.items() if value}


def scored(rerank_score: float | None) -> Payload:
    return {} if rerank_score is None else {"rerank_score": rerank_score}


def place(found: Place) -> Payload:
    return {"path": found.path, "title": found.title, **optional(url=found.url)}


def matched(match: Match) -> Payload:
    payload = {**place(match), "archive": match.archive, "content_type": match.mime_type}
    if match.requested_path != match.path:
        payload |= {"requested_path": match.requested_path, "match_type": match.method, "confidence": match.confidence}
    return payload | optional(notes=match.notes)
