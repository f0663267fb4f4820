"""What is a tool? A name, a typed set of arguments, and a function from those to a reply."""

import difflib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from openzim_fast.errors import InvalidRequest
from openzim_fast.library import Library
from openzim_fast.results import Binary
from openzim_fast.server.arguments import tidied

# What model APIs take as images. SVG is text.
_VIEWABLE = ("image/png", "image/jpeg", "image/gif", "image/webp")
_LARGEST_IMAGE = 5_000_000
_BUDGETS = {"tiny": 2000, "small": 4000, "medium": 6000, "large": 12000}
Budget = Annotated[int, Meta(ge=500, le=64000)] | Literal["tiny", "small", "medium", "large"]
Offset = Annotated[int, Meta(ge=0)]
Length = Annotated[int, Meta(ge=1, le=2**31)]


def budget_of(given: int | str | None) -> int | None:
    return _BUDGETS[given] if isinstance(given, str) else given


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
            raise self._invalid(str(error)) from error

    def _invalid(self, message: str) -> InvalidRequest:
        """msgspec gives the argument's name only in its message."""
        problem, _, where = message.partition(" - at `$.")
        name, code = where.rstrip("`"), None
        if name == "limit":
            code = "invalid_limit"
        elif "field `query`" in problem:
            code = "query_required"
        allowed = self.schema()["properties"].get(name, {})
        choices = [value for each in allowed.get("anyOf", [allowed]) for value in each.get("enum", [])]
        advice = f"Use one of: {', '.join(choices)}." if choices else "Correct it and call again."
        return InvalidRequest(f"{name or self.name}: {problem[:300]}. {advice}", code)


def refuse(context: str, **given: object) -> None:
    """An argument is honoured or refused, never ignored."""
    if names := [name for name, value in given.items() if value]:
        raise InvalidRequest(
            f"{' and '.join(names)} cannot be used with {context}. Leave it out.", "invalid_combination"
        )
