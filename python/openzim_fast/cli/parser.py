"""Which commands and flags are there?"""

import math
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn

from openzim_fast import _core
from openzim_fast.cli import build, doctor, download, get, queries, serving
from openzim_fast.indexes.kinds import KINDS
from openzim_fast.settings import Settings
from openzim_fast.system import expanded

_PATHS = "a .zim file, or a folder to search for them; default: OPENZIM_MCP_ARCHIVES_DIR, or else your data folder"
_QUERIES = {"ask": "QUESTION", "search": "WORDS", "read": "TITLE"}


def _add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", default=[], metavar="PATH", help=_PATHS)


def _add_query(parser: ArgumentParser, name: str) -> None:
    """The query is the last of `paths` until `_parse_query` has run."""
    parser.usage = f"%(prog)s [PATH ...] {_QUERIES[name]} [options]"
    # Or a query such as "--arch" would be taken for "--archive".
    parser.allow_abbrev = False
    _add_paths(parser)
    parser.add_argument("--archive", metavar="NAME", help="use only the archive of this name")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_paging(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", help="how many passages or hits")
    parser.add_argument("--offset", type=int, default=0, metavar="N", help="how many to skip")


def _for_ask(parser: ArgumentParser) -> None:
    _add_query(parser, "ask")
    _add_paging(parser)
    parser.add_argument("--budget", type=int, metavar="N", help="characters in the reply; default: 6000")
    parser.add_argument("--content-offset", type=int, default=0, metavar="N", help="where to go on in an article")
    parser.add_argument("--cursor", help="from an earlier reply")
    parser.add_argument("--explain", action="store_true", help="also print how the reply came about")


def _for_search(parser: ArgumentParser) -> None:
    _add_query(parser, "search")
    _add_paging(parser)


def _for_read(parser: ArgumentParser) -> None:
    _add_query(parser, "read")
    parser.add_argument("--section", help="its id or heading")


def _for_list(parser: ArgumentParser) -> None:
    _add_paths(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def _for_get(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="words to list archives by, or names to download")
    parser.add_argument("--lang", metavar="CODE", help="only archives in this language, such as fr or fra")
    parser.add_argument("--update", action="store_true", help="download newer editions of those you have")
    parser.add_argument("--to", metavar="DIR", help="default: OPENZIM_MCP_ARCHIVES_DIR, or else your data folder")
    parser.add_argument("--catalog", default=get.KIWIX, metavar="URL", help="default: %(default)s")
    parser.add_argument("--force", action="store_true", help="replace a file of that name that fails its checksum")


def _for_serve(parser: ArgumentParser) -> None:
    _add_paths(parser)
    parser.add_argument("--mode", dest="tool_mode", choices=("simple", "advanced", "classic"), help="default: simple")
    parser.add_argument("--transport", choices=("stdio", "http"), help="default: stdio; http adds a web page")
    parser.add_argument("--host", help="default: 127.0.0.1; any other needs OPENZIM_MCP_AUTH_TOKEN")
    parser.add_argument("--port", type=int, help="default: 8000")
    parser.add_argument("--workers", type=int, metavar="N", help="HTTP processes")


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < (minutes := float(text)) < math.inf:
            return minutes
    raise ArgumentTypeError(f"{text!r} is not a number of minutes above 0")


def _for_build(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=list(dict.fromkeys(kind.command for kind in KINDS)))
    _add_paths(parser)
    parser.add_argument(
        "--minutes", type=_minutes, metavar="N", help="vectors: stop after so long, and keep what is done"
    )
    parser.add_argument(
        "--multilingual", action="store_true", help="vectors: for questions in other languages than the archive's"
    )
    parser.add_argument("--force", action="store_true", help="rebuild even if it is up to date")
    parser.add_argument("--quiet", action="store_true", help="print only errors")
    parser.add_argument("--output", metavar="DIR", help="cache folder to write to (OPENZIM_MCP_CACHE__DIR)")


def _for_models(parser: ArgumentParser) -> None:
    parser.add_argument("--reranker-model-id", metavar="ID", help="this cross-encoder instead of the default ones")
    parser.add_argument(
        "--english-only", action="store_true", help="skip the two multilingual models, a 970 MB download"
    )


def _for_demo(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="a question of your own")


class _Command(NamedTuple):
    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace, Settings], int]


