"""Questions and searches on a large real archive, beside an earlier release and zimi-mcp. Linux only.

    python benches/large.py BIG.zim EARLIER_COMMAND PEERS

BIG.zim is what ../shared/tools/build-big-archive makes. The servers take each question in turn, so that they meet the
same machine.
"""

import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from typing import Any

from harness import OURS, environment, memory_mb, percentile, questions, stdio_server, table
from libzim.reader import Archive

# Every seventh is in both halves of the set alike.
STEP = 7
SEARCHES = 200


def main() -> None:
    file, earlier, peers = sys.argv[1:]
    commands = {
        "openzim-fast": (f"{OURS} --mode advanced {file}", "zim_query", "zim_search"),
        "earlier": (f"{earlier} --mode advanced {file}", "zim_query", "zim_search"),
        "zimi-mcp": (f"{peers}/zimi/bin/zimi-mcp {file.rpartition('/')[0]}", "search", "search"),
    }
    archive, asked = Archive(file), questions("big_nq")[::STEP]
    ids = random.Random(0).sample(range(archive.entry_count), SEARCHES)
    titles = [archive._get_entry_by_id(id_).title for id_ in ids]
    with ExitStack() as stack:
        servers: dict[str, Any] = {}
        for name, (command, tool, _) in commands.items():
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            with environment(OPENZIM_RERANKER_DISABLE="1", OPENZIM_MCP_CACHE__DIR=folder, ZIMI_DATA_DIR=folder):
                servers[name] = stack.enter_context(stdio_server(command))
            servers[name].call(tool, query="how do glaciers shape valleys")
        # Each builds a title index in the background.
        time.sleep(20)

        answers = [{name: servers[name].call(commands[name][1], query=each.text) for name in servers} for each in asked]
        peaks = {name: memory_mb(server.process.pid) for name, server in servers.items()}
        hits = [
            {name: servers[name].call(commands[name][2], query=each, limit=10) for name in servers} for each in titles
        ]

    rows = []
    for name in servers:
        times = [replies[name][2] for replies in answers]
        right = [each.is_answered_by(replies[name][0][:2000]) for each, replies in zip(asked, answers, strict=True)]
        searching = statistics.median(replies[name][2] for replies in hits)
        rows.append(
            [
                name,
                100 * statistics.mean(right),
                statistics.median(times),
                percentile(times, 95),
                peaks[name],
                searching,
            ]
        )
    table((f"{len(asked)} of big_nq", "hit@2000", "Median, ms", "p95, ms", "Peak, MB", "Search, ms"), rows)


if __name__ == "__main__":
    main()
