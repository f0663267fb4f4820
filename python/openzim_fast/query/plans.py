"""What a query asks for, with its rewrites already applied."""

from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.query.grammar import Request


class Question(NamedTuple):
    """Rank passages."""

    wording: _core.Rewrite


class Lookup(NamedTuple):
    """Show the topic that `name` names, or else answer the question."""

    name: str
    question: Question


class Command(NamedTuple):
    """Run one operation. If that fails and the words may be ordinary English, they are a question."""

    request: Request


class Scope(NamedTuple):
    namespace: str | None = None
    content_type: str | None = None

    def admits(self, entry: _core.Entry) -> bool:
        # Articles are in A or in C, by the archive's age, and callers cannot know which.
        asked, own = (
            letter.upper().replace("A", "C") for letter in (self.namespace or entry.namespace, entry.namespace)
        )
        return asked == own and entry.mime_type.startswith((self.content_type or "").lower().rstrip("*"))


class Search(NamedTuple):
    """List the pages that pass a filter."""

    wording: _core.Rewrite
    filter: _core.Filter
    scope: Scope


Plan = Lookup | Command | Question | Search
