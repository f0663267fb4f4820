"""Compares openzim-fast with openzim-mcp and zimi-mcp in one run, and draws the README's chart.

    python benches/compare.py PEERS

PEERS is the folder that ../shared/tools/install-peers fills. It is filled first if it is missing.
"""

import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import OURS, SHARED, environment, median_ms, memory_mb, questions, stdio_server, table
from libzim.reader import Archive

SCHOOLS, MARKUP = SHARED / "archives/schools", SHARED / "archives/markup"
CHART = Path(__file__).parents[1] / "docs/comparison.svg"


class Point(NamedTuple):
    name: str
    hits: float
    median_ms: float
    peak_mb: float


def answers(name: str, command: str, tool: str = "zim_query") -> Point:
    asked = questions("nq")
    with stdio_server(f"{command} {SCHOOLS}") as server:
        server.call(tool, query="how do glaciers shape mountain valleys")
        time.sleep(5)
        replies = [server.call(tool, query=question.text) for question in asked]
        peak = memory_mb(server.process.pid)
    hits = sum(question.is_answered_by(text[:2000]) for question, (text, *_) in zip(asked, replies, strict=True))
    return Point(name, 100 * hits / len(asked), statistics.median(reply[2] for reply in replies), peak)


def draw(points: list[Point]) -> None:
    def x(milliseconds: float) -> float:
        return 60 + 560 * math.log10(milliseconds / 5) / math.log10(1000 / 5)

    def y(percent: float) -> float:
        return 290 - 3.6 * percent

    marks = ['<rect width="660" height="340" fill="white"/>']
    for percent in range(0, 71, 10):
        marks.append(
            f'<path d="M60 {y(percent)}H620" stroke="#e4e4e4"/>'
            f'<text x="52" y="{y(percent) + 4}" text-anchor="end">{percent}%</text>'
        )
    marks += [
        f'<text x="{x(tick):.0f}" y="308" text-anchor="middle">{tick}</text>' for tick in (5, 10, 30, 100, 300, 1000)
    ]
    marks.append('<text x="340" y="330" text-anchor="middle">Median time for one call, in ms (log scale)</text>')
    marks.append(
        '<text x="60" y="20" font-weight="bold">Search questions answered in a reply’s first 2,000 characters</text>'
    )
    for point in points:
        colour, left, top = "#0b62c4" if "fast" in point.name else "#666", x(point.median_ms), y(point.hits)
        label = f"{point.name}: {point.hits:.0f}%, {point.median_ms:.0f} ms"
        marks.append(f'<circle cx="{left:.0f}" cy="{top:.0f}" r="6" fill="{colour}"/>')
        marks.append(f'<text x="{left:.0f}" y="{top - 12:.0f}" text-anchor="middle" fill="{colour}">{label}</text>')
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 340" width="660" '
    opening += 'font-family="sans-serif" font-size="13">'
    CHART.write_text("\n".join([opening, *marks, "</svg>\n"]))


def against_zimi(zimi: str) -> None:
    [file] = MARKUP.glob("*.zim")
    archive = Archive(file)
    entries = [archive._get_entry_by_id(at) for at in random.Random(1).sample(range(archive.entry_count), 200)]
    searched, read = entries[:100], entries[100:]
    with stdio_server(f"{OURS} --mode advanced {MARKUP}") as ours, stdio_server(f"{zimi} {MARKUP}") as theirs:
        theirs.call("search", query="warm up", wait=60)
        ours.call("zim_search", query="warm up")
        time.sleep(5)
        source = theirs.call("search", query=searched[0].title)[0].split("zim: ")[1].split()[0]
        rows = []
        for name, inputs, own, other in (
            (
                "Read an article",
                read,
                lambda e: ours.call("zim_get", entry_path=e.path),
                lambda e: theirs.call("read", zim=source, path=e.path),
            ),
            (
                "Search, 10 hits",
                searched,
                lambda e: ours.call("zim_search", query=e.title),
                lambda e: theirs.call("search", query=e.title, limit=10),
            ),
        ):
            pairs = [(own(entry), other(entry)) for entry in inputs]
            assert not any(reply[1] for pair in pairs for reply in pair), "a call failed"
            a, b = (statistics.median(pair[side][2] for pair in pairs) for side in (0, 1))
            rows.append((name, a, b, f"{b / a:.1f}x"))
        # The smallest call that either server has, with the other server running in between as above.
        empty = statistics.median((theirs.call("search", query=e.title), ours.call("no_such_tool"))[1][2] for e in read)
    table(("Markup archive", "openzim-fast, ms", "zimi-mcp, ms", "Ratio"), rows)
    libzim = median_ms(lambda entry: bytes(entry.get_item().content), read)
    print(
        f"Floor: {libzim:.2f} ms in libzim + {empty:.2f} ms in MCP. "
        f"A read costs {rows[0][1] / (libzim + empty):.1f}x that.\n"
    )


def main() -> None:
    peers = Path(sys.argv[1]).resolve()
    if not (peers / "zimi").exists():
        subprocess.run(["bash", SHARED / "tools/install-peers", peers], check=True)
    openzim, zimi = f"{peers}/openzim/bin/openzim-mcp", f"{peers}/zimi/bin/zimi-mcp"
    with tempfile.TemporaryDirectory() as scratch, environment(ZIMI_DATA_DIR=scratch, OPENZIM_MCP_CACHE__DIR=scratch):
        subprocess.run([OURS, "download-models", "--english-only"], check=True, stdout=subprocess.DEVNULL)
        reranked = answers("openzim-fast with reranker", OURS)
        with environment(OPENZIM_RERANKER_DISABLE="1"):
            points = [
                answers("openzim-fast", OURS),
                reranked,
                answers("openzim-mcp", openzim),
                answers("zimi-mcp", zimi, "search"),
            ]
            table(("nq", "hit@2000", "Median, ms", "Peak, MB"), points)
            draw(points)
            against_zimi(zimi)
            for folder in (MARKUP, SCHOOLS):
                servers = (f"{command} --mode advanced {folder}" for command in (OURS, openzim))
                print(folder.name, flush=True)
                subprocess.run(
                    [
                        sys.executable,
                        SHARED / "tools/latency",
                        *folder.glob("*.zim"),
                        *servers,
                        "--seed",
                        "1",
                        "--calls",
                        "30",
                    ],
                    check=True,
                )


if __name__ == "__main__":
    main()
