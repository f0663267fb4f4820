"""The folder of indexes: which archive each file was made for, and which files nothing uses any more.

Several servers may share it, each with other archives, and an archive may be on a disk that is unplugged.
So an index that is slow to rebuild is given time before it goes.
"""

import os
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from openzim_fast.archives.archive import Archive
from openzim_fast.indexes.kinds import KINDS
from openzim_fast.settings import Settings

_DAY = 86_400
_GRACE_DAYS = 30
_UNPLUGGED_DAYS = 365
_RECORD = ".source"
_COMPANIONS = (_RECORD, ".partial", ".lock")
_UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Version 0.1.0 put the archive's size where the fingerprint is, and "-v1" at the end.
_NAME = re.compile(
    rf"(?P<uuid>{_UUID})-(?P<key>[0-9a-f]+)\.(?P<suffix>titles|links|passages|vectors|multilingual)(?P<old>-v1)?"
)


class _Record(msgspec.Struct):
    """Lies beside an index. Its own time is that of the index's last use."""

    archive: bytes
    size: int


def of(settings: Settings) -> Path:
    return settings.cache_dir / "indexes"


def _beside(index: Path, ending: str) -> Path:
    return index.with_name(index.name + ending)


def _listed(folder: Path) -> list[str]:
    try:
        return [file.name for file in folder.iterdir()]
    except OSError:
        return []


def _idle_days(*files: Path) -> float:
    times = [0.0]
    for file in files:
        with suppress(OSError):
            times.append(file.stat().st_mtime)
    return (time.time() - max(times)) / _DAY


def record_use(index: Path, archive: Archive) -> None:
    file, record = _beside(index, _RECORD), _Record(os.fsencode(archive.file), archive.zim.size)
    # A cache that cannot be written cannot be pruned either.
    with suppress(OSError):
        if _read_record(index) != record or _idle_days(file) > 1:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(msgspec.json.encode(record))


def _read_record(index: Path) -> _Record | None:
    try:
        return msgspec.json.decode(_beside(index, _RECORD).read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return None


def has_other_version(index: Path) -> bool:
    """Whether the same kind of index was made of the same archive with another fingerprint."""
    own = _NAME.fullmatch(index.name)
    others = (_NAME.fullmatch(name) for name in _listed(index.parent) if name != index.name)
    return any(own and other and other.group("uuid", "suffix") == own.group("uuid", "suffix") for other in others)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def prune(settings: Settings, served: Sequence[Archive]) -> None:
    """Removes only files whose names are ours."""
    folder = of(settings)
    names = _listed(folder)
    for name in names:
        if name.endswith(".tmp") and _idle_days(folder / name) > 1:
            remove(folder / name)
    indexes = {found[0]: found for name in names if (found := _NAME.match(name))}
    for name, parts in indexes.items():
        if _is_unused(folder / name, parts, settings, served):
            for ending in ("", *_COMPANIONS):
                remove(_beside(folder / name, ending))


def _is_unused(index: Path, parts: re.Match[str], settings: Settings, served: Sequence[Archive]) -> bool:
    [kind] = [kind for kind in KINDS if kind.suffix == parts["suffix"]]
    successors = {archive: kind.file_name(archive) for archive in served if archive.uuid == parts["uuid"]}
    if index.name in successors.values():
        return False
    record = _read_record(index)
    idle_days = _idle_days(index, *(_beside(index, ending) for ending in _COMPANIONS))
    # Until it is replaced, an outdated index is how we know that the user wants one.
    is_replaced = any(not kind.reads_pages or index.with_name(name).exists() for name in successors.values())
    if parts["old"]:
        is_cheap = (
            not kind.reads_pages or not parts["key"].isdigit() or int(parts["key"]) <= settings.index.auto_max_bytes
        )
        return is_replaced if successors else is_cheap or idle_days > _GRACE_DAYS
    if record is None:
        return idle_days > _UNPLUGGED_DAYS
    file = Path(os.fsdecode(record.archive))
    is_cheap = kind.is_ever_built_unasked and record.size <= settings.index.auto_max_bytes
    has_waited = is_cheap or idle_days > _GRACE_DAYS
    if any(archive.file == file for archive in successors):
        return is_replaced and (has_waited or not kind.reads_pages)
    if _uuid_of(file) == parts["uuid"].replace("-", ""):
        # Another server may be using it.
        return idle_days > _UNPLUGGED_DAYS
    may_be_unplugged = not is_cheap and not _listed(file.parent)
    return idle_days > _UNPLUGGED_DAYS if may_be_unplugged else has_waited


def _uuid_of(file: Path) -> str | None:
    """From the header of a ZIM file."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return stream.read(24)[8:].hex()
    return None
