"""`openzim-fast build`"""

import math
import sys
import time
from argparse import Namespace
from typing import Any

from msgspec.structs import replace

from openzim_fast import _core
from openzim_fast.errors import ZimError, as_zim_error
from openzim_fast.indexes.derived import Derived
from openzim_fast.indexes.kinds import Skipped
from openzim_fast.indexes.store import Indexes
from openzim_fast.library import Library
from openzim_fast.models.store import MULTILINGUAL_EMBEDDER, embedder_for
from openzim_fast.render.fence import inert
from openzim_fast.settings import Settings

_MOST_NAMED = 50


def _build_with_bar(derived: Derived[Any], given: Namespace, deadline: float) -> Skipped:
    from concurrent.futures import ThreadPoolExecutor, wait

    from tqdm import tqdm

    progress = _core.Progress()
    is_hidden = given.quiet or not sys.stderr.isatty()
    bar = tqdm(desc=derived.label, unit="", unit_scale=True, smoothing=0, disable=is_hidden)
    with ThreadPoolExecutor(1) as pool, bar:
        future = pool.submit(derived.build, progress, force=given.force)
        try:
            while not future.done() and time.monotonic() < deadline:
                wait([future], 0.1)
                bar.total = progress.total
                if progress.done and not bar.n:
                    # What an earlier run did must not count in the estimate.
                    bar.n = bar.last_print_n = bar.initial = progress.done
                    bar.start_t = bar.last_print_t = time.time()
                bar.update(progress.done - bar.n)
        finally:
            # On Ctrl-C, this lets the build record how far it came.
            progress.cancel()
    return future.result()


def _build(derived: Derived[Any], archive: str, given: Namespace, deadline: float) -> list[str]:
    """Returns the lines that report on it."""
    if not given.force and derived.is_sound() and derived.kind.is_complete(derived.peek()):
        return [f"The {derived.label} is up to date: {derived.path}"]
    start = time.monotonic()
    try:
        skipped = _build_with_bar(derived, given, deadline)
    except _core.Interrupted:
        return [f"The time is up. What the {derived.label} has so far is in use. Run this again to go on."]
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


def _chosen(indexes: Indexes, given: Namespace) -> Derived[Any]:
    if given.what == "vectors":
        return indexes.vectors[
            MULTILINGUAL_EMBEDDER if given.multilingual else embedder_for(indexes.archive.language.code)
        ]
    return next(each for each in indexes.all() if each.kind.command == given.what)


def build(given: Namespace, settings: Settings) -> int:
    if given.output:
        settings = replace(settings, cache=replace(settings.cache, dir=given.output))
    services = Library(given.paths, settings).services
    archives, skipped = services.catalog.snapshot().select(None)
    if given.what != "vectors" and (given.minutes or given.multilingual):
        raise ZimError("--minutes and --multilingual are for `build vectors` only.")
    end = time.monotonic() + 60 * given.minutes if given.minutes else math.inf
    # The small ones first, as what time they leave goes to the others.
    for place, archive in enumerate(sorted(archives, key=lambda archive: archive.zim.size)):
        deadline = time.monotonic() + (end - time.monotonic()) / (len(archives) - place)
        lines = _build(_chosen(services.indexes.of(archive), given), archive.name, given, deadline)
        if not given.quiet:
            print(inert("\n".join(lines)))
    services.indexes.prune()
    return 1 if skipped else 0
