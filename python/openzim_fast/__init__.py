"""Answers from offline ZIM archives, in one call.

>>> from openzim_fast import Library
>>> print(Library("~/zim").ask("why is the sky blue"))  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from openzim_fast._core import VERSION as __version__
from openzim_fast.errors import ArchiveError, ConfigError, InvalidRequest, NotFound, UnreadableEntry, ZimError
from openzim_fast.settings import Settings

if TYPE_CHECKING:
    from openzim_fast.library import Library
else:
    # Most of the package is imported with it, which the command line does with the collector off.
    def __getattr__(name: str) -> type:
        if name != "Library":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from openzim_fast.library import Library

        return Library


__all__ = [
    "ArchiveError",
    "ConfigError",
    "InvalidRequest",
    "Library",
    "NotFound",
    "Settings",
    "UnreadableEntry",
    "ZimError",
    "__version__",
]
