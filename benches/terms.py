"""For each distinct word of each archive, does our count of its pages equal libzim's?

python benches/terms.py [FOLDER]
"""

import sys
from collections.abc import Iterator

from harness import SHARED, table
from libzim.reader import Archive as LibzimArchive
from libzim.search import Query, Searcher
from openzim_fast import Library, _core
from openzim_fast.archives.archive import Archive

STEP = 200


def texts(archive: Archive) -> Iterator[str]:
    for start in range(0, archive.zim.entry_count, STEP):
        ids = [entry.id for entry in archive.zim.entries(start, start + STEP) if entry.mime_type == "text/html"]
        for page in archive.reader.pages(ids, False, _core.Deadline(3600)):
            if isinstance(page, _core.Page):
                yield page.markdown()[0]


def distinct_words(archive: Archive) -> list[str]:
    tokens = {token for text in texts(archive) for token in text.split()}
    return sorted({word for token in tokens for word in archive.language.content_words(token)})


def main() -> None:
    library, rows = Library(sys.argv[1] if sys.argv[1:] else SHARED / "archives"), []
    for archive in library.services.catalog.snapshot().readable:
        if (lists := library.services.indexes.of(archive).own.lists) is None:
            continue
        searcher, words = Searcher(LibzimArchive(archive.file)), distinct_words(archive)
        theirs = [searcher.search(Query().set_query(word)).getEstimatedMatches() for word in words]
        counts = zip(words, [pages for pages, _ in lists.usages_as_spelled(words)], theirs, strict=True)
        differing = [f"{word} {ours}/{expected}" for word, ours, expected in counts if ours != expected]
        share = 100 * (1 - len(differing) / max(len(words), 1))
        rows.append([archive.name, len(words), f"{share:.3f}", ", ".join(differing[:: len(differing) // 8 + 1])])
    table(("Archive", "Words", "Equal, %", "Some that differ, ours/libzim's"), rows)


if __name__ == "__main__":
    main()
