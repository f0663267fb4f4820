"""`openzim-fast build`"""

import time
from argparse import Namespace
from typing import Any

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.errors import ZimError, as_zim_error
from openzim_fast.indexes.derived import Derived
from openzim_fast.indexes.kinds import Skipped
from openzim_fast.library import Library
from openzim_fast.render.fence import inert
from openzim_fast.settings import Settings

_MOST_NAMED = 50


def _build_with_bar(derived: Derived[Any], given: Namespace) -> Skipped:
    from concurrent.futures import ThreadPoolExecutor, wait

    from tqdm import tqdm

    progress = _core.Progress()
    with ThreadPoolExecutor(1) as pool, tqdm(desc=derived.label, unit="", unit_scale=True, disable=given.quiet) as bar:
        future = pool.submit(derived.build, progress, force=given.force)
        try:
            while not future.done():
                wait([future], 0.1)
                bar.total = progress.total
                bar.update(progress.done - bar.n)
        finally:
            # On Ctrl-C, this lets the build record how far it came.
            progress.cancel()
    return future.result()


def _build(derived: Derived[Any], archive: str, given: Namespace) -> list[str]:
    """Returns the lines that report on it."""
    if not given.force and derived.is_sound():
        return [f"The {derived.label} is up to date: {derived.path}"]
    start = time.monotonic()
    try:
        skipped = _build_with_bar(derived, given)
    except OSError as error:
        raise ZimError(
            f"The {derived.label} cannot be written to {derived.path.parent}: {error}. "
            "Free some space, or choose another folder with --output."
        ) from error
    except _core.CoreError as error:
        raise as_zim_error(error, archive) from error
    lines = [f"Left out {path}: {reason}." for path, reason in skipped[:_MOST_NAMED]]
    if len(skipped) > _MOST_NAMED:
        lines.append(f"Left out {len(skipped) - _MOST_NAMED} more.")
    return [*lines, f"The {derived.label} was built in {time.monotonic() - start:.1f} s: {derived.path}"]


def build(given: Namespace, settings: Settings) -> int:
    if given.output:
        settings = replace(settings, cache=replace(settings.cache, dir=given.output))
    services = Library(given.paths, settings).services
    archives, skipped = services.catalog.snapshot().select(None)
    for archive in archives:
        [derived] = [each for each in services.indexes.of(archive).all() if each.kind.command == given.what]
        lines = _build(derived, archive.name, given)
        if not given.quiet:
            print(inert("\n".join(lines)))
    services.indexes.prune()
    return 1 if skipped else 0
