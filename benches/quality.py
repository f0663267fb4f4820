"""What each stage of retrieval adds and costs, and how often a reply is marked weak.

python benches/quality.py
"""

import statistics
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

from harness import OURS, SHARED, archive_for, environment, questions, table, times_ms
from openzim_fast import Library
from openzim_fast.rerank import models
from openzim_fast.results import Answer, Reply
from openzim_fast.retrieve.sources import OwnSource

LEXICAL = {"OPENZIM_RERANKER_DISABLE": "1"}


def replies(name: str, folder: Path | None = None, step: int = 1) -> tuple[list[tuple[bool, Reply]], float]:
    library, asked, found = Library(folder or archive_for(name)), questions(name)[::step], list[Reply]()
    while library.ask(asked[0].text) and library.reranker.state == "loading":
        pass
    times = times_ms(lambda question: found.append(library.ask(question.text)), asked)
    return [
        (q.is_answered_by(reply.text[:2000]), reply) for q, reply in zip(asked, found, strict=True)
    ], statistics.median(times)


def percent(flags: list[bool]) -> float:
    return 100 * sum(flags) / max(len(flags), 1)


def weak(found: list[tuple[bool, Reply]]) -> float:
    return percent([reply.results[0].weak for _, reply in found if isinstance(reply.results[0], Answer)])


def stage(name: str, folder: Path | None = None) -> list[object]:
    (nq, median), (xquad, _) = replies("nq", folder), replies("xquad", folder)
    scores = [percent([hit for hit, _ in part]) for found in (nq, xquad) for part in (found, found[1::2])]
    return [name, *scores, median]


def stages(scratch: str) -> None:
    rows = []
    with environment(**LEXICAL):
        with patch.object(OwnSource, "_with_short_pages", lambda _self, scores, _coverage, _count: scores):
            rows.append(stage("Gather by rank, score passages"))
        rows.append(stage("+ short pages: the default without a model"))
        rows.append(stage("The same, with every archive loaded", SHARED / "archives"))
    with patch.object(models, "stages_for", lambda *_: (models.Stage(models.TINY, 40),)):
        rows.append(stage("+ TinyBERT-L2 on 40 passages"))
    rows.append(stage("+ MiniLM-L6 on 16: the default with the reranker"))
    with environment(OPENZIM_MCP_CACHE__DIR=f"{scratch}/indexed"):
        subprocess.run([OURS, "build", "index", archive_for("nq"), "--quiet"], check=True)
        rows.append(stage("+ `build index`"))
        with environment(**LEXICAL):
            rows.append(stage("`build index` without a model"))
    table(("hit@2000", "nq", "held out", "xquad", "held out", "nq median, ms"), rows)


def languages() -> None:
    rows = []
    for name in ("xquad_de", "xquad_zh", "xquad_ar", "xquad_ru"):
        row: list[object] = [name]
        for variables in (LEXICAL, {}):
            with environment(**variables):
                found, median = replies(name)
            row += [percent([hit for hit, _ in found]), median]
        rows.append(row)
    table(("hit@2000", "No model", "ms", "mMiniLM-L12", "ms"), rows)


def weakness() -> None:
    rows = []
    for name, variables in (("No model", LEXICAL), ("Reranker", {})):
        with environment(**variables):
            own = [each for questions_ in ("nq", "xquad") for each in replies(questions_, step=3)[0]]
            foreign = [
                each for questions_ in ("nq", "xquad") for each in replies(questions_, SHARED / "archives/markup", 3)[0]
            ]
        groups = (
            [each for each in found if each[0] == hit] for found, hit in ((own, True), (own, False), (foreign, False))
        )
        rows.append([name, *map(weak, groups)])
    table(("Marked weak or empty, %", "Answered", "Missed", "Not answered by an unrelated archive"), rows)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        environment(OPENZIM_MCP_CACHE__DIR=folder, OPENZIM_MCP_ML__RERANKER__CACHE_DIR=folder),
    ):
        stages(folder)
        languages()
        weakness()
