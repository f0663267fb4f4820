"""`openzim-fast serve`, which is also what runs when no command is given."""

import logging
import sys
import threading
from argparse import Namespace

import msgspec

from openzim_fast.errors import ConfigError
from openzim_fast.library import Library
from openzim_fast.operations import health
from openzim_fast.settings import Settings

log = logging.getLogger(__name__)


def _tidy_up(library: Library) -> None:
    library.services.indexes.prune()
    for warning in health.outdated_indexes(library.services):
        log.warning("%s", warning)


def serve(arguments: Namespace, settings: Settings) -> int:
    flags = {
        name: value
        for name, value in vars(arguments).items()
        if value is not None and name in Settings.__struct_fields__
    }
    try:
        settings = msgspec.convert(msgspec.to_builtins(settings) | flags, Settings)
    except msgspec.ValidationError as error:
        raise ConfigError(f"A flag is out of range: {error}.") from error
    if settings.workers > 1 and settings.transport != "http":
        raise ConfigError("--workers needs --transport http.")
    with Library(arguments.paths, settings) as library:
        log.info(
            "Serving over %s in %s mode. Archives: %d.",
            settings.transport,
            settings.tool_mode,
            len(library.services.catalog.latest.readable),
        )
        if not library.services.catalog.latest.slots:
            log.warning("%s", library.services.catalog.latest.how_to_fill)
        threading.Thread(target=_tidy_up, args=(library,), daemon=True).start()
        if settings.transport == "http":
            from openzim_fast.server import http

            http.serve(library, arguments.paths)
        else:
            from openzim_fast.server import stdio

            if sys.stdin.isatty():
                log.warning("Waiting for an MCP client. For a web page, add --transport http. Ctrl-C ends this.")
            stdio.serve(library)
    return 0
