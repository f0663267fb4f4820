"""Records the stages of one call, for `ask --explain`."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from openzim_fast.results import Row, Stage


class Trace:
    """While it is off, it costs next to nothing."""

    def __init__(self, *, is_on: bool = False) -> None:
        self.is_on = is_on
        self._stages: dict[str, Stage] = {}

    @property
    def stages(self) -> list[Stage]:
        return list(self._stages.values())

    def _stage(self, name: str) -> Stage:
        return self._stages.setdefault(name, Stage(name=name))

    def timing(self, name: str) -> AbstractContextManager[None]:
        """A stage that runs several times adds up."""
        return self._timed(self._stage(name)) if self.is_on else nullcontext()

    @contextmanager
    def _timed(self, stage: Stage) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            stage.milliseconds += 1e3 * (time.perf_counter() - start)

    def describe(self, name: str, rows: Callable[[], Iterable[Row]]) -> None:
        if self.is_on:
            self._stage(name).rows += rows()
