"""Which requests does a query make? Names come before grammar: a real title is never taken apart."""

import re
from collections.abc import Callable
from typing import NamedTuple

from openzim_fast.errors import InvalidRequest
from openzim_fast.query.grammar import SEARCHES, Request, command, framed

LONGEST_QUERY = 4096
MOST_REQUESTS = 5
_MOST_READINGS = 10
# Endings are looked for only this near the end, so that matching takes linear time.
_LONGEST_CLOSING = 40
_LONGEST_ARCHIVE_PHRASE = 250
_LONGEST_PARAMETER = 30

_OPENING = re.compile(
    r"(?:hi|hey|hello|please|kindly|briefly|quickly|(?:can|could|would|will) you"
    r"|i(?: want| need|'d like| would like)(?: (?:you )?to)?)[,!]? ",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"[,;]? (?:thanks(?: a lot)?|thank you(?: very much)?|please|thx|to me|for me|briefly|in (?:brief|short|detail)"
    r"|in (?:simple|plain) (?:terms|words|english)"
    r"|in (?:a|a few|one|two|three|\d{1,3}) (?:sentence|word|paragraph)s?)$",
    re.IGNORECASE,
)
_IN_ARCHIVE = re.compile(r" (?:in|from) (?:the )?(?:(\S{1,200}) archive|archive (\S{1,200})|(\S{0,100}[_.]\S{1,100}))$")
_REFERS_BACK = re.compile(r"\b(?:it|its|them|their|that one|the (?:first|second|top|last) (?:one|result|hit))\b")
_PARAMETER = re.compile(r",? (limit|offset|content_offset)=(\d{1,9})$")
_JOINT = re.compile(r"((?:[,;]| and|, and)? then |; | and (?:also )?)", re.IGNORECASE)
# Quotes and dashes are common in questions. These are not, so they make a query a search.
_OPERATOR = re.compile(r"[a-z\"] OR \S|(?:^| )(?:title|tag|score):\S|^\"[^\"]{1,300}\"$")
# "what does the bitwise OR operator do" is still a question.
_ASKS = re.compile(r"^(?:wh(?:at|o|en|ere|y|ich)|how|is|are|can|do|does|should)\b|\?$", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:the|an?) ", re.IGNORECASE)
_JUST_A_FRAME = ("what is", "who is", "tell me about", "explain", "describe", "define", "what are")
_HELP = Request("help", "help")

IsTitle = Callable[[str], bool]


class Interpretation(NamedTuple):
    requests: list[Request]
    arguments: dict[str, int]
    """Those that were typed into the sentence, as in "limit=3"."""


def checked(query: str) -> str:
    """`query` on one line, if it is usable."""
    if len(query) > LONGEST_QUERY:
        raise InvalidRequest(f"The query has {len(query)} characters, over the limit of {LONGEST_QUERY}. Shorten it.")
    if not query.isprintable():
        query = "".join(map(_printable, query))
    if not (text := " ".join(query.split())):
        raise InvalidRequest("The query is empty. Pass a question or a topic.", "query_required")
    return text


def _printable(char: str) -> str:
    """A control character or a blank parts words. A zero-width mark or a lone surrogate does not."""
    # The non-joiner is part of Persian spelling.
    if char.isprintable() or char == "\u200c":
        return char
    return " " if char <= "\xa0" or char.isspace() else ""


def without_article(name: str) -> str:
    return _ARTICLE.sub("", name)


def split_archive(query: str, is_archive: Callable[[str], bool]) -> tuple[str, str | None]:
    """Takes an ending such as "in the wikipedia_en archive" off a query."""
    found = _IN_ARCHIVE.search(query[-_LONGEST_ARCHIVE_PHRASE:].rstrip("?!. "))
    if found and is_archive(name := found[1] or found[2] or found[3]):
        return query.rstrip("?!. ").removesuffix(found[0]), name
    return query, None


