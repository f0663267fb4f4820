"""A cached property of which racing threads all get the same value, unlike with functools since 3.12."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class once(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, owner: object, _: type | None = None) -> T:
        value: T = vars(owner).setdefault(self._compute.__name__, self._compute(owner))
        return value
