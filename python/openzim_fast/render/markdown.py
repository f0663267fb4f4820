"""How does a reply read, within its budget? Guidance stays outside the fence, and short."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from openzim_fast.render import fence, lines
from openzim_fast.render.cursors import Binding
from openzim_fast.render.fence import Framed
from openzim_fast.render.paging import slice_text, table_header
from openzim_fast.resolve.steps import CERTAIN
from openzim_fast.results import Advice, Answer, Article, Binary, Choices, Listing, Match, Outline, Reply, Result, Topic
from openzim_fast.text import shorten

WEAK = "Weak match: these passages may not answer the question."
NOTHING = "Nothing in the archives fits this. Try other words, or name the subject."
NO_SUBJECT = (
    "This question does not say what it is about, and earlier ones are not kept. Ask again, naming its subject."
)
_LEFT_OUT = "Left out for lack of room; ask for each apart: "

# In characters, and by judgement.
_SMALLEST_SHARE = 400
_ROOM_FOR_LEFT_OUT = len(_LEFT_OUT) + 100
# For the hint that says how to continue a list or an article, which is written after the content is cut.
_ROOM_FOR_LIST_HINT = 120
_ROOM_FOR_ARTICLE_HINT = 90
_ROOM_FOR_SHARED_ARTICLE_HINT = 140
_ROOM_FOR_TOPIC_LABELS = 40
_LONGEST_WORD = 40
_LONGEST_FACT = 200
_LONGEST_OPTION = 150
_MOST_ALTERNATIVES = 5
_SMALLEST_TOPIC_WITH_ALTERNATIVES = 1500


class View(NamedTuple):
    budget: int
    limit: int | None = None
    offset: int = 0
    content_offset: int = 0
    max_content_length: int | None = None
    binding: Binding | None = None
    is_alone: bool = True
    """Whether repeating the call with an offset would continue just this result."""


def render(reply: Reply, view: View, *, fenced: bool = True) -> str:
    """The results share the budget evenly, and each passes on what it does not use."""
    results = reply.results
    notes = fence.inert(shorten("\n".join([*reply.notes, *_unused_offsets(results, view)]), view.budget // 4))
    parts, room = [notes] if notes else [], view.budget - len(notes) - 1
    for number, result in enumerate(results):
        remaining = len(results) - number
        if number > 0 and room < _SMALLEST_SHARE + _ROOM_FOR_LEFT_OUT:
            names = ", ".join(map(_name_of, results[number:]))
            parts.append(fence.inert(shorten(f"{_LEFT_OUT}{names}", room)))
            break
        share = max(room // remaining, min(_SMALLEST_SHARE, room)) - 1
        budget = share - fence.OVERHEAD
        if remaining > 1:
            budget = min(budget, room - _ROOM_FOR_LEFT_OUT - fence.OVERHEAD)
        framed = _fitted(_framed(result, view._replace(budget=budget, is_alone=len(results) == 1)), share)
        parts.append(framed.text(fenced=fenced))
        room -= framed.length + 1
    return "\n".join(parts)


def render_one(result: Article | Listing[Any], view: View, *, fenced: bool = True) -> str:
    notes = result.match.notes if isinstance(result, Article) else result.notes
    return render(Reply(query="", intents=[], results=[result], notes=notes), view, fenced=fenced)


def _name_of(result: Result) -> str:
    return result.match.requested_path if isinstance(result, Article | Topic | Outline | Binary) else "another request"


def _fitted(framed: Framed, share: int) -> Framed:
    """Only a title or a citation longer than the whole budget can leave anything to cut here."""
    if framed.length <= share:
        return framed
    content = shorten(framed.content, share // 2 - fence.OVERHEAD - 2)
    return Framed(shorten(framed.before, share // 4), content, shorten(framed.after, share // 4))


def _unused_offsets(results: Sequence[Result], view: View) -> list[str]:
    notes = []
    if view.offset and not any(isinstance(each, Listing | Answer | Choices | Outline | Advice) for each in results):
        notes.append("offset does not apply here; this continues with content_offset.")
    if view.content_offset and not any(isinstance(each, Article | Topic | Advice) for each in results):
        notes.append("content_offset does not apply here; this continues with offset.")
    return notes


def _framed(result: Result, view: View) -> Framed:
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
            before = doubt(result.match) if rows else "This article has no sections."
            return _rows(before, f"{lines.citation(result.match)}\n", rows, view)
        case Choices():
            rows = [lines.option(each, _LONGEST_OPTION) for each in result.options]
            return _rows(f'"{result.name}" has several meanings. Ask for one of these.', "", rows, view)
        case Binary(match=found, data=data):
            return Framed("", f"{lines.citation(found)}: {found.mime_type}, {lines.size(len(data))}.")
        case Advice():
            return Framed(
                shorten(result.message, view.budget // 2), shorten("; ".join(result.options), view.budget // 2)
            )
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


def _more(view: View, offset: int) -> str:
    if not view.is_alone:
        return f"For more, ask this alone with offset={offset}."
    cursor = f' or cursor="{view.binding.cursor(offset)}"' if view.binding else ""
    return f"For more, repeat with offset={offset}{cursor}."


def _rows(before: str, opening: str, rows: list[str], view: View) -> Framed:
    shown = fit(rows[view.offset :][: view.limit], view.budget - len(before) - len(opening) - _ROOM_FOR_LIST_HINT)
    if rows and not shown:
        return Framed(f"There are only {len(rows)}. Start from offset=0.")
    end = view.offset + len(shown)
    after = f"{end} of {len(rows)}. {_more(view, end)}" if end < len(rows) else ""
    return Framed(before, opening + "\n".join(shown), after)


def doubt(match: Match) -> str:
    return f'No entry is named "{match.requested_path}". This is the nearest.' if match.confidence < CERTAIN else ""


def _either(words: Sequence[str]) -> str:
    return " or ".join(f'"{shorten(word, _LONGEST_WORD)}"' for word in words)


def warning(answer: Answer) -> str:
    """What goes before a weak answer's passages, or in their place."""
    if answer.lacks_subject:
        return NO_SUBJECT
    sentences = [NOTHING] if not answer.passages else [WEAK] if answer.weak else []
    if answer.missing_words:
        source = "They" if answer.passages else "The nearest passages"
        sentences.append(f"{source} do not mention {_either(answer.missing_words)}.")
    if answer.unknown_words:
        sentences.append(f"No page has {_either(answer.unknown_words)}.")
    return " ".join(sentences)


