"""Reads a PDF on stdin and prints JSON: its pages as HTML parts, or a sentence that says why not.

It runs as a script, apart from the package, so that it starts quickly.
"""

import ctypes
import html
import json
import math
import os
import re
import sys
import threading
import time
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

MEMORY_LIMIT = 1 << 30
WATCH_SECONDS = 0.2
GRACE_SECONDS = 5
# Distances are in units of the font size. They are judged by eye, on the output of TeX and of Chromium.
SLIGHT_SHIFT = 0.08
"""In a smaller font, this far off the baseline is an exponent or an index."""
CLEAR_SHIFT = 0.25
"""This far above it is an exponent in the same font too."""
NEXT_LINE = 0.75
NEXT_PARAGRAPH = 2.5
SMALLER_FONT = 0.92
SMALLEST_SCRIPT = 0.45
WORD_GAP = 0.15
COLUMN_GAP = 1.0
LONGEST_SCRIPT = 24
# A line under this share of the page's usual length ends its paragraph.
SHORT_LINE = 0.75

# Control characters, which the text cannot hold, stand for the tags until it has been escaped.
RAISED, LOWERED = "\x03", "\x04"
SCRIPT = re.compile(f"([{RAISED}{LOWERED}])(.*?)\\1")
# PDFium puts this in place of a hyphen and a line break, whether or not the hyphen belongs to the text.
LINE_END_HYPHEN = "\x02"


class Glyph(NamedTuple):
    x: float
    y: float
    size: float
    direction: tuple[float, float]
    """Of its line, which may be turned."""
    width: float

    def offset_of(self, other: "Glyph") -> tuple[float, float]:
        """How far `other` lies along this glyph's line, and how far above it."""
        (cos, sin), dx, dy = self.direction, other.x - self.x, other.y - self.y
        return dx * cos + dy * sin, dy * cos - dx * sin


class PageReader:
    """PDFium's own text joins an exponent to its base, or takes it for a line. This goes by where glyphs stand."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._pieces: list[str] = []
        self._script = ""
        self._script_start = 0
        self._base: Glyph | None = None

    def _glyph(self, index: int) -> Glyph:
        matrix, box = raw.FS_MATRIX(), raw.FS_RECTF()
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.c, matrix.d)
        width = abs(cos) * (box.right - box.left) + abs(sin) * (box.top - box.bottom)
        return Glyph(self._x.value, self._y.value, size or 1, (cos, sin), width)

    def read(self) -> str:
        space, previous_index, previous_y = "", -1, math.nan
        for index in range(raw.FPDFText_CountChars(self._page)):
            code = raw.FPDFText_GetUnicode(self._page, index)
            char = chr(code) if code <= sys.maxunicode else "\ufffd"
            if char.isspace():
                space = "\n" if char in "\r\n" else space or " "
                continue
            if char < " " and char != LINE_END_HYPHEN:
                continue
            raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
            y = self._y.value
            # Most glyphs go on along the same baseline, and need no closer look.
            if previous_index >= 0 and (y != previous_y or char.isdigit() or self._script):
                space = self._cross(previous_index, index, char, space)
            self._pieces += (space, char)
            space, previous_index, previous_y = "", index, y
        self._end_script()
        # Characters beyond 16 bits come as two surrogates.
        return "".join(self._pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _cross(self, previous_index: int, index: int, char: str, space: str) -> str:
        """Opens or closes a script between two glyphs. Returns what is to stand between them."""
        previous, glyph = self._glyph(previous_index), self._glyph(index)
        base = self._base if self._script and self._base else previous
        gap = (previous.offset_of(glyph)[0] - previous.width) / base.size
        rise = base.offset_of(glyph)[1] / base.size
        is_on_the_line = abs(rise) < NEXT_LINE and -2 * COLUMN_GAP < gap < COLUMN_GAP
        if rise < -NEXT_PARAGRAPH:
            # A page's number is not the rest of a word that was broken above it.
            self._end_script()
            return "\n\n" if space or char.isdigit() else ""
        script = script_of(rise, glyph.size / base.size) if is_on_the_line else ""
        # The lower half of a fraction is often only smaller.
        is_after_bar = self._pieces[-1] in "/⁄" and RAISED in self._pieces[-3:-1]
        if char.isdigit() and is_on_the_line and glyph.size < SMALLER_FONT * base.size and not script:
            script = LOWERED if is_after_bar or self._script == LOWERED else ""
        if script != self._script:
            self._end_script()
            if is_on_the_line:
                space = " " if gap > WORD_GAP else ""
            if script:
                self._pieces += (space, script)
                self._script, self._script_start, self._base = script, len(self._pieces) - 1, base
                return ""
        elif not space and char.isdigit() and self._pieces[-1].isdigit():
            # Digits of another size or height are another number, such as a line's.
            is_same_size = SMALLER_FONT < glyph.size / previous.size < 1 / SMALLER_FONT
            is_level = abs(previous.offset_of(glyph)[1]) < CLEAR_SHIFT * previous.size
            space = "" if is_same_size and is_level else " "
        return space

    def _end_script(self) -> None:
        if not self._script:
            return
        text = "".join(self._pieces[self._script_start + 1 :])
        if len(text) > LONGEST_SCRIPT or "\n" in text:
            self._pieces[self._script_start] = " "
            self._pieces.append(" ")
        else:
            self._pieces.append(self._script)
        self._script = ""


def script_of(rise: float, relative_size: float) -> str:
    if SMALLEST_SCRIPT < relative_size < SMALLER_FONT and abs(rise) > SLIGHT_SHIFT:
        return RAISED if rise > 0 else LOWERED
    return RAISED if SMALLER_FONT <= relative_size < 1 / SMALLER_FONT and rise > CLEAR_SHIFT else ""


def with_hyphens(text: str) -> str:
    """Joins what a line's end has parted. A hyphen stays beside a digit or a capital, as in 10-20 and COVID-19."""

    def hyphen(found: re.Match[str]) -> str:
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        is_within_word = before.isalpha() and after.isalpha() and (before.isupper() or not after.isupper())
        return "" if is_within_word else "-"

    return re.sub(r"(?<=\w[-–])\n(?=\d)|(?<=\d[-–])\n(?=\w)", "", re.sub(LINE_END_HYPHEN, hyphen, text))


