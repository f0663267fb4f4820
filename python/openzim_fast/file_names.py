"""What an archive is called. A name depends only on the files served, so it is the same after a restart."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

_DATE = re.compile(r"[_-](\d{4}-\d\d(?:-\d\d)?[a-z]?)$")
_ENDING = re.compile(r"\.zim(aa)?$", re.IGNORECASE)


def stem_of(file_name: str) -> str:
    return without_ending(Path(file_name).name)


def without_ending(name: str) -> str:
    return _ENDING.sub("", name)


def undated(stem: str) -> str:
    return _DATE.sub("", stem)


def date_in(stem: str) -> str:
    """Such as "2026-08", or empty."""
    return found[1] if (found := _DATE.search(stem)) else ""


def spellings(file: Path) -> list[str]:
    """The stem, then the stem with more and more of its folders: "notes", "notes~work", "notes~ann~work"."""
    folders = file.parts[1:-1]
    qualifiers = [folders[len(folders) - count :] for count in range(len(folders) + 1)]
    # A split archive can lie beside a whole one of the same stem.
    qualifiers.append((*folders, file.suffix[1:]))
    return ["".join(filter(str.isprintable, "~".join((file.stem, *qualifier)))) for qualifier in qualifiers]


def distinct_names(files: Iterable[Path]) -> dict[Path, str]:
    """For each file, its shortest spelling that no other file has.

    Where two share a stem neither keeps it, since a citation must never pass from one to the other.
    """
    owners: dict[str, list[Path]] = defaultdict(list)
    spelled = {file: spellings(file) for file in files}
    for file, names in spelled.items():
        for name in names:
            owners[name].append(file)
    return {
        file: next((name for name in names if owners[name] == [file]), names[-1]) for file, names in spelled.items()
    }
