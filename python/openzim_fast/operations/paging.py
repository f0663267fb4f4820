"""Which part of a list is wanted."""

from typing import NamedTuple

from openzim_fast.errors import InvalidRequest

MOST_ITEMS = 1000
# A cursor has four bytes for it.
_LARGEST_OFFSET = 2**32 - 1


class Paging(NamedTuple):
    limit: int | None = None
    offset: int = 0


def check_limit(limit: int | None, most: int = MOST_ITEMS) -> None:
    if limit is not None and not 1 <= limit <= most:
        raise InvalidRequest(f"limit is {limit}, but must be from 1 to {most}.", "invalid_limit")


def check_offset(offset: int) -> None:
    if not 0 <= offset <= _LARGEST_OFFSET:
        raise InvalidRequest(f"An offset of {offset} is out of range. Use 0, or the one that the last reply gave.")


def check_paging(limit: int | None, offset: int) -> None:
    check_limit(limit)
    check_offset(offset)
