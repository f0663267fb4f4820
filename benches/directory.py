"""How do the title index and the link graph grow with a directory shaped like Stack Overflow's? Linux only.

    python benches/directory.py FOLDER [ENTRIES...]

libzim's writer would need more memory than we measure, so the archives are written here. All questions share one page.
"""

import hashlib
import random
import struct
import sys
from array import array
from collections.abc import Iterator
from pathlib import Path

import generated
from harness import environment, table
from scale import build

SIZES = (1_000_000, 10_000_000)
FIRST_ID = 10_000_000
HEADER = struct.Struct("<IHH16sIIQQQQIIQ")
MIME_LIST = b"text/html\0\0"
PAGE = b"".join(b'<a href="../../a/%d">An answer</a>' % (FIRST_ID + 50_000 * number) for number in range(5))


def records(size: int) -> Iterator[bytes]:
    """As sotoki writes them: for two questions, two short links to them and three to their answers."""
    rng, words, question_count = (
        random.Random(0),
        [str(word) for word in generated.vocabulary()[:20_000]],
        2 * size // 7,
    )
    answer_count = size - 2 * question_count

    def short_link(path: str, question: int) -> bytes:
        return struct.pack("<HBcII", 0xFFFF, 0, b"C", 0, answer_count + 2 * question + 1) + f"{path}\0\0".encode()

    for number in range(answer_count):
        yield short_link(f"a/{FIRST_ID + number}", number % question_count)
    for number in range(question_count):
        title = rng.choices(words, k=8)
        yield short_link(path := f"questions/{FIRST_ID + number}", number)
        names = f"{path}/{'-'.join(title)}\0{' '.join(title)}\0"
        yield struct.pack("<HBcIII", 0, 0, b"C", 0, number // 200, 0) + names.encode()


def write(path: Path, size: int) -> Path:
    with path.open("w+b") as file:
        file.write(bytes(HEADER.size) + MIME_LIST)
        pointers, position = array("Q"), file.tell()
        for record in records(size):
            pointers.append(position)
            position += file.write(record)
        file.write(b"\x01" + struct.pack("<II", 8, 8 + len(PAGE)) + PAGE)
        entries_at = file.tell()
        clusters_at = entries_at + file.write(pointers)
        cluster_count = size // 200 + 1
        end = clusters_at + file.write(array("Q", [position]) * cluster_count)
        positions = (entries_at, 2**64 - 1, clusters_at, HEADER.size)
        file.seek(0)
        file.write(
            HEADER.pack(0x044D495A, 6, 1, size.to_bytes(16), size, cluster_count, *positions, *[2**32 - 1] * 2, end)
        )
        file.seek(0)
        file.write(hashlib.file_digest(file, "md5").digest())
    return path


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    rows = []
    with environment(OPENZIM_MCP_CACHE__DIR=str(folder / "cache")):
        for count in [int(each) for each in sys.argv[2:]] or SIZES:
            archive = folder / f"questions_{count}.zim"
            archive = archive if archive.exists() else write(archive, count)
            rows.append([f"{count:,}", *build("titles", archive), *build("link-graph", archive)])
    table(("Entries", "`build titles`, s", "MB", "`build link-graph`, s", "MB"), rows)