_COMMANDS = {
    "get": _Command("find and download archives from the Kiwix catalog", _for_get, get.get),
    "list": _Command("list the archives that you have", _for_list, queries.list_archives),
    "ask": _Command("answer a question, or show a topic", _for_ask, queries.ask),
    "search": _Command("list the articles that hold some words", _for_search, queries.search),
    "read": _Command("print an article or one section", _for_read, queries.read),
    "serve": _Command("serve the archives over MCP", _for_serve, serving.serve),
    "demo": _Command("answer a question from the built-in sample archive", _for_demo, queries.demo),
    "doctor": _Command("check each archive, index and model", _add_paths, doctor.doctor),
    "build": _Command("make an index ahead of time", _for_build, build.build),
    "download-models": _Command("download the models, for use offline", _for_models, download.download_models),
}
_NAMES = (*_COMMANDS, "help")
_SYNONYMS = {"install": "get", "download": "get", "update": "get --update", "find": "search", "ls": "list"}


def _command_parser(name: str) -> ArgumentParser:
    command = _COMMANDS[name]
    parser = ArgumentParser(f"openzim-fast {name}", description=f"{command.summary[0].upper()}{command.summary[1:]}.")
    command.add_arguments(parser)
    parser.set_defaults(run=command.run)
    return parser


def _main_parser() -> ArgumentParser:
    summaries = {name: command.summary for name, command in _COMMANDS.items()} | {"help": "explain one of these"}
    parser = ArgumentParser(
        "openzim-fast",
        usage=f"%(prog)s {{{','.join(_NAMES)}}} ...\n       %(prog)s [PATH ...] [options]",
        description="Answers from offline ZIM archives. Without a command it serves them over MCP.\n\ncommands:\n"
        + "\n".join(f"  {name:17}{summary}" for name, summary in summaries.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    _for_serve(parser)
    parser.add_argument("--version", action="version", version=f"%(prog)s {_core.VERSION}")
    parser.set_defaults(run=serving.serve)
    return parser


def _is_path(text: str) -> bool:
    return bool(text) and os.path.exists(expanded(text))  # noqa: PTH110


def _is_plain_text(text: str) -> bool:
    """It neither is a path nor looks like one or like a flag."""
    looks_like_path = text.lower().endswith((".zim", ".zimaa")) or any(sign in text for sign in "/\\~$")
    return bool(text) and not text.startswith("-") and not looks_like_path and not _is_path(text)


def _refuse_command(word: str) -> NoReturn:
    import difflib

    close = difflib.get_close_matches(word.lower(), [*_NAMES, *_SYNONYMS], 1)
    advice = "".join(f' Did you mean "{_SYNONYMS.get(name, name)}"?' for name in close)
    if " " in word:
        advice = ' For a question, put "ask" before it.'
    _main_parser().error(f"{word!r} is no command, file or folder.{advice}")


def _as_flag(word: str) -> str:
    """A reply says how to go on in the words of the MCP tool, as in "offset=3"."""
    name, _, value = word.partition("=")
    return f"--{name.replace('_', '-')}={value}" if value and name in ("offset", "content_offset", "cursor") else word


def _parse_query(name: str, words: list[str]) -> Namespace:
    """A query may look like an option, as "--force-with-lease" does. After a "--" anything is the query."""
    parser, end = _command_parser(name), words.index("--") if "--" in words else len(words)
    flags = words[:1] + [_as_flag(word) for word in words[1:end]] if end else []
    given, unknown = parser.parse_known_intermixed_args(flags)
    if unknown and (len(unknown) > 1 or words[end + 1 :] or not all(map(_is_path, given.paths))):
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if not (positional := [*given.paths, *unknown, *words[end + 1 :]]):
        parser.error(f"give the {_QUERIES[name]}.")
    *paths, query = positional
    if stray := next(filter(_is_plain_text, paths), None):
        start = paths.index(stray)
        if any(" " in word for word in positional[start:]):
            parser.error(f'there is no file or folder "{stray}". Paths come first, and then the {_QUERIES[name]}.')
        paths, query = paths[:start], " ".join(positional[start:])
    is_only_a_path = query.endswith(".zim") or os.path.isabs(query)  # noqa: PTH117
    if not paths and is_only_a_path and _is_path(query) and end == len(words):
        parser.error(f"give the {_QUERIES[name]} after the path. If that is the query, put -- before it.")
    given.paths, given.query = paths, query
    return given


def _print_help(topic: str | None) -> NoReturn:
    if topic and topic not in _NAMES:
        _refuse_command(topic)
    (_command_parser(topic) if topic in _COMMANDS else _main_parser()).print_help()
    sys.exit(0)


def parse(words: list[str]) -> Namespace:
    first, *rest = words or [""]
    # A client starts the server through a pipe. At a terminal it would only seem to hang.
    if first == "help" or (not words and sys.stdin.isatty() and "OPENZIM_MCP_TRANSPORT" not in os.environ):
        _print_help(next(iter(rest), None))
    if first in _QUERIES:
        return _parse_query(first, rest)
    if first in _COMMANDS:
        return _command_parser(first).parse_intermixed_args(rest)
    if _is_plain_text(first):
        _refuse_command(first)
    return _main_parser().parse_intermixed_args(words)
