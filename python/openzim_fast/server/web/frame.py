"""What every page has. Text from users and archives enters the HTML only through `text` and the addresses here."""

import base64
import hashlib
import html
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import quote, urlencode

from openzim_fast.render.fence import without_controls
from openzim_fast.results import Place

Marker = Callable[[str], list[tuple[str, bool]]]
"""Cuts a text into pieces, each with whether it is a word of the question."""

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)


def text(value: str) -> str:
    return html.escape(without_controls(value))


def marked(value: str, marker: Marker) -> str:
    return "".join(f"<mark>{text(piece)}</mark>" if is_asked else text(piece) for piece, is_asked in marker(value))


def address(place: Place, query: str = "", route: str = "read") -> str:
    """Relative, so that it also works under a proxy's folder."""
    page = Place(archive=place.archive, path=place.path, title="").cite_id
    fragment = f"#{quote(place.section_id)}" if place.section_id else ""
    return f"{route}?{urlencode({'name': page} | ({'q': query} if query else {}))}{fragment}"


def link(target: str, inner: str) -> str:
    return f'<a href="{text(target)}">{inner}</a>'


def notes(messages: Iterable[str]) -> str:
    return "".join(f'<p class="note">{text(message)}</p>' for message in messages if message)


def page(body: str, *, title: str = "", query: str = "") -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{text(title or "openzim-fast")}</title>
<style>{_STYLE}</style>
<form action="." role="search">
<a href=".">Home</a>
<input name="q" value="{text(query)}" dir="auto" aria-label="Question" placeholder="Ask a question" required>
<button>Ask</button>
</form>
<main>{body}</main>
</html>"""
