"""A reply as HTML."""

import re
from functools import cache
from urllib.parse import urlencode

from openzim_fast.library import Library
from openzim_fast.render import lines, markdown
from openzim_fast.results import Advice, Answer, Article, Choices, Hit, Listing, Place, Reply, Result, Topic
from openzim_fast.server.web import frame
from openzim_fast.text import shorten

_CODE_BLOCK = re.compile(r"^(`{3,})\w*\n(.*?)(?:\n\1$|\Z)", re.MULTILINE | re.DOTALL)
_INLINE_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_LONGEST_OPENING = 3000
_AS_TEXT = markdown.View(budget=20_000)


def welcome(library: Library) -> str:
    if not (archives := library.archives()):
        return frame.notes([library.services.catalog.latest.how_to_fill])
    parts = ["<p>Ask a question in your own words, or name a topic. Answers come from these archives:</p>"]
    for info in archives:
        heading = frame.link(f"read?{urlencode({'main': info.name})}", frame.text(info.title or info.name))
        facts = f"<small><bdi>{frame.text(f'{info.name}, {lines.archive_facts(info)}')}</bdi></small>"
        described = (
            f'<section><h2 dir="auto">{heading} {facts}</h2><p dir="auto">{frame.text(info.subject)}</p></section>'
        )
        parts.append(frame.notes([info.problem]) if info.problem else described)
    return "".join(parts)


def _with_code(paragraph: str, marker: frame.Marker) -> str:
    pieces = (frame.marked(piece, marker) for piece in _INLINE_CODE.split(paragraph))
    return "".join(f"<code>{piece}</code>" if number % 2 else piece for number, piece in enumerate(pieces))


def _prose(text: str, marker: frame.Marker) -> str:
    """Each paragraph takes its own direction, and code keeps its lines."""
    parts = []
    # A split leaves the prose, then a fence and its code, and so on.
    for number, piece in enumerate(_CODE_BLOCK.split(text)):
        if number % 3 == 2:
            parts.append(f'<pre dir="ltr">{frame.marked(piece, marker)}</pre>')
        elif number % 3 == 0:
            paragraphs = filter(None, piece.strip("\n").split("\n\n"))
            parts += (f'<p dir="auto">{_with_code(each, marker)}</p>' for each in paragraphs)
    return "".join(parts)


class _Page:
    def __init__(self, query: str, library: Library) -> None:
        self._query, self._marker = query, cache(library.marker)

    def _cited(self, place: Place, text: str = "", section: str = "", query: str = "") -> str:
        # A definition's text opens with its term.
        title = frame.text(f"{place.title} › {section}" if section and not text.startswith(section) else place.title)
        heading = (
            f"{frame.link(frame.address(place, query), title)} <small><bdi>{frame.text(place.archive)}</bdi></small>"
        )
        marker = self._marker(query, place.archive)
        return f'<section><h2 dir="auto">{heading}</h2>{_prose(text, marker)}</section>'

    def _listed(self, places: list[Place] | list[Hit], query: str = "") -> str:
        return "".join(self._cited(each, each.snippet if isinstance(each, Hit) else "", query=query) for each in places)

    def result(self, result: Result) -> str:
        match result:
            case Answer():
                cited = (self._cited(each, each.text, each.section_title, result.query) for each in result.passages)
                return frame.notes([markdown.warning(result)]) + "".join(cited)
            case Topic():
                text = "\n\n".join((shorten(result.lead, _LONGEST_OPENING), "\n".join(result.facts)))
                return self._cited(result.match, text) + self._listed(result.alternatives)
            case Article():
                doubt = frame.notes([markdown.doubt(result.match)])
                return doubt + self._cited(result.match, shorten(result.text, _LONGEST_OPENING))
            case Choices():
                return frame.notes([f'"{result.name}" can mean several things.']) + self._listed(result.options)
            case Listing(items=[Place(), *_]):
                more = f"?{urlencode({'q': self._query, 'offset': result.next_offset})}"
                return self._listed(result.items, self._query) + (
                    frame.link(more, "More") if result.next_offset else ""
                )
            case Advice():
                return frame.notes([result.message, "; ".join(result.options)])
        alone = Reply(query=self._query, intents=[], results=[result], notes=[])
        return f'<p dir="auto">{frame.text(markdown.render(alone, _AS_TEXT, fenced=False))}</p>'


def body(reply: Reply, library: Library) -> str:
    return frame.notes(reply.notes) + "".join(map(_Page(reply.query, library).result, reply.results))
