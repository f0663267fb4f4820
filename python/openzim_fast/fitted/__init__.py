"""The small models that eval/fit.py fits, kept as JSON beside this file."""

from functools import cache
from pathlib import Path

import msgspec

FOLDER = Path(__file__).parent
Tree = tuple[list[int], list[float], list[float]]
"""Each split's feature and threshold, and each node's mean value, level by level."""


class Stored(msgspec.Struct):
    weights: dict[str, float]
    trees: list[Tree] = []
    """They number the features in the order of `weights`."""

    @property
    def for_core(self) -> tuple[list[tuple[str, float]], list[Tree]]:
        return list(self.weights.items()), self.trees


@cache
def stored(name: str, folder: str | None = None) -> Stored:
    return msgspec.json.decode(Path(folder or FOLDER, f"{name}.json").read_bytes(), type=Stored)
