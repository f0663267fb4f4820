"""Which page does a script's route show, as in "index.html#/watch/knots"? Each such page names its own route."""

from urllib.parse import unquote

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import reading

_MOST_READ = 16


def _bare(route: str) -> str:
    return unquote(route).partition("?")[0].strip("/!")


def entry_at(route: str, archive: Archive, context: Context) -> _core.Entry | None:
    """Scrapers name such a page after its route, or else its title has the words that the route ends in."""
    route = _bare(route)
    last = route.rpartition("/")[2]
    paths = [f"index/{last}", f"index/{route}.html", f"index/{route.replace('/', '_')}", route]
    words = [word for word in archive.language.content_words(last.replace("_", " ")) if word.isalpha()]
    with reading(archive.name):
        paths += context.word_index(archive).holders(words, _MOST_READ).paths if words else []
    entries = [entry for entry in archive.entries_at(paths) if entry]
    for entry, page in zip(entries, context.pages(archive, [each.id for each in entries], analyse=False), strict=True):
        if page and page.route is not None and _bare(page.route) == route:
            return entry
    return None
