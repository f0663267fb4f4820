"""Which requests does a query make? Names come before grammar: a real title is never taken apart."""

import re
from collections.abc import Callable
from typing import NamedTuple

from openzim_fast.errors import InvalidRequest
from openzim_fast.interpret.grammar import Request, command, framed

LONGEST_QUERY = 4096
MOST_REQUESTS = 5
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
_ARTICLE = re.compile(r"(?:the|an?) ", re.IGNORECASE)
_JUST_A_FRAME = ("what is", "who is", "tell me about", "explain", "describe", "define", "what are")

IsTitle = Callable[[str], bool]


class Interpretation(NamedTuple):
    requests: list[Request]
    parameters: dict[str, int]
    """Arguments that were typed into the sentence, as in "limit=3"."""


def checked(query: str, what: str = "query") -> str:
    """`query` on one line, if it is usable."""
    if len(query) > LONGEST_QUERY:
        raise InvalidRequest(f"The {what} has {len(query)} characters, over the limit of {LONGEST_QUERY}. Shorten it.")
    if not query.isprintable():
        # Control characters, zero-width marks and lone surrogates. Joiners are part of Persian spelling.
        query = "".join(c if c.isprintable() or c == "\u200c" else " " * (c < "\xa1" or c.isspace()) for c in query)
    if not (text := " ".join(query.split())):
        raise InvalidRequest(f"The {what} is empty. Pass a question or a topic.", "query_required")
    return text


def _readings(text: str) -> list[str]:
    """`text`, then with less and less politeness."""
    readings = [text]
    while len(readings) < 10:
        bare = text.rstrip("?!.,; ")
        if opening := _OPENING.match(text):
            text = text[opening.end() :]
        elif bare != text:
            text = bare
        elif closing := _CLOSING.search(text[-40:]):
            text = text.removesuffix(closing[0])
        else:
            break
        if not text:
            break
        readings.append(text)
    return readings


def _named(readings: list[str], is_title: IsTitle) -> Request | None:
    for text in readings:
        subject = framed(text)
        for name in (text, subject) if subject else (text,):
            if is_title(name) or (
                name is subject and (article := _ARTICLE.match(name)) and is_title(name[article.end() :])
            ):
                return Request("tell_me_about", readings[-1], name)
    return None


def _spelled(readings: list[str], is_title: IsTitle) -> Request:
    commands = [request for text in readings if (request := command(text))]
    if commands:
        # "read article Thank You" keeps its thanks, and "read article Lava, thank you" loses them.
        titled = [each for each in reversed(commands) if "search" not in each.intent and is_title(each.subject)]
        return max(titled, key=lambda each: len(each.subject.rstrip("?!.,")), default=commands[-1])
    text = readings[-1]
    subject = framed(text)
    if subject == "" and text.lower() in _JUST_A_FRAME:
        return Request("tell_me_about", text)
    return Request("tell_me_about", text, subject or text)


def _chained(text: str, is_title: IsTitle) -> list[Request]:
    """Splits only before a part that is a command in its own right."""
    first, *rest = _JOINT.split(text)
    parts = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        request = command(part)
        is_command = request and request.is_complete and request.intent != "help"
        subject = request.subject if request and request.may_be_words else None if is_command else framed(part)
        is_sequel = "then" in joint.lower() or ";" in joint or part.lower().startswith("tell me")
        refers_back = is_sequel and _REFERS_BACK.search(part) and command(first)
        if refers_back:
            # Steps cannot use each other's results, and the help text says so.
            parts.append("help")
        elif (is_command and subject is None) or (subject and (is_title(subject) or is_sequel)):
            parts.append(part)
        else:
            parts[-1] += joint + part
    if len(parts) > MOST_REQUESTS:
        raise InvalidRequest(f"The query makes {len(parts)} requests, over the limit of {MOST_REQUESTS}. Split it.")
    steps = (_readings(part) for part in parts if len(parts) > 1)
    return [(each != ["help"] and _named(each, is_title)) or _spelled(each, is_title) for each in steps]


def split_archive(query: str, is_archive: Callable[[str], bool]) -> tuple[str, str | None]:
    """Takes an ending such as "in the wikipedia_en archive" off a query."""
    found = _IN_ARCHIVE.search(query[-250:].rstrip("?!. "))
    if found and is_archive(name := found[1] or found[2] or found[3]):
        return query.rstrip("?!. ").removesuffix(found[0]), name
    return query, None


def interpret(query: str, is_title: IsTitle) -> Interpretation:
    text, parameters = checked(query), dict[str, int]()
    # Only at the end: "what does limit=0 mean" is a question about one.
    while "=" in text[-12:] and (found := _PARAMETER.search(text[-30:])) and len(found[0]) < len(text):
        parameters.setdefault(found[1], int(found[2]))
        text = text.removesuffix(found[0])
    readings = _readings(text)
    if named := _named(readings, is_title):
        return Interpretation([named], parameters)
    request = _spelled(readings, is_title)
    if request.intent == "tell_me_about" and _OPERATOR.search(text) and not _ASKS.search(text):
        request = Request("search", text, readings[-1])
    is_compound = _JOINT.search(text) and not is_title(request.subject)
    return Interpretation((is_compound and _chained(readings[-1], is_title)) or [request], parameters)
