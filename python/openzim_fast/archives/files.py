"""Finds the ZIM files in the served folders."""

import itertools
import os
import re
import string
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from openzim_fast.archives.stamps import Stamps, stamp
from openzim_fast.errors import ConfigError
from openzim_fast.system import expanded, limit_behind, shown

# Where desktops and file servers keep deleted files, older versions and their own records.
_NOT_THE_USERS = re.compile(
    r"\.trash(es|-\d+)?|\$recycle\.bin|recycler|[#@.]recycle|[#.]snapshots?|\.stversions|@eadir|lost\+found"
    r"|system volume information|\.spotlight-v100|\.fseventsd|\.temporaryitems",
    re.IGNORECASE,
)


def roots_of(given: Iterable[str | os.PathLike[str]], default: Callable[[], Path]) -> list[Path]:
    """One that is missing may be a disk that is not yet mounted. If all are, that is more likely a mistake."""
    roots = [_root_of(each) for each in given if os.fspath(each).strip()]
    if roots and not any(map(os.path.exists, roots)):
        raise ConfigError(f"{shown(roots[0])} does not exist. Give a .zim file, or a folder that holds some.")
    return roots or [default().absolute()]


def _root_of(given: str | os.PathLike[str]) -> Path:
    path = expanded(given).absolute()
    is_split = path.suffix == ".zim" and not stamp(path) and stamp(path.with_suffix(".zimaa"))
    return path.with_suffix(".zimaa") if is_split else path


def parts_of(file: Path) -> list[Path]:
    if file.suffix != ".zimaa":
        return [file]
    names = (file.with_suffix(f".zim{a}{b}") for a, b in itertools.product(string.ascii_lowercase, repeat=2))
    return list(itertools.takewhile(Path.is_file, names)) or [file]


class Found:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.folders: Stamps = {}
        """Of those that were searched."""
        self.missing: list[str] = []
        """A message for each root that is not there."""
        self.passed_over: list[str] = []
        """A message for each link and folder that may hide an archive."""
        self.unfinished: list[str] = []
        """The names of archives that are partly downloaded."""
        self._files: dict[str, Path] = {}
        self._allowed = [Path(os.path.realpath(root)) for root in roots]
        for root in roots:
            self.folders[root] = stamp(root)
            if self.folders[root] is None:
                # A lone one is the folder that `get` makes, and the message for no archives names it.
                if len(roots) > 1:
                    self.missing.append(
                        f"{shown(root)} is missing, and is skipped. Mount its disk, or correct the path."
                    )
            elif root.is_file():
                del self.folders[root]
                self.folders[root.parent] = stamp(root.parent)
                self._files.setdefault(os.path.realpath(root), root)
            else:
                self._walk(root)

    @property
    def files(self) -> list[Path]:
        """Each archive once, by the first path that leads to it."""
        return list(self._files.values())

    def _walk(self, root: Path) -> None:
        for folder, inner, names in os.walk(root, onerror=self._cannot_list):
            inner[:] = sorted(name for name in inner if not _is_trash(Path(folder, name)))
            for path in (Path(folder, name) for name in inner):
                # Stamped before it is listed, so that a file which lands in between is not missed.
                self.folders[path] = stamp(path)
                if os.path.islink(path):  # noqa: PTH114
                    self._stays_inside(path, [path])
            for name in sorted(names):
                # On a disk of another system, macOS keeps a file's attributes in "._NAME".
                if name.lower().endswith((".zim", ".zimaa")) and not name.startswith("._"):
                    self._add(Path(folder, name))
                elif name.endswith(".zim.part"):
                    self.unfinished.append(shown(name.removesuffix(".zim.part")))

    def _add(self, file: Path) -> None:
        # Opening a pipe of such a name would never return.
        if not os.path.isfile(file):  # noqa: PTH113
            self.passed_over.append(f"{shown(file)} leads to no readable file, and is skipped. Mend or remove it.")
        elif self._stays_inside(file, parts_of(file)):
            self._files.setdefault(os.path.realpath(file), file)

    def _stays_inside(self, path: Path, parts: Sequence[Path]) -> bool:
        targets = (Path(os.path.realpath(part)) for part in parts)
        if all(any(target.is_relative_to(top) for top in self._allowed) for target in targets):
            return True
        self.passed_over.append(
            f"{shown(path)} links outside the served folders, and is skipped. Serve its target too."
        )
        return False

    def _cannot_list(self, error: OSError) -> None:
        reason = limit_behind(error) or f"{error.strerror}. Check its permissions"
        self.passed_over.append(f"The folder {shown(error.filename)} cannot be read: {reason}.")


def _is_trash(folder: Path) -> bool:
    return bool(_NOT_THE_USERS.fullmatch(folder.name)) or folder.parts[-2:] == ("share", "Trash")
