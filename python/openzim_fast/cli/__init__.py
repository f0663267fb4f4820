"""The command line. It imports the server only to serve."""

import gc
import io
import os
import sys
from argparse import Namespace

from openzim_fast import logs
from openzim_fast.errors import ZimError
from openzim_fast.render.fence import inert
from openzim_fast.settings import Settings
from openzim_fast.system import allow_more_open_files


def _arguments() -> Namespace:
    # Modules live as long as the process. Searching them for garbage, on import and at exit, took a fifth of an `ask`.
    gc.disable()
    from openzim_fast.cli.parser import parse

    gc.freeze()
    gc.enable()
    return parse(sys.argv[1:])


def main() -> None:
    # Titles come in every script, and on Windows a pipe would be written in cp1252.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    arguments = _arguments()
    allow_more_open_files()
    logs.to_stderr("info")
    try:
        settings = Settings.from_env()
        logs.to_stderr(settings.logging.level)
        status = arguments.run(arguments, settings)
        sys.stdout.flush()
    except ZimError as error:
        sys.exit(f"openzim-fast: {inert(str(error))}")
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain once more when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)
