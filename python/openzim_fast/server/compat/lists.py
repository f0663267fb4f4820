"""The JSON of searches, links and browsing."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from openzim_fast.resolve.steps import CERTAIN
from openzim_fast.results import Hit, Link, Listing, Match, Neighbour, listing_of
from openzim_fast.server.compat.encoding import Payload, encode, matched, optional, place, scored

Files = Mapping[str, str]
"""The path of each archive that was searched, by its name."""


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


def _hit(found: Hit) -> Payload:
    return {**place(found), "snippet": found.snippet, "namespace": found.namespace, **scored(found.rerank_score)}


def _origin(found: Hit | Match, files: Files) -> Payload:
    return {"archive": found.archive} if len(files) > 1 else {}


def hits(
    query: str, found: Listing[Hit], files: Files, asked: str | None, cursor: str | None, *, typed: bool
) -> Payload:
    """`asked` is the archive that the caller named. With `typed`, each hit has its MIME type."""

    def row(hit: Hit) -> Payload:
        return _hit(hit) | _origin(hit, files) | optional(content_type=typed and hit.mime_type)

    only_file = next(iter(files.values())) if len(files) == 1 else None
    return {"query": query, "zim_file_path": asked or only_file, **listing(found, row, cursor)}


def grouped_hits(query: str, found: Mapping[str, Listing[Hit]], files: Files) -> Payload:
    groups: list[Payload] = []
    for name in dict.fromkeys([*found, *files]):
        own = replace(found[name], notes=[]) if name in found else listing_of([], 0, 1)
        result = msgspec.Raw(encode({"query": query, **listing(own, _hit)}))
        outcome = {"has_hits": bool(own.items), "error": name not in found, "result": result}
        groups.append({"zim_file_path": files.get(name), "name": name, **outcome})
    notes = next((each.notes for each in found.values()), [])
    return {
        "query": query,
        "files_searched": len(groups),
        "files_with_hits": len([group for group in groups if group["has_hits"]]),
        "files_failed": len([group for group in groups if group["error"]]),
        "budget_exceeded": False,
        **listing(replace(listing_of(groups, 0, len(groups)), notes=notes), dict),
        "_meta": {"hint": "To page through one archive, pass its zim_file_path and an offset."},
    }


def titles(query: str, found: Listing[Match], files: Files, cursor: str | None) -> Payload:
    def row(match: Match) -> Payload:
        payload = place(match) | {"score": match.confidence, "zim_file": files.get(match.archive)}
        if match.via and match.confidence >= CERTAIN:
            return payload | {"match_type": "redirect", "pre_redirect_path": match.via}
        return payload | {"match_type": match.method}

    return {"query": query, "files_searched": len(files), **listing(found, row, cursor)}


def suggestions(start: str, found: Listing[Match], files: Files, cursor: str | None) -> Payload:
    def row(match: Match) -> Payload:
        return {"text": match.title, "path": match.path, "type": "title_start_match"} | _origin(match, files)

    return {"partial_query": start, "files_searched": len(files), **listing(found, row, cursor)}


def entries(namespace: str, found: Listing[Hit], cursor: str | None, *, previews: bool) -> Payload:
    def with_preview(hit: Hit) -> Payload:
        return place(hit) | {"content_type": hit.mime_type, "preview": hit.snippet}

    return {"namespace": namespace, **listing(found, with_preview if previews else place, cursor)}


def _of_a_page(found: Listing[Any], row: Callable[[Any], Payload], cursor: str | None) -> Payload:
    subject = {"entry_path": found.subject.path, **matched(found.subject)} if found.subject else {}
    return subject | listing(found, row, cursor)


def outbound(found: Listing[Link], kind: str, cursor: str | None) -> Payload:
    def row(link: Link) -> Payload:
        return {"url": link.url, "text": link.text, "title": link.title, "type": link.kind, "path": link.path}

    return _of_a_page(found, row, cursor) | {"kind": kind, "category_totals": found.counts}


def inbound(found: Listing[Neighbour], cursor: str | None) -> Payload:
    return _of_a_page(
        found, lambda each: place(each) | {"inbound_degree": each.count, "anchor_text": each.link_text}, cursor
    )


def related(found: Listing[Neighbour], cursor: str | None) -> Payload:
    return _of_a_page(
        found, lambda each: place(each) | {"link_text": each.link_text, "mention_count": each.count}, cursor
    )