def paragraphs(text: str) -> list[str]:
    """PDFs keep lines, not paragraphs. A line that stops short of the margin ends one."""
    lines = [line.strip(" ") for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line) or [0]
    usual = lengths[3 * len(lengths) // 4]
    found: list[list[str]] = [[]]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        found[-1].append(line)
        if len(line) < SHORT_LINE * usual and not following[:1].islower():
            found.append([])
    return [" ".join(filter(None, paragraph)) for paragraph in found if any(paragraph)]


def as_html(paragraph: str) -> str:
    def element(found: re.Match[str]) -> str:
        return f"<sup>{found[2]}</sup>" if found[1] == RAISED else f"<sub>{found[2]}</sub>"

    return f"<p>{SCRIPT.sub(element, html.escape(paragraph))}</p>"


def parts(data: bytes, text_limit: int) -> list[tuple[str, str, str]] | str:
    document = pypdfium2.PdfDocument(data)
    bookmarks: dict[int | None, str] = {}
    for bookmark in document.get_toc():
        if (destination := bookmark.get_dest()) is not None:
            bookmarks.setdefault(destination.get_index(), bookmark.get_title())
    found, size = [], 0
    for index, page in enumerate(document):
        text_page = page.get_textpage()
        if (size := size + text_page.count_chars()) > text_limit:
            return f"the PDF holds over {text_limit} characters of text, which is the limit"
        body = "".join(map(as_html, paragraphs(with_hyphens(PageReader(text_page.raw).read()))))
        page.close()
        title = f"Page {index + 1}" + (f": {bookmarks[index]}" if index in bookmarks else "")
        found.append((f"page={index + 1}", title, body))
    if not any(body for *_, body in found):
        return "the PDF has no text layer, so it is probably a scan and needs OCR"
    return found


def end_with_parent(parent: int, seconds: float) -> None:
    """The parent enforces the time limit, unless it has been killed. PDFium lets other threads run."""
    deadline = time.monotonic() + seconds + GRACE_SECONDS
    # On Windows a process is never given another parent.
    while time.monotonic() < deadline and (sys.platform == "win32" or os.getppid() == parent):
        time.sleep(WATCH_SECONDS)
    os._exit(1)


def main() -> None:
    limit, seconds, parent = sys.argv[1:]
    threading.Thread(target=end_with_parent, args=(int(parent), float(seconds)), daemon=True).start()
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or hard > MEMORY_LIMIT:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))
    try:
        result = parts(sys.stdin.buffer.read(), int(limit))
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        result = "the PDF is encrypted" if locked else f"the PDF is broken ({str(error).rstrip('.')})"
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
