"""What JSON do the advanced tools return? Its keys are those that openzim-mcp's callers expect."""

import base64
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from openzim_fast.errors import ZimError
from openzim_fast.render import fence, lines, markdown
from openzim_fast.render.paging import slice_text
from openzim_fast.results import (
    Answer,
    ArchiveInfo,
    Article,
    Binary,
    Choices,
    Heading,
    Hit,
    Listing,
    Match,
    Metadata,
    Outline,
    Place,
    Topic,
    page_of,
)
from openzim_fast.text import shorten

Payload = dict[str, Any]


class Fenced(str):
    """A top-level value that already has its fence."""


def encode(payload: Payload) -> str:
    """Adds `_meta` to what the payload has there, encoding the body only once."""
    meta = {"truncated": False, **payload.pop("_meta", {})}
    body = _members(payload)
    return f'{{{body},"_meta":{fence.inert_json({"chars": len(body) + 2, **meta})}}}'


def _members(payload: Payload) -> str:
    """The JSON between the braces."""
    fenced = {key: str(value) for key, value in payload.items() if isinstance(value, Fenced)}
    rest = fence.inert_json({key: value for key, value in payload.items() if key not in fenced})[1:-1]
    return f"{fence.to_json(fenced)[1:-1]},{rest}" if fenced else rest


def error(failure: ZimError, tool: str) -> str:
    # openzim-mcp names the tool, not a code, when an entry is missing or an archive is not served.
    operation = tool if failure.code in ("entry_not_found", "unknown_archive") else failure.code
    message = Fenced(markdown.Part(failure.advice, "; ".join(failure.options)))
    details = {"error": True, "operation": operation, "code": failure.code, "message": message, **failure.details}
    return f"{{{_members(details)}}}"


def optional(**values: object) -> Payload:
    return {key: value for key, value in values.items() if value not in (None, "", [], False)}


def place(found: Place) -> Payload:
    return {"path": found.path, "title": found.title, **optional(url=found.url)}


def matched(match: Match) -> Payload:
    inexact = {"requested_path": match.requested_path, "match_type": match.method, "confidence": match.confidence}
    return {
        **place(match),
        "archive": match.archive,
        "content_type": match.mime_type,
        **(inexact if match.requested_path != match.path else {}),
        **optional(notes=match.notes),
    }


def listing(found: Listing[Any], row: Callable[[Any], Payload], cursor: str | None = None) -> Payload:
    page = {"offset": found.offset, "limit": found.limit, "returned_count": len(found.items)}
    return {
        "results": [row(each) for each in found.items],
        "total": found.total,
        "done": found.next_offset is None,
        "next_cursor": cursor,
        "page_info": page | optional(next_offset=found.next_offset, total_is_estimate=found.total_is_estimate),
        **optional(notes=found.notes),
        "_meta": {} if found.items or found.offset else {"reason": "0_hits"},
    }


def hit(found: Hit) -> Payload:
    scored = {} if found.rerank_score is None else {"rerank_score": found.rerank_score}
    return {**place(found), "snippet": found.snippet, "namespace": found.namespace, **scored}


def text_page(text: str, key: str, offset: int, limit: int) -> Payload:
    shown = slice_text(text, offset, limit)
    more = {"more_at_offset": shown.next_offset, "hint": f"Repeat with content_offset={shown.next_offset}."}
    meta = {"truncated": shown.next_offset is not None, "total_chars": len(text), **(more if shown.next_offset else {})}
    return {**optional(table_header=shown.table_header), key: shown.text, "_meta": meta}


def article(found: Article, offset: int, limit: int) -> Payload:
    title = found.match.title + (f" > {found.heading.title}" if found.heading else "")
    text = (
        found.text
        if found.match.mime_type.startswith("text/") and "html" not in found.match.mime_type
        else f"# {title}\n\n{found.text}"
    )
    return (
        matched(found.match) | optional(section_id=found.match.section_id) | text_page(text, "content", offset, limit)
    )


def section(found: Article, offset: int, limit: int) -> Payload:
    heading = found.heading or Heading(id="", title="", level=1, parent_id=None)
    body = text_page(found.text, "content_markdown", offset, limit)
    return {
        "entry_path": found.match.path,
        **matched(found.match),
        "section_id": heading.id,
        "section_title": heading.title,
        "level": heading.level,
        "parent_id": heading.parent_id,
        "word_count": len(body["content_markdown"].split()),
        "truncated": body["_meta"]["truncated"],
        **body,
    }


def summary(found: Topic, limit: int) -> Payload:
    text = shorten(found.lead, limit)
    is_cut = text != found.lead
    meta = {"truncated": is_cut, **optional(hint='Use view="full" for the rest.' * is_cut)}
    return matched(found.match) | {
        "summary": text,
        "word_count": len(text.split()),
        "is_truncated": is_cut,
        "_meta": meta,
    }


def choices(match: Match, found: Choices) -> Payload:
    text = "\n".join(f"- {each.snippet}" for each in found.options)
    described = {"summary": text, "word_count": len(text.split()), "is_truncated": False}
    return matched(match) | described | {"choices": list(map(place, found.options))}


