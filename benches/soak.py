"""Does the server stay steady? Memory over many calls, many clients, and a replica that stops.

    python benches/soak.py

All traffic stays on loopback. The last part needs nginx.
"""

import random
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (
    OURS,
    HttpClient,
    archive_for,
    archive_of,
    environment,
    free_port,
    http_server,
    listening,
    memory_mb,
    questions,
    stdio_server,
    table,
)
from openzim_fast import Library

FOLDER = archive_for("nq")
CALLS, CLIENTS = 20_000, 16
TITLES = [entry.title for entry in archive_of(Library(FOLDER)).zim.entries(0, 4635)]


def memory() -> None:
    rng, asked, readings = random.Random(0), questions("nq") + questions("xquad"), []
    with stdio_server(f"{OURS} --mode advanced {FOLDER}") as server:
        for number in range(1, CALLS + 1):
            title = rng.choice(TITLES)
            tool, arguments = rng.choice(
                [
                    ("zim_query", {"query": f"{rng.choice(asked).text} {title}"}),
                    ("zim_query", {"query": title}),
                    ("zim_search", {"query": title}),
                    ("zim_search", {"query": title[:3], "mode": "suggest"}),
                    ("zim_get", {"entry_path": title.lower()}),
                    ("zim_get", {"entry_path": f"{title} {number}"}),
                    ("zim_links", {"entry_path": title}),
                    ("zim_browse", {"offset": number % 4000, "limit": 5}),
                ]
            )
            server.call(tool, **arguments)
            if number % (CALLS // 5) == 0:
                readings.append((f"{number:,}", memory_mb(server.process.pid, "VmRSS")))
    table(("Calls", *(calls for calls, _ in readings)), [("Resident, MB", *(size for _, size in readings))])


def load(port: int, calls_each: int) -> tuple[int, int, float]:
    """Calls made, wrong or failed replies, and calls per second."""

    def client(seed: int) -> int:
        connection, wrong = HttpClient(port), 0
        for title in random.Random(seed).sample(TITLES, calls_each):
            text, failed = connection.call("zim_query", query=f"read article {title}")
            wrong += failed or f"# {title}\n" not in text
        return wrong

    start = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as pool:
        wrong = sum(pool.map(client, range(CLIENTS)))
    return CLIENTS * calls_each, wrong, CLIENTS * calls_each / (time.monotonic() - start)


def replicas() -> tuple[int, int, float]:
    """Runs the nginx configuration that docs/deployment.md gives, with only its ports changed."""
    manual = (Path(__file__).parents[1] / "docs/deployment.md").read_text()
    [config] = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    with (
        tempfile.TemporaryDirectory() as folder,
        http_server(str(FOLDER)) as (a, first),
        http_server(str(FOLDER)) as (b, _),
    ):
        for documented, used in (("8001", a), ("8002", b), ("8000", port := free_port())):
            config = config.replace(f":{documented}", f":{used}")
        (file := Path(folder, "nginx.conf")).write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {config} }}"
        )
        with listening(f"nginx -e {folder}/log -c {file}", port), ThreadPoolExecutor(1) as pool:
            running = pool.submit(load, port, 250)
            time.sleep(2)
            assert not running.done(), "the load ended before a replica was stopped"
            first.kill()
            return running.result()


if __name__ == "__main__":
    with environment(OPENZIM_RERANKER_DISABLE="1"):
        memory()
        with http_server(str(FOLDER)) as (alone, _):
            rows = [("One server", *load(alone, 250))]
        rows.append(("Two replicas behind nginx, one killed midway", *replicas()))
    table(("16 HTTP clients", "Calls", "Wrong or failed", "Calls per second"), rows)
