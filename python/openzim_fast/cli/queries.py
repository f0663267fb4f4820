"""`ask`, `search`, `read` and `demo`: the library's answers, for a person or as JSON."""

import sys
from argparse import Namespace

from msgspec.structs import replace

from openzim_fast.library import Library
from openzim_fast.render import fence, markdown
from openzim_fast.results import Reply, Result
from openzim_fast.settings import Settings


def _library(paths: list[str], settings: Settings) -> Library:
    # No later call will come, so an index that is left to the background would never be finished.
    return Library(paths, replace(settings, index=replace(settings.index, wait_seconds=86_400)))


def _show(result: Result, as_json: bool) -> int:
    if as_json:
        sys.stdout.buffer.write(f"{fence.to_json(result)}\n".encode())
        return 0
    if not isinstance(result, Reply):
        reply = Reply(query="", intents=[], results=[result], notes=[])
        text = markdown.render(reply, markdown.View(sys.maxsize))
    else:
        text = result.text
    # The fence is for models.
    lines = ["" if line == fence.CLOSE else line for line in text.split("\n") if line != fence.OPEN]
    sys.stdout.buffer.write(("\n".join(lines).rstrip() + "\n").encode())
    return 0


def ask(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        return _show(
            library.ask(
                given.query,
                given.archive,
                limit=given.limit,
                offset=given.offset,
                content_offset=given.content_offset,
                cursor=given.cursor,
                budget=given.budget,
            ),
            given.json,
        )


def search(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        return _show(library.search(given.query, given.archive, limit=given.limit, offset=given.offset), given.json)


def read(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        return _show(library.read(given.query, given.archive, section=given.section), given.json)


def demo(given: Namespace, settings: Settings) -> int:
    from openzim_fast.sample import sample_archive

    file = sample_archive(settings.cache_dir)
    print(f"Sample archive: {file}\nQuestion: {given.query}\n", file=sys.stderr)
    # A first try should not set off a download.
    offline = replace(settings, ml=replace(settings.ml, reranker=replace(settings.ml.reranker, enabled=False)))
    with _library([str(file)], offline) as library:
        return _show(library.ask(given.query, limit=3), as_json=False)
