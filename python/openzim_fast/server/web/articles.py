"""An article as HTML, drawn from our own blocks. None of the archive's markup gets here."""

from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote

from openzim_fast.render import markdown
from openzim_fast.results import Block, Inline, Layout, Place
from openzim_fast.server.web import frame

_ROWS = ("header", "row")


class _Article:
    def __init__(self, layout: Layout, marker: frame.Marker, pictures: Sequence[str]) -> None:
        self._match, self._marker, self._pictures = layout.match, marker, pictures

    def _address(self, inline: Inline, route: str = "read") -> str:
        if inline.path == self._match.path:
            return f"#{quote(inline.fragment)}"
        place = Place(archive=self._match.archive, path=inline.path or "", title="", section_id=inline.fragment)
        return frame.address(place, route=route)

    def _inline(self, inline: Inline, shown: str) -> str:
        if inline.image_type in self._pictures:
            source = frame.text(self._address(inline, "picture"))
            return f'<img src="{source}" alt="{frame.text(inline.text)}" loading="lazy">'
        if inline.image_type is not None:
            return ""
        if inline.path is not None:
            return frame.link(self._address(inline), shown)
        is_web = inline.url is not None and inline.url.startswith(("https://", "http://"))
        return frame.link(inline.url or "", shown) if is_web else shown

    def _cell(self, inlines: Sequence[Inline], kind: str) -> str:
        """Backticks come in pairs around code, and a link may stand between them."""
        words = "".join(inline.text for inline in inlines if inline.image_type is None)
        has_code = kind != "code" and words.count("`") % 2 == 0 and "``" not in words
        is_in_code, parts = False, []
        for inline in inlines:
            text = inline.text.replace("\\|", "|") if kind in _ROWS else inline.text
            text = text.replace("**", "") if kind == "fact" and words.startswith("**") else text
            shown = ""
            for number, piece in enumerate(text.split("`") if has_code and inline.image_type is None else [text]):
                is_in_code ^= number > 0
                piece = frame.marked(piece, self._marker)
                shown += f"<code>{piece}</code>" if is_in_code and piece else piece
            parts.append(self._inline(inline, shown))
        return "".join(parts)

    def block(self, block: Block) -> str:
        anchor = f' id="{frame.text(block.id)}"' if block.id else ""
        cells = [self._cell(cell, block.kind) for cell in block.cells]
        if block.kind in _ROWS:
            tag = "th" if block.kind == "header" else "td"
            return f"<tr{anchor}>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"
        if block.kind == "code":
            return f'<pre{anchor} dir="ltr">{cells[0]}</pre>'
        if block.kind == "heading":
            return f'<h{block.level}{anchor} dir="auto">{frame.text(block.prefix)}{cells[0]}</h{block.level}>'
        prefix = "" if block.kind == "fact" else block.prefix.replace("- ", "• ")
        return f'<p{anchor} class="{block.kind}" dir="auto">{frame.text(prefix)}{cells[0]}</p>'


def body(layout: Layout, marker: frame.Marker, pictures: Sequence[str]) -> str:
    article, parts = _Article(layout, marker, pictures), []
    for is_table, blocks in groupby(layout.blocks, lambda block: block.kind in _ROWS):
        drawn = "".join(map(article.block, blocks))
        parts.append(f'<div class="table" dir="auto"><table>{drawn}</table></div>' if is_table else drawn)
    match = layout.match
    heading = f'<h1 dir="auto">{frame.text(match.title)} <small><bdi>{frame.text(match.archive)}</bdi></small></h1>'
    notes = frame.notes([*match.notes, markdown.doubt(match)])
    return f'{notes}<article lang="{frame.text(layout.language)}">{heading}{"".join(parts)}</article>'
