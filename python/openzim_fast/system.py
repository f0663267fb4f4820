"""What the operating system gives and limits: paths as people write them, and open files."""

import errno
import os
import sys
from pathlib import Path

_LIMITS = {
    errno.EMFILE: "this process has reached its limit of open files. Raise it, as with `ulimit -n 4096`",
    errno.ENFILE: "the system has reached its limit of open files. Close some programs",
    errno.ENOMEM: "there is not enough memory. Free some",
}
TOO_MANY_FILES = _LIMITS[errno.EMFILE]
# macOS refuses more, whatever its hard limit says.
_WANTED_FILES = 10_240


def expanded(given: str | os.PathLike[str]) -> Path:
    """With `~`, `$HOME` and `%USERPROFILE%` filled in, since no shell reads a client's config."""
    text = os.fspath(given)
    # A real name may have such a sign in it, but a folder that is called "$HOME" is an accident.
    is_literal = os.path.isabs(text) and os.path.lexists(text)  # noqa: PTH117
    return Path(text if is_literal else os.path.expanduser(os.path.expandvars(text)))  # noqa: PTH111


def shown(path: str | os.PathLike[str]) -> str:
    """A file's name need not be UTF-8, and all that we write is."""
    return os.fsencode(path).decode(errors="backslashreplace")


def limit_behind(error: OSError) -> str | None:
    """The cause and the next step, if `error` comes from a limit of the machine and from no fault in a file."""
    return _LIMITS.get(error.errno or 0)


def most_open_files() -> int:
    if sys.platform == "win32":
        return _WANTED_FILES
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return _WANTED_FILES if soft == resource.RLIM_INFINITY else soft


def allow_more_open_files() -> None:
    """Each archive stays open, and macOS starts a process with room for 256 files."""
    if sys.platform != "win32" and most_open_files() < _WANTED_FILES:
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
