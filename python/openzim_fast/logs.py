"""Logging set-up. Lines go only to stderr, since stdout may be the protocol."""

import logging


def to_stderr(level: str) -> None:
    # Libraries say too much below a warning.
    logging.basicConfig(
        level=level.upper() if level == "debug" else logging.WARNING, format="openzim-fast: %(message)s"
    )
    logging.getLogger("openzim_fast").setLevel(level.upper())
