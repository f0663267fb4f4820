"""One operation on several names. A name that fails costs only its own result."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from openzim_fast.context import Context
from openzim_fast.errors import ArchiveError, InvalidRequest, ZimError

T = TypeVar("T")
MOST_NAMES = 50


def each(names: Sequence[str], operation: Callable[[str], T], context: Context) -> list[T | ZimError]:
    if isinstance(names, str):
        raise InvalidRequest("A batch is a list of names, not one string.")
    if not 1 <= len(names) <= MOST_NAMES:
        raise InvalidRequest(f"A batch holds 1 to {MOST_NAMES} names, not {len(names)}.", "invalid_batch_size")
    found: list[T | ZimError] = []
    for name in names:
        context.stop_if_cancelled()
        try:
            found.append(operation(name))
        except ArchiveError as error:
            # With others to fall back on, the whole batch is tried again without this archive.
            if len(context.archives) > 1 and not context.has_left_out(error):
                raise
            context.note_damage(error)
            found.append(error)
        except ZimError as error:
            found.append(error)
    return found
