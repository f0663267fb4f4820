"""What can a caller get wrong, or find broken? Each message names the cause and the next step."""

from collections.abc import Sequence
from typing import Any

from openzim_fast import _core
from openzim_fast.system import limit_behind


class ZimError(Exception):
    """`code` is stable for programs. `details` become further keys of an MCP error.

    `options` quote the archive. They are kept apart from `advice`, so that a reply can fence them.
    """

    code = "error"

    def __init__(self, advice: str, code: str | None = None, options: Sequence[str] = (), **details: Any) -> None:
        super().__init__(advice)
        self.code = code or self.code
        self.advice, self.options, self.details = advice, list(options), details

    def __str__(self) -> str:
        return f"{self.advice} {'; '.join(self.options)}." if self.options else self.advice

    def prepend(self, notes: Sequence[str]) -> None:
        """Adds what may explain the failure, such as that an archive was skipped."""
        self.advice = " ".join((*notes, self.advice))


class ConfigError(ZimError):
    code = "invalid_configuration"


class InvalidRequest(ZimError):
    code = "invalid_argument"


class NotFound(ZimError):
    code = "entry_not_found"


class UnreadableEntry(ZimError):
    code = "unreadable_entry"


class ArchiveError(ZimError):
    """`details["archive"]` names the archive at fault, if there is just one."""

    code = "archive_unreadable"

    def __init__(self, advice: str, *, damage: str | None = None, **details: Any) -> None:
        """`damage` is set where the fault is in the file's bytes, and so will last."""
        super().__init__(advice, **details)
        self.damage = damage


class LimitReached(ArchiveError):
    """The archive is sound, as far as is known."""

    code = "resource_limit"


class Cancelled(Exception):
    """Nobody waits for this call any more. It is no `ZimError`, so that nothing takes it for one part's failure."""


def as_zim_error(error: Exception, archive: str, entry: str = "") -> ZimError:
    if isinstance(error, _core.RedirectLoop | _core.Unreadable):
        code = "redirect_loop" if isinstance(error, _core.RedirectLoop) else None
        advice = f"An entry of {archive} cannot be read: {error}. Search for its subject instead."
        return UnreadableEntry(f"{advice} It is:", code, [entry]) if entry else UnreadableEntry(advice, code)
    if isinstance(error, _core.StaleIndex):
        return ArchiveError(
            f"An index of {archive} is damaged. Try again shortly, or run `openzim-fast doctor`.", archive=archive
        )
    if isinstance(error, OSError) and (limit := limit_behind(error)):
        return LimitReached(f"{archive} could not be used, because {limit}.", archive=archive)
    if isinstance(error, OSError):
        return ArchiveError(f"{archive} cannot be read: {error}. Check the file and its disk.", archive=archive)
    return ArchiveError(f"{archive} is damaged: {error}. Download it again.", archive=archive, damage=str(error))


class reading:
    """Turns the core's failures into errors that name the archive. A class is entered faster than a generator is."""

    def __init__(self, archive: str, entry: str = "") -> None:
        self._archive, self._entry = archive, entry

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, _core.CoreError | OSError):
            raise as_zim_error(error, self._archive, self._entry) from error
