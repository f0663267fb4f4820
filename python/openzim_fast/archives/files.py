"""Finds the ZIM files in the served folders."""

import itertools
import logging
import os
import string
from collections.abc import Sequence
from pathlib import Path

from openzim_fast.archives.stamps import Stamps, stamp
from openzim_fast.errors import ConfigError

log = logging.getLogger(__name__)


def root_of(given: str | os.PathLike[str]) -> Path:
    path = Path(given).expanduser().absolute()
    if path.exists():
        return path
    if path.suffix == ".zim" and path.with_suffix(".zimaa").exists():
        return path.with_suffix(".zimaa")
    raise ConfigError(f"{path} does not exist. Give a .zim file, or a folder that holds some.")


def parts_of(file: Path) -> list[Path]:
    if file.suffix != ".zimaa":
        return [file]
    names = (file.with_suffix(f".zim{a}{b}") for a, b in itertools.product(string.ascii_lowercase, repeat=2))
    return list(itertools.takewhile(Path.is_file, names)) or [file]


def find(roots: Sequence[Path]) -> tuple[list[Path], Stamps]:
    """Each archive once, by the first path that leads to it, and the stamps of the folders that were searched."""
    files: dict[str, Path] = {}
    folders: Stamps = {}
    allowed = [root.resolve() for root in roots]
    for root in roots:
        if root.is_file():
            folders[root.parent] = stamp(root.parent)
            files.setdefault(os.path.realpath(root), root)
            continue
        folders[root] = stamp(root)
        for folder, inner, names in os.walk(root):
            inner.sort()
            # Stamped before they are listed, so that a file which lands in between is not missed.
            folders.update((path, stamp(path)) for path in (Path(folder, name) for name in inner))
            for name in sorted(names):
                if name.lower().endswith((".zim", ".zimaa")) and _may_open(file := Path(folder, name), allowed):
                    files.setdefault(os.path.realpath(file), file)
    return list(files.values()), folders


def _may_open(file: Path, allowed: Sequence[Path]) -> bool:
    # Opening a pipe of such a name would never return.
    if not os.path.isfile(file):  # noqa: PTH113
        return False
    targets = (Path(os.path.realpath(part)) for part in parts_of(file))
    if all(any(target.is_relative_to(top) for top in allowed) for target in targets):
        return True
    log.warning("%r links outside the served folders and is skipped. Serve its target too.", str(file))
    return False
