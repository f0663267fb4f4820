"""What does finding pages cost on ten copies of a large archive's index? Linux only, and needs xapian-compact.

    python benches/tenfold.py BIG.zim FOLDER

FOLDER gets a copy of the archive with the larger index in place of its own. It is kept there.
"""

import math
import shutil
import statistics
import struct
import subprocess
import sys
from pathlib import Path

from harness import archive_of, environment, percentile, questions, table, times_ms
from openzim_fast import Library, _core
from openzim_fast.parameters import Parameters

COPIES, STEP = 10, 7
# Where the header keeps these, and the first byte of a raw cluster with 64-bit offsets.
ENTRY_POINTERS, CLUSTER_POINTERS, CHECKSUM, WIDE_AND_RAW = 32, 48, 72, b"\x11"


def write_tenfold(source: Path, target: Path) -> None:
    zim = archive_of(Library(source)).zim
    [entry] = zim.find_all(["X/fulltext/xapian"])
    single, merged = target.with_name("single.glass"), target.with_name("merged.glass")
    single.write_bytes(zim.read(entry.id, 1 << 40))
    subprocess.run(["xapian-compact", "--single-file", *[single] * COPIES, merged], check=True, capture_output=True)
    with shutil.copy(source, target).open("r+b") as file, merged.open("rb") as index:

        def number_at(position: int, form: str = "<Q") -> int:
            file.seek(position)
            return int(struct.unpack(form, file.read(struct.calcsize(form)))[0])

        def put(position: int, number: int) -> None:
            file.seek(position)
            file.write(struct.pack("<Q", number))

        record = number_at(number_at(ENTRY_POINTERS) + 8 * entry.id)
        cluster, blob = number_at(record + 8, "<I"), number_at(record + 12, "<I")
        # The new cluster takes the old one's number, with any blobs before the index left empty.
        start, table_size = source.stat().st_size, 8 * (blob + 2)
        file.seek(start)
        file.write(
            WIDE_AND_RAW + struct.pack(f"<{blob + 2}Q", *[table_size] * (blob + 1), table_size + merged.stat().st_size)
        )
        shutil.copyfileobj(index, file)
        end = file.tell()
        file.write(b"not the checksum")
        put(number_at(CLUSTER_POINTERS) + 8 * cluster, start)
        put(CHECKSUM, end)
    single.unlink()
    merged.unlink()


def reads_and_bytes() -> tuple[int, int]:
    counters = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
    return int(counters["syscr"]), int(counters["rchar"])


def measure(file: Path, copies: int) -> list[object]:
    archive, parameters, never = archive_of(Library(file)), Parameters(), _core.Deadline(3600)
    lists = _core.FullText.open(archive.zim, archive.language)

    def retrieve(text: str) -> None:
        words = archive.language.content_words(text)
        counts = zip(words, [pages for pages, _ in lists.usages_as_spelled(words)], strict=True)
        # Plain rarity stands in for the fitted weights, which would take the archive for a tenth of its index's size.
        weights = [(word, math.log(1 + copies * archive.page_count / count)) for word, count in counts if count]
        lists.best(weights, parameters.postings.bm25, parameters.pages, never)

    [first] = times_ms(retrieve, ["glacier"])
    times, reads, megabytes = [], [], []
    for question in questions("big_nq")[::STEP]:
        before = reads_and_bytes()
        times += times_ms(retrieve, [question.text])
        after = reads_and_bytes()
        reads.append(after[0] - before[0])
        megabytes.append((after[1] - before[1]) / 1e6)
    figures = (f"{statistics.median(each):.3g} / {percentile(each, 95):.4g}" for each in (times, reads, megabytes))
    return [f"{copies * archive.page_count:,}", *figures, first]


if __name__ == "__main__":
    big, tenfold = Path(sys.argv[1]), Path(sys.argv[2], "tenfold.zim")
    with environment(OPENZIM_RERANKER_DISABLE="1"):
        if not tenfold.exists():
            tenfold.parent.mkdir(parents=True, exist_ok=True)
            write_tenfold(big, tenfold)
        table(
            ("Pages; median / p95", "ms", "Reads", "MB", "First call, ms"), [measure(big, 1), measure(tenfold, COPIES)]
        )
