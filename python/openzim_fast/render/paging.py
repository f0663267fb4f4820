"""Which part of a long text does one reply show?"""

from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast.errors import InvalidRequest
from openzim_fast.results import TableRows
from openzim_fast.text import cut


class Slice(NamedTuple):
    text: str
    next_offset: int | None


def slice_text(text: str, offset: int, limit: int) -> Slice:
    """Slices join up to the whole text, and each is at least one character long."""
    if offset > len(text):
        raise InvalidRequest(f"content_offset is {offset}, but the text has only {len(text)} characters. Start from 0.")
    end = offset + cut(text[offset : offset + limit + 1], limit)
    return Slice(text[offset:end], end if end < len(text) else None)


def table_header(tables: Sequence[TableRows], offset: int) -> str:
    """The column names and a line break, if `offset` lies among a table's rows."""
    return next((f"{table.header}\n" for table in tables if table.start <= offset < table.end), "")
