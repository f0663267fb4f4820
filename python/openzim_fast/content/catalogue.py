"""The list of a collection's files, with their titles and descriptions, as the nautilus scraper writes it."""

import ast
from html import escape
from urllib.parse import quote

import msgspec

from openzim_fast.content.books import BookError, Part

# Parsing takes a hundred times its size in memory. It holds about 20,000 records.
SIZE_LIMIT = 8 << 20
_FOLDER = "files/"


class _Record(msgspec.Struct):
    title: str = msgspec.field(name="ti", default="")
    description: str = msgspec.field(name="dsc", default="")
    authors: str | list[str] = msgspec.field(name="aut", default="")
    files: list[str] = msgspec.field(name="fp", default_factory=list)


def _records(script: bytes) -> list[_Record]:
    """The script assigns one list, which the scraper prints in Python's syntax. Nothing in it is run."""
    if len(script) > SIZE_LIMIT:
        raise BookError(f"its list of files has over {SIZE_LIMIT} bytes, which is the limit")
    try:
        literal = script.decode().partition("=")[2].strip().removesuffix(";")
        return msgspec.convert(ast.literal_eval(literal), list[_Record])
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
        raise BookError("its list of files is broken") from error


def titles(script: bytes) -> dict[str, str]:
    """By path. The several files of one record are told apart by their names."""
    return {
        _FOLDER + file: record.title if len(record.files) == 1 else f"{record.title} ({file})"
        for record in _records(script)
        for file in record.files
    }


def parts(script: bytes) -> list[Part]:
    """A section for each record."""
    found = []
    for record in _records(script):
        authors = record.authors if isinstance(record.authors, str) else ", ".join(record.authors)
        links = "".join(f'<li><a href="/{quote(_FOLDER + file)}">{escape(_FOLDER + file)}</a>' for file in record.files)
        found.append(("", record.title, f"<p>{escape(record.description)}<p>{escape(authors)}<ul>{links}</ul>"))
    return found
