"""How does a reply read, within its budget? Guidance stays outside the fence, and short."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from openzim_fast.render import fence, lines
from openzim_fast.render.cursors import Binding
from openzim_fast.render.paging import slice_text
from openzim_fast.results import Answer, Article, Binary, Choices, Listing, Match, Notice, Outline, Reply, Result, Topic
from openzim_fast.text import shorten

WEAK = "Weak match: these passages may not answer the question."
NOTHING = "Nothing in the archives fits this. Try other words, or name the subject."
_SMALLEST_SHARE = 400


class View(NamedTuple):
    budget: int
    limit: int | None = None
    offset: int = 0
    content_offset: int = 0
    max_content_length: int | None = None
    binding: Binding | None = None
    is_alone: bool = True
    """Whether repeating the call with an offset would continue just this result."""


class Part(NamedTuple):
    before: str = ""
    content: str = ""
    after: str = ""

    def __str__(self) -> str:
        content = fence.fenced(self.content.rstrip()) if self.content.strip() else ""
        return "\n".join(filter(None, (fence.inert(self.before), content, fence.inert(self.after))))


def render(reply: Reply, view: View) -> str:
    results = reply.results
    notes = [*reply.notes, *(note for result in results for note in _notes(result)), *_unused(results, view)]
    head = fence.inert(shorten("\n".join(dict.fromkeys(notes)), view.budget // 4))
    parts, room = [head] if head else [], view.budget - len(head) - 1
    for at, result in enumerate(results):
        rest = results[at + 1 :]
        share = max(room // (len(rest) + 1), min(_SMALLEST_SHARE, room)) - 1
        if at and room < _SMALLEST_SHARE + 150:
            names = (
                getattr(getattr(each, "match", None), "requested_path", "another request") for each in results[at:]
            )
            parts.append(
                fence.inert(shorten(f"Left out for lack of room; ask for each apart: {', '.join(names)}", room))
            )
            break
        own = view._replace(
            budget=share - 100 * bool(rest) * (room - share < 150) - fence.OVERHEAD, is_alone=len(results) == 1
        )
        parts.append(_fitted(part(result, own), share))
        room -= len(parts[-1]) + 1
    return "\n".join(parts)


def _notes(result: Result) -> list[str]:
    match = getattr(result, "match", None) or getattr(result, "subject", None)
    return [*(match.notes if match else ()), *getattr(result, "notes", ())]


def _fitted(found: Part, share: int) -> str:
    """Only a title or a citation longer than the whole budget can leave anything to cut here."""
    if len(text := str(found)) <= share:
        return text
    before, after = shorten(found.before, share // 4), shorten(found.after, share // 4)
    return str(Part(before, shorten(found.content, share // 2 - fence.OVERHEAD - 2), after))


def _unused(results: Sequence[Result], view: View) -> list[str]:
    is_list = any(isinstance(result, Listing | Answer | Choices | Outline | Notice) for result in results)
    is_text = any(isinstance(result, Article | Topic | Notice) for result in results)
    unused = {"offset": view.offset and not is_list, "content_offset": view.content_offset and not is_text}
    other = {"offset": "content_offset", "content_offset": "offset"}
    return [
        f"{name} does not apply here; this continues with {other[name]}."
        for name, is_unused in unused.items()
        if is_unused
    ]


def part(result: Result, view: View) -> Part:
    match result:
        case Answer():
            return _answer(result, view)
        case Topic():
            return _topic(result, view)
        case Article():
            return _article(result, view)
        case Listing():
            return _listing(result, view)
        case Outline():
            rows = [lines.heading(each) for each in result.headings]
            before = _doubt(result.match) if rows else "This article has no sections."
            return _rows(before, f"{lines.citation(result.match)}\n", rows, view)
        case Choices():
            rows = [
                f"- {lines.citation(each)}{f': {shorten(each.snippet, 150)}' if each.snippet else ''}"
                for each in result.options
            ]
            return _rows(f'"{result.name}" has several meanings. Ask for one of these.', "", rows, view)
        case Binary(match=found, data=data):
            return Part("", f"{lines.citation(found)}: {found.mime_type}, {lines.size(len(data))}.")
        case Notice():
            return Part(shorten(result.message, view.budget // 2), shorten("; ".join(result.options), view.budget // 2))
    raise TypeError(f"{type(result).__name__} has no rendering")


def fit(rows: Sequence[str], room: int, gap: str = "\n") -> list[str]:
    """The first rows that fit, and always one, so that paging advances."""
    kept: list[str] = []
    for row in rows:
        if kept and len(row) > room:
            break
        kept.append(shorten(row, max(room, 1)))
        room -= len(row) + len(gap)
    return kept


def _more(view: View, offset: int, total: str) -> str:
    if not view.is_alone:
        return f"{total} For more, ask this alone with offset={offset}."
    cursor = f' or cursor="{view.binding.cursor(offset)}"' if view.binding else ""
    return f"{total} For more, repeat with offset={offset}{cursor}."


def _rows(before: str, opening: str, rows: list[str], view: View) -> Part:
    shown = fit(rows[view.offset :][: view.limit], view.budget - len(before) - len(opening) - 110)
    if rows and not shown:
        return Part(f"There are only {len(rows)}. Start from offset=0.")
    end = view.offset + len(shown)
    return Part(
        before, opening + "\n".join(shown), _more(view, end, f"{end} of {len(rows)}.") if end < len(rows) else ""
    )


def _doubt(match: Match) -> str:
    return f'No entry is named "{match.requested_path}". This is the nearest.' if match.confidence < 0.95 else ""


def _answer(answer: Answer, view: View) -> Part:
    if not (passages := answer.passages[view.offset :]):
        return Part("There are no more passages." if answer.passages else NOTHING)
    before, after = WEAK if answer.weak else "", 'To read on, ask "read article" with a [citation].'
    shown = fit([lines.passage(each) for each in passages], view.budget - len(before) - 120, "\n\n")
    if len(shown) < len(passages):
        after = _more(view._replace(binding=None), view.offset + len(shown), after)
    return Part(before, "\n\n".join(shown), after)


def _topic(topic: Topic, view: View) -> Part:
    match = topic.match
    after = 'For all of it, ask "read article" with its [citation].'
    after += ' For a part, add "#Section".' if topic.headings and not match.section_id else ""
    opening = f"# {match.title}\n{lines.citation(match).removesuffix(f' {match.title}')}\n\n"
    room = view.budget - len(after) - len(opening) - 40
    # Subsections are listed only where they all fit.
    outline = [lines.heading(each) for each in topic.headings]
    if sum(map(len, outline)) + len(outline) > room // 4:
        outline = [lines.heading(each) for each in topic.headings if each.parent_id is None]
    listed = fit(outline, room // 4)
    listed += [f"- … and {len(outline) - len(listed)} more"] * (len(listed) < len(outline))
    blocks = {
        "": fit([shorten(fact, 200) for fact in topic.facts], room // 4),
        "Sections:\n": listed,
        "Other articles of this name:\n": fit([lines.item(each) for each in topic.alternatives[:5]], room // 10)
        if room > 1500
        else [],
    }
    rest = "".join(f"\n\n{label}" + "\n".join(rows) for label, rows in blocks.items() if rows)
    lead = shorten(topic.lead, max(1, min(room - len(rest), view.max_content_length or room)))
    return Part("", opening + lead + rest, after)


def _article(article: Article, view: View) -> Part:
    match, before = article.match, _doubt(article.match)
    title = match.title + (f" > {article.heading.title}" if article.heading and article.heading.id else "")
    opening = f"# {title}\n{lines.citation(match).removesuffix(f' {match.title}')}\n\n"
    room = view.budget - len(before) - len(opening) - 90 - (0 if view.is_alone else 50)
    header = slice_text(article.text, view.content_offset, 1).table_header
    header *= len(header) < room // 2
    shown = slice_text(
        article.text, view.content_offset, max(1, min(room - len(header), view.max_content_length or room))
    )
    after = ""
    if (end := shown.next_offset) is not None:
        call = "repeat" if view.is_alone else 'ask "read article" with its [citation] alone and'
        after = f"{end} of {len(article.text)} characters. For more, {call} with content_offset={end}."
    elif not article.text:
        after = 'It has no text here. Ask "outline of" its article to see what does.'
    return Part(before, opening + header + shown.text, after)


def _listing(listing: Listing[Any], view: View) -> Part:
    before = _doubt(listing.subject) if listing.subject else ""
    if not listing.items and listing.next_offset is None:
        return Part(
            before, "", f"There are no more than {listing.total} results." if listing.offset else "Nothing was found."
        )
    opening = f"Links of {lines.citation(listing.subject)}:\n" if listing.subject else ""
    shown = fit([lines.item(each) for each in listing.items], view.budget - len(before) - len(opening) - 120)
    following = listing.next_offset
    if len(shown) < len(listing.items):
        following = listing.positions[len(shown)] if listing.positions else listing.offset + len(shown)
    total = f"{len(shown)} of {'about ' * listing.total_is_estimate}{listing.total}."
    return Part(before, opening + "\n".join(shown), "" if following is None else _more(view, following, total))
