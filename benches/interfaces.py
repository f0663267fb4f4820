"""Times each operation through each interface, with the page cache off.

python benches/interfaces.py
"""

import http.client
import random
import subprocess
from collections.abc import Callable
from contextlib import closing
from typing import Any
from urllib.parse import quote

from harness import OURS, SHARED, HttpClient, environment, http_server, median_ms, stdio_server, table
from openzim_fast import Library

FOLDER = SHARED / "archives/markup"
CALLS = 40
Call = Callable[[str], tuple[str, dict[str, Any]]]
# For a title: the Python call, the tool call, and the command if there is one.
OPERATIONS: dict[str, tuple[Callable[[Library, str], object], Call, str | None]] = {
    "Question": (
        lambda it, t: it.ask(f"when did {t} begin"),
        lambda t: ("zim_query", {"query": f"when did {t} begin"}),
        "ask when did {} begin",
    ),
    "Topic": (lambda it, t: it.ask(t), lambda t: ("zim_query", {"query": t}), "ask {}"),
    "Search": (lambda it, t: it.search(t), lambda t: ("zim_search", {"query": t}), "search {}"),
    "Phrase search": (lambda it, t: it.search(f'"{t}"'), lambda t: ("zim_search", {"query": f'"{t}"'}), 'search "{}"'),
    "Title lookup": (
        lambda it, t: it.titles(t.lower()),
        lambda t: ("zim_search", {"query": t.lower(), "mode": "title"}),
        None,
    ),
    "Suggestions": (
        lambda it, t: it.suggest(t[:4]),
        lambda t: ("zim_search", {"query": t[:4], "mode": "suggest"}),
        None,
    ),
    "Read": (lambda it, t: it.read(t, links=True), lambda t: ("zim_get", {"entry_path": t}), "read {}"),
    "Outline": (
        lambda it, t: it.outline(t),
        lambda t: ("zim_get", {"entry_path": t, "view": "toc"}),
        "ask outline of {}",
    ),
    "Links": (lambda it, t: it.links(t), lambda t: ("zim_links", {"entry_path": t}), "ask links from {}"),
    "Inbound links": (
        lambda it, t: it.inbound_links(t),
        lambda t: ("zim_links", {"entry_path": t, "direction": "inbound"}),
        None,
    ),
    "Browse 50": (
        lambda it, t: it.browse(offset=hash(t) % 2000),
        lambda t: ("zim_browse", {"offset": hash(t) % 2000}),
        None,
    ),
}
# For a title: a route of the JSON API, and the web page that shows the same.
ROUTES = {
    "Question": ("/api/ask?q=when+did+{}+begin", "/?q=when+did+{}+begin"),
    "Topic": ("/api/ask?q={}", "/?q={}"),
    "Search": ("/api/search?q={}", "/?q=search+for+{}"),
    "Read": ("/api/read?name={}", "/read?name={}"),
}


def route_ms(port: int, route: str, titles: list[str]) -> float:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def get(title: str) -> None:
        connection.request("GET", route.format(quote(title, safe="")))
        response = connection.getresponse()
        if not response.read() or response.status != 200:
            raise SystemExit(f"{route} gave {response.status} for {title}")

    with closing(connection):
        return median_ms(get, titles)


def main() -> None:
    subprocess.run([OURS, "build", "link-graph", FOLDER, "--quiet"], check=True)
    library = Library(FOLDER)
    titles = [
        hit.title for offset in (0, 1000) for hit in library.browse(limit=1000, offset=offset, previews=False).items
    ]
    random.Random(2).shuffle(titles)
    rows = []
    with (
        stdio_server(f"{OURS} --mode advanced {FOLDER}") as stdio,
        http_server(f"--mode advanced {FOLDER}") as (port, _),
    ):
        for number, (name, (method, call, command)) in enumerate(OPERATIONS.items()):
            batch = titles[number * CALLS :][:CALLS]
            row: list[object] = [name, median_ms(lambda title, method=method: method(library, title), batch)]
            for client in (stdio, HttpClient(port)):
                row.append(median_ms(lambda each, client=client: client.call(each[0], **each[1]), map(call, batch)))
            row += [route_ms(port, route, batch) for route in ROUTES.get(name, ())] or ["", ""]
            verb, _, text = (command or "").partition(" ")
            commands = [[OURS, verb, FOLDER, text.format(title)] for title in batch[:10]]
            rows.append(
                [
                    *row,
                    median_ms(lambda each: subprocess.run(each, capture_output=True, check=True), commands)
                    if command
                    else "",
                ]
            )
    table(("Median, ms", "Python", "stdio", "HTTP", "JSON API", "Web page", "Whole process"), rows)


if __name__ == "__main__":
    with environment(OPENZIM_RERANKER_DISABLE="1", OPENZIM_MCP_CACHE__ENABLED="false"):
        main()
