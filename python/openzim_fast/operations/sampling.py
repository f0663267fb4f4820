"""Does an archive give us any text? A site that its scripts draw may give none."""

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.notices import LittleText

# These were set by judgement.
_ROUNDS = 12
_ENOUGH_PAGES = 4
_ENOUGH_SHARE = 0.2


def has_little_text(archive: Archive, context: Context) -> bool:
    """Reads a few pages at a time from all over the archive, until enough of them have text."""
    if archive.has_little_text is not None:
        return archive.has_little_text
    with reading(archive.name):
        ids = archive.zim.sample()
    if not ids and archive.counted_pages:
        # The pages are there, but so few among the pictures that the sample has none.
        ids = [] if archive.zim.main_entry is None else [archive.zim.main_entry]
    with_text = read = 0
    for start in range(min(_ROUNDS, len(ids))):
        pages = context.pages(archive, ids[start::_ROUNDS], analyse=False)
        if context.is_late():
            return False
        pages = [page for page in pages if not (page and page.is_redirect)]
        read += len(pages)
        with_text += sum(page is not None and not page.is_shell for page in pages)
        if with_text >= _ENOUGH_PAGES and with_text >= _ENOUGH_SHARE * read:
            break
    archive.has_little_text = with_text < _ENOUGH_SHARE * max(read, 1)
    return archive.has_little_text


def name_archives_without_text(context: Context) -> None:
    """For a reply that finds nothing, which is then no sign that they lack the subject."""
    if names := tuple(each.name for each in context.archives if not each.damage and has_little_text(each, context)):
        context.tell(LittleText(names))