def _answer(answer: Answer, view: View) -> Framed:
    if not (passages := answer.passages[view.offset :]):
        return Framed("There are no more passages." if answer.passages else warning(answer))
    before, after = warning(answer), 'To read on, ask "read article" with a [citation].'
    shown = fit(lines.passages(passages), view.budget - len(before) - _ROOM_FOR_LIST_HINT, "\n\n")
    if len(shown) < len(passages):
        after += f" {_more(view._replace(binding=None), view.offset + len(shown))}"
    return Framed(before, "\n\n".join(shown), after)


def _topic(topic: Topic, view: View) -> Framed:
    """The facts and the outline get up to a quarter of the room each, and the lead gets the rest."""
    match = topic.match
    after = 'For all of it, ask "read article" with its [citation].'
    if topic.headings and not match.section_id:
        after += ' For a part, add "#Section".'
    opening = f"# {match.title}\n{lines.link(match)}\n\n"
    room = view.budget - len(after) - len(opening) - _ROOM_FOR_TOPIC_LABELS
    blocks = {
        "": fit([shorten(fact, _LONGEST_FACT) for fact in topic.facts], room // 4),
        "Sections:\n": _topic_outline(topic, room // 4),
    }
    if room > _SMALLEST_TOPIC_WITH_ALTERNATIVES:
        alternatives = [lines.item(each) for each in topic.alternatives[:_MOST_ALTERNATIVES]]
        blocks["Other articles of this name:\n"] = fit(alternatives, room // 10)
    rest = "".join(f"\n\n{label}" + "\n".join(rows) for label, rows in blocks.items() if rows)
    lead = shorten(topic.lead, _content_length(room - len(rest), view))
    return Framed("", opening + lead + rest, after)


def _topic_outline(topic: Topic, room: int) -> list[str]:
    """Subsections are listed only where they all fit."""
    rows = [lines.heading(each) for each in topic.headings]
    if sum(len(row) + 1 for row in rows) > room:
        rows = [lines.heading(each) for each in topic.headings if each.parent_id is None]
    listed = fit(rows, room)
    if len(listed) < len(rows):
        listed.append(f"- … and {len(rows) - len(listed)} more")
    return listed


def _content_length(room: int, view: View) -> int:
    return max(1, min(room, view.max_content_length or room))


def _article(article: Article, view: View) -> Framed:
    match, before = article.match, doubt(article.match)
    title = f"{match.title} > {article.heading.title}" if article.heading and article.heading.id else match.title
    opening = f"# {title}\n{lines.link(match)}\n\n"
    hint_room = _ROOM_FOR_ARTICLE_HINT if view.is_alone else _ROOM_FOR_SHARED_ARTICLE_HINT
    room = view.budget - len(before) - len(opening) - hint_room
    header = table_header(article.tables, view.content_offset)
    if len(header) >= room // 2:
        header = ""
    shown = slice_text(article.text, view.content_offset, _content_length(room - len(header), view))
    after = ""
    if (end := shown.next_offset) is not None:
        call = "repeat" if view.is_alone else 'ask "read article" with its [citation] alone and'
        after = f"{end} of {len(article.text)} characters. For more, {call} with content_offset={end}."
    elif not article.text:
        after = 'It has no text here. Ask "outline of" its article to see what does.'
    return Framed(before, opening + header + shown.text, after)


def _listing(listing: Listing[Any], view: View) -> Framed:
    before = doubt(listing.subject) if listing.subject else ""
    if not listing.items and listing.next_offset is None:
        after = f"There are no more than {listing.total} results." if listing.offset else "Nothing was found."
        return Framed(before, "", after)
    opening = f"Links of {lines.citation(listing.subject)}:\n" if listing.subject else ""
    room = view.budget - len(before) - len(opening) - _ROOM_FOR_LIST_HINT
    shown = fit([lines.item(each) for each in listing.items], room)
    next_offset = listing.next_offset
    if len(shown) < len(listing.items):
        next_offset = listing.positions[len(shown)] if listing.positions else listing.offset + len(shown)
    after = ""
    if next_offset is not None:
        total = f"about {listing.total}" if listing.total_is_estimate else listing.total
        after = f"{len(shown)} of {total}. {_more(view, next_offset)}"
    return Framed(before, opening + "\n".join(shown), after)
