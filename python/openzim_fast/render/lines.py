"""How does one item of a result read?"""

import re
from collections.abc import Sequence

from openzim_fast.results import ArchiveInfo, Heading, Hit, Link, Match, Metadata, Neighbour, Passage, Place
from openzim_fast.text import shorten

_PUNCTUATION = re.compile(r"[^\w+#]|_")
_LONGEST_FACT = 30
_LONGEST_ABOUT = 160
_ALSO = "Also there:"


def link(place: Place) -> str:
    return f"[{place.cite_id}]({place.url})" if place.url else f"[{place.cite_id}]"


def citation(place: Place) -> str:
    """With the title, unless the path already says it."""
    is_evident = place.title.replace("_", " ") in place.path.replace("_", " ")
    return link(place) if is_evident else f"{link(place)} {place.title}"


def option(found: Hit, longest: int) -> str:
    return f"- {citation(found)}: {shorten(found.snippet, longest)}" if found.snippet else f"- {citation(found)}"


def _says(place: str, name: str) -> bool:
    """Whether a path or an id has all the letters and digits of a name, in order."""
    return _PUNCTUATION.sub("", name.casefold()) in _PUNCTUATION.sub("", place.casefold())


def passages(found: Sequence[Passage]) -> list[str]:
    """Each under its citation. A page's title and a section's heading stand once, and only where they add something."""
    rows, pages, places, previous = [], set(), set(), None
    for each in found:
        source, place = link(each), each.cite_id
        # A manual's titles are a name and a gloss, as "json — JSON encoder and decoder".
        if (each.archive, each.path) not in pages and not _says(each.path, each.title.partition(" — ")[0]):
            source += f" {each.title}"
        # An id such as "answer-2" or "page=7" hides what its heading says. A term opens its own text.
        is_evident = _says(each.section_id, each.section_title) or each.section_title in each.text
        if place not in places and not is_evident:
            source += f" > {each.section_title}"
        rows.append(f"{_ALSO if place == previous else source}\n{each.text}")
        pages.add((each.archive, each.path))
        places.add(previous := place)
    return rows


def heading(found: Heading) -> str:
    is_evident = found.title.replace(" ", "_") == found.id
    return f"{'  ' * (found.level - 2)}- {found.title}" + ("" if is_evident else f" (#{found.id})")


def size(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if count < 1000 or unit == "GB":
            break
        count /= 1000
    return f"{count:.0f} {unit}" if unit == "B" else f"{count:.1f} {unit}"


def pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"


def archive_facts(found: ArchiveInfo) -> str:
    language, date = (shorten(text, _LONGEST_FACT) for text in (found.language, found.date))
    return ", ".join(filter(None, (language, date, pages(found.page_count), size(found.size_bytes))))


def _archive(found: ArchiveInfo) -> str:
    """Enough for a model to choose one by."""
    about = ". ".join(
        dict.fromkeys(" ".join(text.split()).rstrip(".") for text in (found.title, found.subject) if text)
    )
    return f"- {found.name} ({archive_facts(found)})" + (f": {shorten(about, _LONGEST_ABOUT)}" if about else "")


def item(found: object) -> str:
    match found:
        case Hit(snippet=snippet) if snippet:
            return f"{citation(found)}\n{snippet}\n"
        case Neighbour():
            return f"- {citation(found)} ({found.count})"
        case Match(confidence=confidence) if found.method != "prefix":
            return f"- {citation(found)} ({found.method}, {confidence:.2f})"
        case Place():
            return f"- {citation(found)}"
        case Link():
            return f"- {found.text}: {found.path or found.url}" if found.text else f"- {found.path or found.url}"
        case ArchiveInfo(superseded_by=str(newer)):
            return f"- {found.name} ({size(found.size_bytes)}; an older edition of {newer}, used only when named)"
        case ArchiveInfo():
            return f"- {found.problem}" if found.problem else _archive(found)
        case Metadata():
            values = [
                f"- {key}: {shorten(value, 200)}" for key, value in found.values.items() if value and key != "Counter"
            ]
            namespaces = ", ".join(f"{letter} ({count} entries)" for letter, count in found.namespaces.items())
            index = f"- Full-text index: {'yes' if found.has_fulltext_index else 'no'}"
            return "\n".join([f"# {found.archive}", f"- Namespaces: {namespaces}", index, *values, ""])
    raise TypeError(f"{type(found).__name__} has no rendering")
