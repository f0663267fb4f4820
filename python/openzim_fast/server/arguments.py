"""Arguments as clients really send them, brought to the types that the tools declare."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

Schema = Mapping[str, Any]

# What small models and some clients write for a value that they mean to leave out.
_PLACEHOLDERS = ("", "null", "none", "nil", "undefined")
# These name a page or a section, and "Null" and "0" are real names. The tools decide.
_NAMES = ("query", "entry_path", "section_id")


def is_placeholder(value: object) -> bool:
    return value is None or value == 0 or (isinstance(value, str) and value.strip().lower() in (*_PLACEHOLDERS, "0"))


def tidied(given: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """`schema` is the tool's, and has every name in `given`."""
    tidy = {}
    for name, value in given.items():
        options = schema["properties"][name].get("anyOf", [schema["properties"][name]])
        types = [option["type"] for option in options]
        if name in _NAMES:
            is_left_out = value is None or value is False or (value == "" and name != "query")
        else:
            # For a switch, 0 and "0" mean off.
            is_left_out = is_placeholder(value) and not (types == ["boolean"] and value in (0, "0"))
        if not is_left_out:
            tidy[name] = _as_list(value) if types == ["array"] else _as_single(value, options)
    return tidy


def _as_text(value: Any) -> Any:
    """A title such as 1984 arrives as a number."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _as_single(value: Any, options: list[Schema]) -> Any:
    choices = [choice for option in options for choice in option.get("enum", [])]
    if isinstance(value, list) and len(value) == 1:
        [value] = value
    if isinstance(value, str) and value.strip().lower() in choices:
        return value.strip().lower()
    if isinstance(value, str) and any(option["type"] == "integer" for option in options):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(value.strip(), int, strict=False)
    return _as_text(value) if all(option["type"] == "string" for option in options) else value


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        value = _parsed_list(value.strip())
    return [_as_text(item) for item in (value if isinstance(value, list) else [value])]


def _parsed_list(text: str) -> Any:
    """A list written as JSON or as Python. Any other text is one name, as a citation in brackets is."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text, type=list[str | int | float])
    if text.startswith(("['", '["')):
        import ast

        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            return ast.literal_eval(text)
    return text
