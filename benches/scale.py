"""How do time and memory grow with the size and the number of archives? Linux only.

    python benches/scale.py FOLDER [titles] [articles] [index] [many]

Generated archives are written to FOLDER and kept there. The first run takes half an hour.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import generated
from harness import OURS, archive_for, archive_of, environment, median_ms, memory_mb, stdio_server, table, times_ms
from libzim.reader import Archive
from libzim.suggestion import SuggestionSearcher
from openzim_fast import Library, _core
from openzim_fast.archives.writer import write_archive


def build(what: str, file: Path) -> list[float]:
    """Seconds and peak megabytes."""
    # A child inherits its parent's peak, so a small program stands in between.
    report = ["/usr/bin/time", "-f", "%e %M", OURS, "build", what, file, "--force", "--quiet"]
    seconds, kilobytes = subprocess.run(report, check=True, capture_output=True, text=True).stderr.split()[-2:]
    return [float(seconds), int(kilobytes) / 1024]


def slip(rng: random.Random, title: str) -> str:
    """Two edits where the length allows them, as that is the slower lookup."""
    for _ in range(1 + (len(title) > 11)):
        at = rng.randrange(1, len(title))
        title = f"{title[:at]}x{title[at + 1 :]}"
    return title


def titles(folder: Path) -> None:
    rows, rng = [], random.Random(0)
    for count in generated.TITLES:
        cost = build("titles", file := generated.titles_archive(folder, count))
        archive = archive_of(library := Library(file))
        indexes = library.services.indexes.of(archive)
        reopen = median_ms(lambda _, it=indexes: _core.TitleIndex(it.titles.path, it.archive.zim), range(20))
        core, theirs = indexes.names(), SuggestionSearcher(Archive(file))
        names = [archive.zim.entries(at, at + 1)[0].title.lower() for at in rng.sample(range(count), 2000)]
        ours = [
            1e3 * median_ms(core.titled, names),
            median_ms(core.nearly_titled, [slip(rng, name) for name in names[:300]]),
        ]
        ours.append(median_ms(lambda letter, core=core: core.suggestions(letter, 10), "bcdgmpst"))
        libzim = [
            median_ms(lambda text, it=theirs: list(it.suggest(text).getResults(0, 10)), each)
            for each in (names[:100], "bmt")
        ]
        rows.append([f"{count:,}", *cost, reopen, *ours, *libzim])
    header = ("Titles", "Build, s", "MB", "Reopen, ms", "Exact, µs", "Near, ms", "One letter, ms")
    table((*header, "libzim: whole title, ms", "libzim: one letter, ms"), rows)


def evict(file: Path) -> None:
    with file.open("rb") as stream:
        os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(file: Path, count: int, cold: bool) -> list[str]:
    rng, library, words = random.Random(cold), Library(file), generated.vocabulary()
    archive = archive_of(library)
    pages = [archive.reader.page(at) for at in rng.sample(range(count), 30)]
    # Five words in a row from the page, as a question might share with it.
    phrases = [" ".join(page.markdown()[0].split()[6:11]) for page in pages]
    common = [" ".join(rng.sample(list(words[15:40]), 4)) for _ in range(15)]
    work: dict[str, tuple[Callable[[str], object], list[str]]] = {
        "question": (lambda text: library.ask(f"what does {text}"), phrases),
        "common question": (lambda text: library.ask(f"what does {text}"), common),
        "search": (library.search, [page.title for page in pages]),
        "common search": (library.search, list(words[15:30])),
        "deep search": (lambda text: library.search(text, offset=9000), list(words[30:45])),
        "browse": (lambda text: library.browse(offset=hash(text) % count), phrases),
    }
    library.ask("to open the indexes")
    cells = []
    for operation, inputs in work.values():
        times = []
        for text in inputs:
            if cold:
                evict(file)
            times += times_ms(operation, [text])
        cells.append(f"{statistics.median(times):.0f} / {max(times):.0f}")
    return cells


def articles(folder: Path) -> None:
    rows = []
    for count in generated.ARTICLES:
        build("titles", file := generated.articles_archive(folder, count))
        with stdio_server(f"{OURS} {file}") as server:
            start = server.start_ms
        rows.append([f"{count:,}, cold", "", *measure(file, count, cold=True)])
        with file.open("rb") as stream:
            while stream.read(1 << 24):
                pass
        rows.append([f"{count:,}, warm", start, *measure(file, count, cold=False)])
    header = ("Question", "Of common words", "Search", "For a common word", "At offset 9,000", "Browse 50")
    table(("Median / worst, ms", "Start-up", *header), rows)


def index(folder: Path) -> None:
    files = [
        *archive_for("nq").glob("*.zim"),
        *(generated.articles_archive(folder, count) for count in generated.ARTICLES),
    ]
    with tempfile.TemporaryDirectory() as cache, environment(OPENZIM_MCP_CACHE__DIR=cache):
        rows = [[file.stem, *build("index", file), *build("link-graph", file)] for file in files]
    table(("Archive", "`build index`, s", "MB", "`build link-graph`, s", "MB"), rows)


def many(folder: Path) -> None:
    (shelf := folder / "hundred").mkdir(exist_ok=True)
    if not (shelf / "z99.zim").exists():
        pages = list(generated.pages(99 * 300))
        shutil.copy(next(archive_for("nq").glob("*.zim")), shelf)
        for number in range(1, 100):
            write_archive(shelf / f"z{number}.zim", pages[number - 1 :: 99])
    library = Library(archive_for("nq"))
    names = [hit.title for hit in library.browse(limit=1000, previews=False).items]
    with stdio_server(f"{OURS} {shelf}") as server:
        first = server.call("zim_query", query="why do glaciers move")[2]
        asked, named = (
            statistics.median(server.call("zim_query", query=form.format(t))[2] for t in names[::20])
            for form in ("when did {} begin", "{}")
        )
        row = [server.start_ms, first, asked, named, memory_mb(server.process.pid)]
    table(("100 archives: start-up, ms", "First question", "Question", "Topic", "Peak, MB"), [row])


if __name__ == "__main__":
    (target := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    parts = {"titles": titles, "articles": articles, "index": index, "many": many}
    with environment(OPENZIM_RERANKER_DISABLE="1", OPENZIM_MCP_CACHE__DIR=str(target / "cache")):
        for name in sys.argv[2:] or parts:
            parts[name](target)
            time.sleep(1)