def batch(
    names: list[str], found: list[Article | ZimError], limit: int, files: dict[str, str], asked: str | None
) -> Payload:
    """`files` has the path of each archive, and `asked` is the one that the caller named."""
    rows: list[Payload] = []
    for index, (name, each) in enumerate(zip(names, found, strict=True)):
        if isinstance(each, ZimError):
            outcome: Payload = {"zim_file_path": asked, "success": False, "error": str(each)}
        else:
            outcome = {"zim_file_path": files.get(each.match.archive), "success": True, **article(each, 0, limit)}
            if more := outcome.pop("_meta").get("more_at_offset"):
                outcome |= {"more_at_offset": more, "hint": f"Read this entry alone with content_offset={more}."}
        rows.append({"index": index, "entry_path": name, **outcome})
    succeeded = sum(row["success"] for row in rows)
    return {"succeeded": succeeded, "failed": len(rows) - succeeded, **listing(page_of(rows, 0, len(rows)), dict)}


def toc(found: Outline) -> Payload:
    children: dict[str | None, list[Payload]] = {None: []}
    for each in found.headings:
        children[each.id] = []
        children[each.parent_id].append(
            {"section_id": each.id, "text": each.title, "level": each.level, "children": children[each.id]}
        )
    depth = max((each.level for each in found.headings), default=0)
    return matched(found.match) | {"toc": children[None], "heading_count": len(found.headings), "max_depth": depth}


def structure(found: Outline, text: str) -> Payload:
    return matched(found.match) | {
        "headings": [
            {"id": h.id, "text": h.title, "level": h.level, "position": at} for at, h in enumerate(found.headings)
        ],
        "sections": [{"title": h.title, "level": h.level, "content_preview": h.preview} for h in found.headings],
        "metadata": found.metadata,
        "word_count": len(text.split()),
        "character_count": len(text),
    }


def binary(found: Binary, *, inline: bool) -> Payload:
    """An image travels in a block of its own, where a model can see it, and not as text."""
    data = base64.b64encode(found.data).decode() if inline else None
    encoding = "base64" if inline else "image_block"
    return matched(found.match) | {
        "mime_type": found.match.mime_type,
        "size": len(found.data),
        "encoding": encoding,
        "data": data,
        "truncated": False,
    }


def archive_row(info: ArchiveInfo) -> Payload:
    row = {
        "name": PurePath(info.path).name,
        "path": info.path,
        "size_bytes": info.size_bytes,
        "modified": info.modified,
    }
    return row | {
        "size": lines.size(info.size_bytes),
        "readable": info.problem is None,
        **optional(problem=info.problem, superseded_by=info.superseded_by),
    }


def metadata(found: Metadata) -> Payload:
    return {
        "metadata": found.values,
        "namespaces": [{"letter": letter, "total": total} for letter, total in found.namespaces.items()],
        "archive_identity": {"uuid": found.uuid, "is_multipart": found.is_multipart},
        "index_capabilities": {
            "has_fulltext_index": found.has_fulltext_index,
            "has_title_index": found.has_title_index,
        },
        "counter_breakdown": found.mime_counts,
        "_meta": {"detected_type": found.site, "detection_confidence": "none" if found.site == "generic" else "high"},
    }


def synthesis(answer: Answer, budget: int, *, compact: bool) -> Payload:
    warning = markdown.WEAK if answer.weak else ""
    quoted = [
        f"{each.text}\n[cite: {each.cite_id}]" + (f"({each.url})" if each.url else "") for each in answer.passages
    ]
    shown = markdown.fit(quoted, budget - len(warning) - fence.OVERHEAD - 1, "\n\n")
    text = Fenced(markdown.Part(warning, "\n\n".join(shown)) if shown else markdown.NOTHING)
    passages, citations = [], dict[str, Payload]()
    for rank, each in enumerate(answer.passages[: len(shown)], 1):
        scores = {"rank": rank, "score": each.score} | (
            {} if each.rerank_score is None else {"rerank_score": each.rerank_score}
        )
        passages.append({"cite_id": each.cite_id, "text_markdown": each.text, **scores})
        source = {"cite_id": each.cite_id, "archive": each.archive, "entry_path": each.path, "title": each.title}
        part = {"section_id": each.section_id or None, "section_title": each.section_title or None}
        citations.setdefault(each.cite_id, source | part | (scores if compact else {}))
    cited = {(each.archive, each.path) for each in answer.passages[: len(shown)]}
    others = [each for each in answer.considered if (each.archive, each.path) not in cited][:3]
    left_out = answer.passages[len(shown) :]
    fusion = "rrf_fusion" if len(answer.archives_searched) > 1 else "xapian_score"
    return {
        "query": answer.query,
        "answer_markdown": text,
        "weak": answer.weak,
        "passages": [] if compact else passages,
        "citations": list(citations.values()),
        "archives_searched": answer.archives_searched,
        "fallback_used": "reranker" if answer.reranked else fusion,
        "total_chars": len(text),
        "total_words": len(text.split()),
        "considered_articles": [
            {"archive": each.archive, "entry_path": each.path, "title": each.title} for each in others
        ],
        "considered_sections": [
            {"section_id": each.section_id, "title": lines.citation(each)} for each in left_out[:3] if each.section_id
        ],
        **optional(notes=answer.notes),
        "_meta": {"truncated": bool(left_out), **optional(hint="Raise compact_budget for more." * bool(left_out))},
    }
