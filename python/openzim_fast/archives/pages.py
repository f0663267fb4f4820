"""Which of many pages can be used? One that cannot be read must not spoil a reply."""

from collections.abc import Sequence

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import explain


def usable_pages(archive: Archive, ids: Sequence[int], notes: list[str], *, analyse: bool) -> list[_core.Page | None]:
    """Damage is reported in `notes`."""
    pages = archive.core.pages(ids, analyse)
    for page in pages:
        if isinstance(page, _core.Damaged):
            archive.damage = str(page)
        if isinstance(page, _core.Damaged | OSError) and (note := str(explain(page, archive.name))) not in notes:
            notes.append(note)
    return [page if isinstance(page, _core.Page) else None for page in pages]


def destination(archive: Archive, page: _core.Page) -> _core.Page | None:
    """Where a meta refresh leads, if anywhere."""
    try:
        return archive.core.destination(page)[0]
    except _core.CoreError:
        return None
