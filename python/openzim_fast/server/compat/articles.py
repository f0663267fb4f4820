"""The JSON of an entry, in each of its views."""

import base64
import bisect
from collections.abc import Callable

from msgspec.structs import replace

from openzim_fast.errors import ZimError
from openzim_fast.render.paging import slice_text, table_header
from openzim_fast.results import Article, Binary, Choices, Heading, Outline, Topic, listing_of
from openzim_fast.server.compat.encoding import Payload, encode, matched, optional, place
from openzim_fast.server.compat.lists import Files, listing
from openzim_fast.text import shorten


def _body(found: Article, key: str, offset: int, limit: int, opening: str = "") -> Payload:
    """`offset` counts `opening` too, which comes before the text."""
    text = opening + found.text
    shown = slice_text(text, offset, limit)
    meta: Payload = {"truncated": shown.next_offset is not None, "total_chars": len(text)}
    if shown.next_offset:
        meta |= {"more_at_offset": shown.next_offset, "hint": f"Repeat with content_offset={shown.next_offset}."}
    return {**optional(table_header=table_header(found.tables, offset - len(opening))), key: shown.text, "_meta": meta}


def _opening(found: Article) -> str:
    match = found.match
    title = f"{match.title} > {found.heading.title}" if found.heading else match.title
    is_plain_text = match.mime_type.startswith("text/") and "html" not in match.mime_type
    return "" if is_plain_text else f"# {title}\n\n"


def article(found: Article, offset: int, limit: int) -> Payload:
    body = _body(found, "content", offset, limit, _opening(found))
    return matched(found.match) | optional(section_id=found.match.section_id) | body


def section(found: Article, heading: Heading, offset: int, limit: int) -> Payload:
    body = _body(found, "content_markdown", offset, limit)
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


def summary(found: Topic | Choices, limit: int) -> Payload:
    if isinstance(found, Choices):
        text, is_cut = "\n".join(f"- {each.snippet}" for each in found.options), False
        extra: Payload = {"choices": list(map(place, found.options))}
    else:
        text = shorten(found.lead, limit)
        is_cut = text != found.lead
        extra = {"_meta": {"truncated": True, "hint": 'Use view="full" for the rest.'}} if is_cut else {}
    subject = matched(found.match) if found.match else {}
    return subject | {"summary": text, "word_count": len(text.split()), "is_truncated": is_cut} | extra


def batch(names: list[str], found: list[Article | ZimError], limit: int, files: Files, asked: str | None) -> Payload:
    """`asked` is the archive that the caller named."""
    rows: list[Payload] = []
    for index, (name, each) in enumerate(zip(names, found, strict=True)):
        row: Payload = {"index": index, "entry_path": name}
        if isinstance(each, ZimError):
            row |= {"zim_file_path": asked, "success": False, "error": str(each)}
        else:
            row |= {"zim_file_path": files.get(each.match.archive), "success": True, **article(each, 0, limit)}
            if more := row.pop("_meta").get("more_at_offset"):
                row |= {"more_at_offset": more, "hint": f"Read this entry alone with content_offset={more}."}
        rows.append(row)
    succeeded = len([row for row in rows if row["success"]])
    return {"succeeded": succeeded, "failed": len(rows) - succeeded, **listing(listing_of(rows, 0, len(rows)), dict)}


def share_of_budget(found: list[Article | ZimError], budget: int) -> int:
    """The most characters that each text may have. What the short ones leave goes to the others."""
    lengths = sorted(len(each.text) + len(_opening(each)) for each in found if isinstance(each, Article))
    for done, length in enumerate(lengths):
        share = budget // (len(lengths) - done)
        if length > share:
            return max(share, 1)
        budget -= length
    return max(lengths, default=1)


def within(budget: int | None, found: Outline, view: Callable[[Outline], Payload]) -> str:
    """The view as JSON. To fit the budget it loses its previews, and then its deepest and last headings."""
    whole = encode(view(found))
    if budget is None or len(whole) <= budget:
        return whole
    headings = [replace(each, preview="") for each in found.headings]
    by_importance = sorted(range(len(headings)), key=lambda index: headings[index].level)

    def cut_to(count: int) -> str:
        kept = [headings[index] for index in sorted(by_importance[:count])]
        hint = f"{count} of {len(headings)} headings, without previews. Raise compact_budget for more."
        return encode(view(replace(found, headings=kept)) | {"_meta": {"truncated": True, "hint": hint}})

    # No heading takes less than a character.
    counts = range(1, min(len(headings), budget) + 1)
    return cut_to(bisect.bisect_right(counts, budget, key=lambda count: len(cut_to(count))))


def toc(found: Outline) -> Payload:
    children: dict[str | None, list[Payload]] = {None: []}
    for each in found.headings:
        children[each.id] = []
        node = {"section_id": each.id, "text": each.title, "level": each.level, "children": children[each.id]}
        children[each.parent_id].append(node)
    depth = max((each.level for each in found.headings), default=0)
    return matched(found.match) | {"toc": children[None], "heading_count": len(found.headings), "max_depth": depth}


def structure(found: Outline) -> Payload:
    return matched(found.match) | {
        "headings": [
            {"id": each.id, "text": each.title, "level": each.level, "position": position}
            for position, each in enumerate(found.headings)
        ],
        "sections": [
            {"title": each.title, "level": each.level, "content_preview": each.preview} for each in found.headings
        ],
        "metadata": found.metadata,
        "word_count": found.word_count,
        "character_count": found.character_count,
    }


def binary(found: Binary, *, inline: bool) -> Payload:
    """An image travels in a block of its own, where a model can see it, and not as text."""
    return matched(found.match) | {
        "mime_type": found.match.mime_type,
        "size": len(found.data),
        "encoding": "base64" if inline else "image_block",
        "data": base64.b64encode(found.data).decode() if inline else None,
        "truncated": False,
    }
