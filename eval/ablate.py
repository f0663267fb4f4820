"""What each stage of retrieval adds and costs, and how often a reply is marked weak.

    python eval/ablate.py

It needs the shared question sets and the reranker extra. Each row only sets parameters.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from judging import SHARED, archive_for, questions
from measuring import REPLY_CHARS, parameters_with, steady_settings
from openzim_fast import Library
from openzim_fast.results import Answer, Reply
from openzim_fast.states import ModelState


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


def ask_all(set_name: str, setup: Setup, step: int = 1) -> list[Asked]:
    settings = steady_settings(
        setup.cache, ML__RERANKER__ENABLED=str(setup.has_model), ML__RERANKER__CACHE_DIR=setup.cache
    )
    chosen, found = questions(set_name)[::step], []
    with Library(setup.folder or archive_for(set_name), settings, parameters_with(setup.changes)) as library:
        library.ask(chosen[0].text)
        while library.services.reranker.state is ModelState.LOADING:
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


def weak_rate(found: Iterable[Asked]) -> float:
    results = (each.reply.results[0] for each in found)
    return share([result.weak for result in results if isinstance(result, Answer)])


def median_time(found: Sequence[Asked]) -> float:
    return statistics.median(each.milliseconds for each in found)


def print_header(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")


def print_row(name: str, *figures: float) -> None:
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


def print_stage(name: str, setup: Setup) -> None:
    nq, xquad = ask_all("nq", setup), ask_all("xquad", setup)
    print_row(name, hit_rate(nq), hit_rate(nq[1::2]), hit_rate(xquad), hit_rate(xquad[1::2]), median_time(nq))


def stages(cache: str) -> None:
    print_header("hit@2000", "nq", "held out", "xquad", "held out", "nq median, ms")
    print_stage("The default without a model", Setup(cache))
    print_stage("The same, with every archive loaded", Setup(cache, folder=SHARED / "archives"))
    print_stage("+ TinyBERT-L2 on 40 passages", Setup(cache, has_model=True, changes=("english_pools=[40, 0]",)))
    print_stage("+ MiniLM-L6 on 16: the default with the reranker", Setup(cache, has_model=True))
    indexed = f"{cache}/indexed"
    build = [sys.executable, "-m", "openzim_fast", "build", "index", archive_for("nq"), "--quiet"]
    subprocess.run(build, env={**os.environ, "OPENZIM_MCP_CACHE__DIR": indexed}, check=True)
    print_stage("+ `build index`", Setup(indexed, has_model=True))
    print_stage("`build index` without a model", Setup(indexed))


def languages(cache: str) -> None:
    print_header("hit@2000", "No model", "ms", "mMiniLM-L12", "ms")
    for name in ("xquad_de", "xquad_zh", "xquad_ar", "xquad_ru"):
        lexical, reranked = ask_all(name, Setup(cache)), ask_all(name, Setup(cache, has_model=True))
        print_row(name, hit_rate(lexical), median_time(lexical), hit_rate(reranked), median_time(reranked))


def weakness(cache: str) -> None:
    def every_third(setup: Setup) -> list[Asked]:
        return ask_all("nq", setup, step=3) + ask_all("xquad", setup, step=3)

    print_header("Marked weak or empty, %", "Answered", "Missed", "Not answered by an unrelated archive")
    for name, has_model in (("No model", False), ("Reranker", True)):
        own = every_third(Setup(cache, has_model))
        unrelated = every_third(Setup(cache, has_model, folder=SHARED / "archives/markup"))
        print_row(
            name,
            weak_rate(each for each in own if each.is_hit),
            weak_rate(each for each in own if not each.is_hit),
            weak_rate(each for each in unrelated if not each.is_hit),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        stages(folder)
        languages(folder)
        weakness(folder)
