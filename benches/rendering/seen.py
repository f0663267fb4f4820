"""The numbers that Chromium shows, judged by where it paints them and not by the page's markup."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from browser import Tab

NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SCRIPTS = {"super": RAISED, "sub": LOWERED}
# In units of the font size.
_WIDEST_JOIN = 0.3
_LEAST_SHIFT = 0.1
_NEXT_LINE = 0.8
_BASELINE = 0.8
_TEXT_NODE = 3
FOLDED = "folded away"
LEFT_OUT = ("boilerplate", "outside the content")
_STYLES = ("visibility", "font-size", "color", "opacity", "clip", "display", "vertical-align")
# Marks each element that the product treats in a way of its own, and opens what needs no script to open.
_PREPARE = """(groups, content) => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    const root = content.find(selector => document.querySelector(selector));
    if (root) {
        document.documentElement.dataset.why = "outside the content";
        for (const element of document.querySelectorAll(root)) element.dataset.why = "";
    }
    for (const [why, selectors] of Object.entries(groups))
        for (const selector of selectors)
            for (const element of document.querySelectorAll(selector)) element.dataset.why = why;
    for (const sup of document.querySelectorAll("sup"))
        if (/^\\[.*\\]$/.test(sup.textContent.trim()) || sup.querySelector("a[href*='#']"))
            sup.dataset.why ??= "a footnote mark";
        else if (sup.textContent.length > 24) sup.dataset.why ??= "small print in a `<sup>`";
    const comments = document.createNodeIterator(document, NodeFilter.SHOW_COMMENT);
    for (let comment; comment = comments.nextNode(); )
        if (comment.data == "htdig_noindex" && comment.nextElementSibling)
            comment.nextElementSibling.dataset.why = "boilerplate";
}"""


class Number(NamedTuple):
    text: str
    why: str
    """Why the product may give it in another way, if there is a reason."""
    context: str


class _Box(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    why: str
    alignment: str
    """This decides only where no text comes before it, so that there is no baseline to compare with."""
    runs_on: bool
    """Whether only the end of a line parts it from the box before."""
    block: int
    """The node of the cell or paragraph that holds it."""


class Rendering:
    def __init__(self, tab: Tab, groups: dict[str, list[str]], content: list[str]) -> None:
        done = tab.call("Runtime.evaluate", expression=f"({_PREPARE})({json.dumps(groups)}, {json.dumps(content)})")
        if "exceptionDetails" in done:
            raise RuntimeError(done["exceptionDetails"])
        snapshot = tab.call("DOMSnapshot.captureSnapshot", computedStyles=_STYLES)
        self._strings: list[str] = snapshot["strings"]
        self._document: dict[str, Any] = snapshot["documents"][0]
        nodes, layout = self._document["nodes"], self._document["layout"]
        self._styles = {
            node: dict(zip(_STYLES, map(self._string, values), strict=False))
            for node, values in zip(layout["nodeIndex"], layout["styles"], strict=True)
        }
        self._whys: list[str] = []
        self._clipped: list[bool] = []
        self._blocks: list[int] = []
        self._alignments: list[str] = []
        self._attributes: list[dict[str, str]] = []
        for node, parent in enumerate(nodes["parentIndex"]):
            values = list(map(self._string, nodes["attributes"][node]))
            attributes = dict(zip(values[::2], values[1::2], strict=True))
            inherited = self._whys[parent] if parent >= 0 else ""
            is_final = inherited in LEFT_OUT and attributes.get("data-why") != ""
            self._whys.append(inherited if is_final else attributes.get("data-why", inherited))
            self._attributes.append(attributes)
            style = self._styles.get(node, {})
            is_inline = nodes["nodeType"][node] == _TEXT_NODE or style.get("display", "inline").startswith("inline")
            self._blocks.append(self._blocks[parent] if is_inline and parent >= 0 else node)
            own = style.get("vertical-align", "")
            self._alignments.append(own if own in _SCRIPTS or parent < 0 else self._alignments[parent])
            is_clipped = style.get("clip", "auto") != "auto" or style.get("opacity") == "0"
            self._clipped.append(is_clipped or (parent >= 0 and self._clipped[parent]))

    def _string(self, index: int) -> str:
        return self._strings[index] if index >= 0 else ""

    def _boxes(self) -> Iterator[_Box]:
        layout, boxes = self._document["layout"], self._document["textBoxes"]
        encoded: dict[int, bytes] = {}
        last_end = None
        columns = (boxes[key] for key in ("layoutIndex", "bounds", "start", "length"))
        for index, (left, top, width, height), start, length in zip(*columns, strict=True):
            node = layout["nodeIndex"][index]
            style = self._styles[node]
            if style["visibility"] != "visible" or (style["color"].endswith(", 0)") and "rgba" in style["color"]):
                continue
            if self._clipped[node] or not width:
                continue
            # Offsets count UTF-16 units.
            units = encoded.setdefault(index, self._string(layout["text"][index]).encode("utf-16-le", "replace"))
            text = units[2 * start : 2 * (start + length)].decode("utf-16-le", "replace")
            size = float(style["font-size"].removesuffix("px"))
            why = "" if self._whys[node] == FOLDED else self._whys[node]
            place = (left, left + width, top + _BASELINE * height, size)
            yield _Box(text, *place, why, self._alignments[node], last_end == (index, start), self._blocks[node])
            last_end = (index, start + length)

    def numbers(self) -> list[Number]:
        text, whys = "", list[str]()
        base = previous = None
        for box in self._boxes():
            piece = box.text
            rise = (base.baseline - box.baseline) / base.size if base else 1.0
            touches = previous is not None and -1 < (box.left - previous.right) / previous.size < _WIDEST_JOIN
            touches &= previous is not None and previous.block == box.block
            is_script = base and touches and box.size < base.size and _LEAST_SHIFT < abs(rise) < _NEXT_LINE
            if is_script:
                piece = piece.translate(RAISED if rise > 0 else LOWERED)
            elif box.alignment in _SCRIPTS and (not touches or (previous and previous.alignment == box.alignment)):
                piece = piece.translate(_SCRIPTS[box.alignment])
            else:
                base = box
            is_parted = not touches or abs(rise) > _NEXT_LINE or (previous and previous.why != box.why)
            if is_parted and not box.runs_on:
                piece = f" {piece}"
            text += piece
            whys += [box.why] * len(piece)
            previous = box
        return [
            Number(found[0], whys[found.start()], text[max(found.start() - 40, 0) : found.end() + 25])
            for found in numbers_in(text)
        ]

    def unseen_numbers(self) -> dict[str, str]:
        """Numbers that the page holds but does not paint, each with the reason why the product may give it."""
        found, nodes = {}, self._document["nodes"]
        for node, attributes in enumerate(self._attributes):
            for name in ("alt", "alttext", "title", "aria-label"):
                for number in NUMBER.findall(attributes.get(name, "")):
                    found[number] = "the text of an icon or a formula"
            if (why := self._whys[node]) and why not in LEFT_OUT and (why != FOLDED or node not in self._styles):
                for number in NUMBER.findall(self._string(nodes["nodeValue"][node])):
                    found[number] = why
        return found


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"{NUMBER.pattern}|[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[₀-₉]+", text)
