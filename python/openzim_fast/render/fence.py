"""How does a model tell the archive's words from the server's?"""

import re
from functools import cache
from typing import NamedTuple

import msgspec

_NAME = "retrieved_archive_content"
OPEN, CLOSE = f"<{_NAME}>", f"</{_NAME}>"
OVERHEAD = len(OPEN) + len(CLOSE) + 2
# Tabs and line feeds are all the control characters that text needs. Others steer terminals.
# A lone surrogate, from a file name that is not UTF-8, cannot be written at all.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNESCAPED_IN_JSON = re.compile(b"\x7f|\xc2[\x80-\x9f]")


@cache
def _tag_pattern(*, in_json: bool) -> re.Pattern[str]:
    """The bracket of anything that a model may read as our tag, whatever is put between its letters."""
    brackets, full_width = "<＜﹤", ord("ａ") - ord("a")
    escape = r"\\u[0-9a-f]{4}|\\.|" if in_json else ""
    gap = f"(?:{escape}[^a-zａ-ｚ{brackets}])*+"
    letters = (f"[{letter}{chr(ord(letter) + full_width)}]" for letter in _NAME.replace("_", ""))
    return re.compile(f"[{brackets}](?={gap}{gap.join(letters)})", re.IGNORECASE)


def _without_tags(text: str, *, in_json: bool = False) -> str:
    # Compiling the pattern takes longer than most replies do, and few have a bracket.
    has_bracket = "<" in text or "＜" in text or "﹤" in text
    return _tag_pattern(in_json=in_json).sub("‹", text) if has_bracket else text


def without_controls(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def inert(text: str) -> str:
    """The same length of text, which can neither open nor close a fence."""
    return _without_tags(without_controls(text))


def to_json(value: object) -> str:
    """JSON that is safe on a terminal: the standard leaves DEL and the C1 controls unescaped."""
    encoded = msgspec.json.encode(value)
    if b"\x7f" in encoded or b"\xc2" in encoded:
        encoded = _UNESCAPED_IN_JSON.sub(lambda found: b"\\u%04x" % found[0][-1], encoded)
    return encoded.decode()


def inert_json(value: object) -> str:
    """As `to_json`, and no string in it can open or close a fence."""
    return _without_tags(to_json(value), in_json=True)


class Framed(NamedTuple):
    """The archive's words, between the server's."""

    before: str = ""
    content: str = ""
    after: str = ""

    @property
    def _parts(self) -> tuple[str, str, str]:
        return self.before, self.content.rstrip(), self.after

    @property
    def length(self) -> int:
        """Of its text with the fence."""
        parts = list(filter(None, self._parts))
        return len("\n".join(parts)) + (OVERHEAD if self.content.strip() else 0)

    def text(self, *, fenced: bool = True) -> str:
        """Without the fence, a blank line ends the archive's words."""
        before, content, after = map(inert, self._parts)
        if content:
            content = f"{OPEN}\n{content}\n{CLOSE}" if fenced else f"{content}\n"
        return "\n".join(filter(None, (before, content, after)))
