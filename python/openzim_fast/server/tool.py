"""What is a tool? A name, a typed set of arguments, and a function from those to a reply."""

import difflib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from openzim_fast.errors import InvalidRequest
from openzim_fast.library import Library
from openzim_fast.results import Binary
from openzim_fast.server.arguments import tidied

# What model APIs take as images. SVG is text.
_VIEWABLE = ("image/png", "image/jpeg", "image/gif", "image/webp")
_LARGEST_IMAGE = 5_000_000


class Arguments(Struct, kw_only=True):
    zim_file_path: str | None = None


class Output(NamedTuple):
    text: str
    images: tuple[Binary, ...] = ()


def is_viewable(found: Binary) -> bool:
    return found.match.mime_type in _VIEWABLE and len(found.data) <= _LARGEST_IMAGE


def _lean(schema: dict[str, Any]) -> dict[str, Any]:
    """Drops what costs a model context and tells it nothing: nulls, defaults and bounds."""
    options = [each for each in schema.get("anyOf", [schema]) if each.get("type") != "null"]
    kept = [{key: each[key] for key in ("type", "enum", "items") if key in each} for each in options]
    kept = [{"type": "string", **each} for each in kept]
    described = next((each["description"] for each in (schema, *options) if "description" in each), None)
    return (kept[0] if len(kept) == 1 else {"anyOf": kept}) | ({"description": described} if described else {})


@cache
def _schema(arguments: type[Struct]) -> dict[str, Any]:
    [full] = msgspec.json.schema(arguments)["$defs"].values()
    required = full.get("required", [])
    names = sorted(full["properties"], key=lambda name: name not in required)
    properties = {name: _lean(full["properties"][name]) for name in names}
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


class Tool(NamedTuple):
    name: str
    description: str
    arguments: type[Struct]
    run: Callable[[Library, Any], Output | str]
    cost: int = 1
    """Against the rate limit."""
    is_instant: Callable[[Library, Mapping[str, Any]], bool] = lambda _library, _arguments: False
    """Whether this call is sure to take less time than handing it to a thread would."""

    def schema(self) -> dict[str, Any]:
        return _schema(self.arguments)

    def parse(self, given: Mapping[str, Any]) -> Struct:
        accepted = self.arguments.__struct_fields__
        if unknown := [name[:100] for name in given if name not in accepted][:10]:
            closest = difflib.get_close_matches(unknown[0], accepted, 1, 0.5)
            advice = f'Did you mean "{closest[0]}"?' if closest else f"It takes: {', '.join(accepted) or 'none'}."
            raise InvalidRequest(
                f'{self.name} has no argument "{unknown[0]}". {advice}',
                "unknown_argument",
                unknown_arguments=unknown,
                accepted_arguments=accepted,
                closest_match=next(iter(closest), None),
            )
        try:
            return msgspec.convert(tidied(given, self.schema()), self.arguments, strict=False)
        except msgspec.ValidationError as error:
            problem, _, where = str(error).partition(" - at `$.")
            name = where.rstrip("`")
            code = "invalid_limit" if name == "limit" else "query_required" if "field `query`" in problem else None
            allowed = self.schema()["properties"].get(name, {})
            choices = [value for each in allowed.get("anyOf", [allowed]) for value in each.get("enum", [])]
            advice = f"Use one of: {', '.join(choices)}." if choices else "Correct it and call again."
            raise InvalidRequest(f"{name or self.name}: {problem[:300]}. {advice}", code) from error


def refuse(context: str, **given: object) -> None:
    """An argument is honoured or refused, never ignored."""
    if names := [name for name, value in given.items() if value]:
        raise InvalidRequest(
            f"{' and '.join(names)} cannot be used with {context}. Leave it out.", "invalid_combination"
        )
