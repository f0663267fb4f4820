"""`openzim-fast build`"""

import time
from argparse import Namespace
from typing import Any

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.archives.archive import INDEXES
from openzim_fast.errors import ZimError, explain
from openzim_fast.indexes.derived import Derived
from openzim_fast.indexes.kinds import Skipped
from openzim_fast.library import Library
from openzim_fast.render.fence import inert
from openzim_fast.settings import Settings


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


def build(given: Namespace, settings: Settings) -> int:
    if given.output:
        settings = replace(settings, cache=replace(settings.cache, dir=given.output))
    library = Library(given.paths, settings)
    for archive in library.catalog.select(None):
        derived, start, skipped = getattr(archive, INDEXES[given.what]), time.monotonic(), []
        outcome = "is up to date"
        if given.force or not derived.is_sound():
            try:
                skipped = _build_with_bar(derived, given)
            except OSError as error:
                raise ZimError(
                    f"The {derived.label} cannot be written to {derived.path.parent}: {error}. "
                    "Free some space, or choose another folder with --output."
                ) from error
            except _core.CoreError as error:
                raise explain(error, archive.name) from error
            outcome = f"was built in {time.monotonic() - start:.1f} s"
        report = [f"Left out {path}: {reason}." for path, reason in skipped[:50]]
        report += [f"Left out {len(skipped) - 50} more."] * (len(skipped) > 50)
        if not given.quiet:
            print(inert("\n".join([*report, f"The {derived.label} {outcome}: {derived.path}"])))
    library.prune()
    return int(any(info.problem for info in library.archives()))