def interpret(query: str, is_title: IsTitle) -> Interpretation:
    text, arguments = _split_arguments(checked(query))
    readings = _readings(text)
    if request := _as_title(readings, is_title):
        return Interpretation([request], arguments)
    request = _as_grammar(readings, is_title)
    if request.intent == "tell_me_about" and _OPERATOR.search(text) and not _ASKS.search(text):
        request = Request("search", text, readings[-1])
    if _JOINT.search(text) and not is_title(request.subject) and (chain := _chain(readings[-1], is_title)):
        return Interpretation(chain, arguments)
    return Interpretation([request], arguments)


def _split_arguments(text: str) -> tuple[str, dict[str, int]]:
    """Only from the end: "what does limit=0 mean" is a question about one."""
    arguments: dict[str, int] = {}
    while "=" in text and (found := _PARAMETER.search(text[-_LONGEST_PARAMETER:])) and len(found[0]) < len(text):
        arguments.setdefault(found[1], int(found[2]))
        text = text.removesuffix(found[0])
    return text, arguments


def _readings(text: str) -> list[str]:
    """`text`, then with less and less politeness."""
    readings = [text]
    while len(readings) < _MOST_READINGS and (plainer := _plainer(readings[-1])):
        readings.append(plainer)
    return readings


def _plainer(text: str) -> str | None:
    if opening := _OPENING.match(text):
        return text[opening.end() :]
    if (bare := text.rstrip("?!.,; ")) != text:
        return bare
    if closing := _CLOSING.search(text[-_LONGEST_CLOSING:]):
        return text.removesuffix(closing[0])
    return None


def _as_title(readings: list[str], is_title: IsTitle) -> Request | None:
    for text in readings:
        if is_title(text):
            return Request("tell_me_about", readings[-1], text)
        subject = framed(text)
        if subject and any(map(is_title, {subject, without_article(subject)})):
            return Request("tell_me_about", readings[-1], subject)
    return None


def _as_grammar(readings: list[str], is_title: IsTitle) -> Request:
    if commands := [request for text in readings if (request := command(text))]:
        # "read article Thank You" keeps its thanks, and "read article Lava, thank you" loses them.
        titled = [each for each in reversed(commands) if each.intent not in SEARCHES and is_title(each.subject)]
        return max(titled, key=lambda each: len(each.subject.rstrip("?!.,")), default=commands[-1])
    text = readings[-1]
    subject = framed(text)
    if subject == "" and text.lower() in _JUST_A_FRAME:
        return Request("tell_me_about", text)
    return Request("tell_me_about", text, subject or text)


def _chain(text: str, is_title: IsTitle) -> list[Request]:
    """The requests of a query that makes several, or else none."""
    first, *rest = _JOINT.split(text)
    parts = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        is_sequel = "then" in joint.lower() or ";" in joint or part.lower().startswith("tell me")
        if is_sequel and _REFERS_BACK.search(part) and command(first):
            # Steps cannot use each other's results, and the help text says so.
            parts.append(_HELP.text)
        elif _stands_alone(part, is_title, is_sequel=is_sequel):
            parts.append(part)
        else:
            parts[-1] += joint + part
    if len(parts) > MOST_REQUESTS:
        raise InvalidRequest(f"The query makes {len(parts)} requests, over the limit of {MOST_REQUESTS}. Split it.")
    return [_step(part, is_title) for part in parts] if len(parts) > 1 else []


def _stands_alone(part: str, is_title: IsTitle, *, is_sequel: bool) -> bool:
    """Whether the words after an "and" or a "then" are a request of their own."""
    request = command(part)
    if request and request.may_be_words:
        subject: str | None = request.subject
    elif request and request.is_complete and request.intent != "help":
        return True
    else:
        subject = framed(part)
    return bool(subject and (is_sequel or is_title(subject)))


def _step(part: str, is_title: IsTitle) -> Request:
    if part == _HELP.text:
        return _HELP
    readings = _readings(part)
    return _as_title(readings, is_title) or _as_grammar(readings, is_title)
