"""What each stage of retrieval adds and costs, on the questions that were fitted on.

    python eval/ablate.py

It needs the shared question sets and the reranker extra. Each row only sets parameters.
"""

import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judging import SHARED, archive_for, questions
from measuring import REPLY_CHARS, parameters_with, steady_settings
from openzim_fast import Library
from openzim_fast.results import Reply
from openzim_fast.states import ModelState

SETS = ("nq", "xquad", "health", "python", "commands", "qa")


class Setup(NamedTuple):
    cache: str
    has_model: bool = False
    changes: tuple[str, ...] = ()
    """As the gate's `--set` takes them."""
    folder: Path | None = None
    """In place of each set's own archive."""


class Asked(NamedTuple):
    is_hit: bool
    reply: Reply
    milliseconds: float


def ask_all(set_name: str, setup: Setup) -> list[Asked]:
    settings = steady_settings(
        setup.cache, ML__RERANKER__ENABLED=str(setup.has_model), ML__RERANKER__CACHE_DIR=setup.cache
    )
    chosen, found = questions(set_name), []
    with Library(setup.folder or archive_for(set_name), settings, parameters_with(setup.changes)) as library:
        library.ask(chosen[0].text)
        while library.services.reranker.runner.state is ModelState.LOADING:
            time.sleep(0.1)
        for question in chosen:
            start = time.perf_counter()
            reply = library.ask(question.text)
            milliseconds = 1e3 * (time.perf_counter() - start)
            found.append(Asked(question.is_answered_by(reply.text[:REPLY_CHARS]), reply, milliseconds))
    return found


def share(flags: Sequence[bool]) -> float:
    return 100 * sum(flags) / max(len(flags), 1)


def hit_rate(found: Sequence[Asked]) -> float:
    return share([each.is_hit for each in found])


def median_time(found: Sequence[Asked]) -> float:
    return statistics.median(each.milliseconds for each in found)


def print_header(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")


def print_row(name: str, *figures: float) -> None:
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


def print_stage(name: str, setup: Setup) -> None:
    found = [ask_all(set_name, setup) for set_name in SETS]
    print_row(name, *map(hit_rate, found), median_time(found[0]))


def stages(cache: str) -> None:
    print_header("hit@2000", *SETS, "nq median, ms")
    print_stage("No model", Setup(cache))
    print_stage("The same, with every archive loaded", Setup(cache, folder=SHARED / "archives"))
    no_embedder = ("models.embedded_spans=0", "models.embedded_after_quick=0", "models.embedded_leads=0")
    print_stage("+ the quick cross-encoder", Setup(cache, True, (*no_embedder, "models.careful_spans=0")))
    print_stage("+ the careful one", Setup(cache, True, no_embedder))
    print_stage("+ the embedder: the default with the extra", Setup(cache, has_model=True))


def languages(cache: str) -> None:
    print_header("hit@2000", "No model", "ms", "mMiniLM-L12", "ms")
    for name in ("xquad_de", "xquad_zh", "xquad_ar", "xquad_ru"):
        lexical, reranked = ask_all(name, Setup(cache)), ask_all(name, Setup(cache, has_model=True))
        print_row(name, hit_rate(lexical), median_time(lexical), hit_rate(reranked), median_time(reranked))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        stages(folder)
        languages(folder)
