"""Which commands and flags are there?"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from openzim_fast import _core
from openzim_fast.cli import build, doctor, download, queries, serving
from openzim_fast.indexes.kinds import KINDS
from openzim_fast.settings import Settings

_COMMANDS = {
    "ask": "answer a question, or show a topic",
    "search": "list the articles that hold some words",
    "read": "print an article or one section",
    "demo": "answer a question from the built-in sample archive",
    "doctor": "show the state of each archive, index and model",
    "build": "make an index ahead of time",
    "download-models": "stage the models for offline use",
}
_RUNNERS: dict[str, Callable[[Namespace, Settings], int]] = {
    "ask": queries.ask,
    "search": queries.search,
    "read": queries.read,
    "demo": queries.demo,
    "doctor": doctor.doctor,
    "build": build.build,
    "download-models": download.download_models,
}


def _server_parser() -> ArgumentParser:
    commands = "\n".join(f"  {name:17}{text}" for name, text in _COMMANDS.items())
    parser = ArgumentParser(
        "openzim-fast",
        description="Serve ZIM archives over MCP.",
        epilog=f"other commands, each with its own --help:\n{commands}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    _add_paths(parser)
    parser.add_argument("--mode", dest="tool_mode", choices=("simple", "advanced", "classic"), help="default: simple")
    parser.add_argument("--transport", choices=("stdio", "http"), help="default: stdio")
    parser.add_argument("--host", help="default: 127.0.0.1")
    parser.add_argument("--port", type=int, help="default: 8000")
    parser.add_argument("--workers", type=int, help="HTTP processes; more than one implies stateless")
    parser.add_argument("--version", action="version", version=f"%(prog)s {_core.VERSION}")
    parser.set_defaults(run=serving.serve)
    return parser


def _add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="DIR_OR_FILE", help="a .zim file, or a folder to search for them")


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < (minutes := float(text)) < math.inf:
            return minutes
    raise ArgumentTypeError(f"{text!r} is not a number of minutes above 0")


def _command_parser(name: str) -> ArgumentParser:
    parser = ArgumentParser(f"openzim-fast {name}", description=f"{_COMMANDS[name].capitalize()}.")
    parser.set_defaults(run=_RUNNERS[name])
    if name == "build":
        parser.add_argument("what", choices=list(dict.fromkeys(kind.command for kind in KINDS)))
        parser.add_argument(
            "--minutes", type=_minutes, metavar="N", help="vectors: stop after so long, and keep what is done"
        )
        parser.add_argument(
            "--multilingual", action="store_true", help="vectors: for questions in other languages than the archive's"
        )
        parser.add_argument("--force", action="store_true", help="rebuild even if it is up to date")
        parser.add_argument("--quiet", action="store_true", help="print only errors")
        parser.add_argument("--output", metavar="DIR", help="cache folder to write to (OPENZIM_MCP_CACHE__DIR)")
    if name == "download-models":
        parser.add_argument(
            "--reranker-model-id", metavar="ID", help="stage this cross-encoder instead of the default ones"
        )
        parser.add_argument(
            "--english-only", action="store_true", help="skip the two multilingual models, a 970 MB download"
        )
    elif name == "demo":
        parser.add_argument("query", nargs="?", default="why do we always see the same side of the moon")
    else:
        _add_paths(parser)
    if name in ("ask", "search", "read"):
        parser.add_argument(
            "query",
            metavar={"ask": "QUESTION", "search": "WORDS", "read": "TITLE"}[name],
            help="one argument, so quote it",
        )
        parser.add_argument("--archive", help="use only the archive of this name")
        parser.add_argument("--json", action="store_true", help="print JSON")
    if name in ("ask", "search"):
        parser.add_argument("--limit", type=int, help="how many passages or hits")
        parser.add_argument("--offset", type=int, default=0, help="how many to skip")
    if name == "ask":
        parser.add_argument("--budget", type=int, help="characters in the reply; default: 6000")
        parser.add_argument("--content-offset", type=int, default=0, help="where to go on in an article")
        parser.add_argument("--cursor", help="from an earlier reply")
        parser.add_argument("--explain", action="store_true", help="also print how the reply came about")
    if name == "read":
        parser.add_argument("--section", help="its id or heading")
    return parser


def parse(words: list[str]) -> Namespace:
    if words and words[0] in _COMMANDS:
        arguments = (parser := _command_parser(words[0])).parse_intermixed_args(words[1:])
        extra = getattr(arguments, "paths", [])[1:] if "query" in arguments else []
        if stray := next((path for path in extra if path.isalpha() and not Path(path).exists()), None):
            parser.error(f'there is no file or folder "{stray}". Put quotes around a query of several words.')
        return arguments
    return _server_parser().parse_intermixed_args(words)
