"""`ask`, `search`, `read`, `list` and `demo`: the library's answers, for a person or as JSON."""

import sys
from argparse import Namespace

from msgspec.structs import replace

from openzim_fast.library import Library
from openzim_fast.render import fence, lines, markdown, trace
from openzim_fast.results import Article, Hit, Listing
from openzim_fast.settings import Settings

_WHOLE = markdown.View(budget=sys.maxsize)
_DEMO_QUESTION = "why do we always see the same side of the moon"
_A_DAY = 86_400


def _library(paths: list[str], settings: Settings) -> Library:
    # No later call will come, so an index that is left to the background would never be finished.
    return Library(paths, replace(settings, index=replace(settings.index, wait_seconds=_A_DAY)))


def _print(text: str) -> int:
    print(text.rstrip())
    return 0


def _show(result: Article | Listing[Hit], given: Namespace) -> int:
    return _print(fence.to_json(result) if given.json else markdown.render_one(result, _WHOLE, fenced=False))


def ask(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        reply = library.ask(
            given.query,
            given.archive,
            limit=given.limit,
            offset=given.offset,
            content_offset=given.content_offset,
            cursor=given.cursor,
            budget=given.budget,
            # The fence is for models, and JSON may be on its way to one.
            fenced=given.json,
            explain=given.explain,
        )
    if given.json:
        return _print(fence.to_json(reply))
    return _print(f"{reply.text.rstrip()}\n\n{trace.render(reply.trace)}")


def search(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        return _show(library.search(given.query, given.archive, limit=given.limit, offset=given.offset), given)


def read(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        return _show(library.read(given.query, given.archive, section=given.section), given)


def list_archives(given: Namespace, settings: Settings) -> int:
    with _library(given.paths, settings) as library:
        archives = library.archives()
        if given.json:
            return _print(fence.to_json(archives))
        return _print(fence.inert("\n".join(map(lines.item, archives)) or library.services.catalog.latest.how_to_fill))


def demo(given: Namespace, settings: Settings) -> int:
    from openzim_fast.sample import sample_archive

    file, query = sample_archive(settings.cache_dir), " ".join(given.words) or _DEMO_QUESTION
    print(f"Sample archive: {file}\nQuestion: {query}\n", file=sys.stderr)
    # A first try should not set off a download.
    offline = replace(settings, ml=replace(settings.ml, reranker=replace(settings.ml.reranker, enabled=False)))
    with _library([str(file)], offline) as library:
        _print(library.ask(query, limit=3, fenced=False).text)
    sys.stdout.flush()
    print("\n`demo` takes any such query. For a real archive, run `openzim-fast get wikipedia`.", file=sys.stderr)
    return 0
