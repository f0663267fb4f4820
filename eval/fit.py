"""Fits the models in openzim_fast/fitted, and reports on questions that they were not fitted on.

    python eval/fit.py BIG [--steps STEP...] [--set NAME=VALUE]...

Each step asks every question with the models as they stand, and fits on what it sees. The ranker's features depend on
the words' weights, so run it twice after changing a word's features. A model is also fitted once without each fold
of the questions, and the report judges each fold with the models that were not fitted on it.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
from fitting import calibration, mixes, models, report
from fitting.pools import Examples, pool_of
from fitting.sets import (
    FOLDS,
    MAIN,
    VECTOR_ARCHIVES,
    Job,
    confidence_sets,
    for_each_question,
    reported_sets,
    split_by_fold,
    training_sets,
    vectors_cache,
    with_models,
)
from judging import archive_for
from measuring import QuestionSet, parameters_with
from openzim_fast import fitted
from openzim_fast.fitted import Stored
from openzim_fast.parameters import Parameters
from openzim_fast.retrieve.confidence import model_for

STEPS = ("ranking", "confidence", "report", "mix", "confidence_with_models", "report_with_models")
WORK = Path(__file__).resolve().parents[1] / "target" / "fitting"
CACHE = str(WORK / "cache")
FOLDERS = [WORK / f"without_fold_{fold}" for fold in range(FOLDS)]

Models = Mapping[str, Stored]


def store(found: Models, folder: Path) -> None:
    for name, model in found.items():
        (folder / f"{name}.json").write_bytes(msgspec.json.encode(model) + b"\n")


def fit_each(fit_without: Callable[[int | None], Models]) -> None:
    store(fit_without(None), fitted.FOLDER)
    for fold, folder in enumerate(FOLDERS):
        store(fit_without(fold), folder)


def fit_ranking(sets: Iterable[QuestionSet], parameters: Parameters) -> None:
    found = for_each_question(pool_of, [Job(each, parameters) for each in sets], CACHE)
    examples = Examples([(name, question, pool) for name, question, pool in found if pool])
    fit_each(lambda fold: models.for_ranking(examples.where(examples.folds != fold)))


def fit_mix(sets: Sequence[QuestionSet], parameters: Parameters) -> None:
    """On the lexical scores that new questions will get."""
    found = for_each_question(mixes.pools_of, split_by_fold(sets, parameters, FOLDERS), CACHE)
    examples = Examples([(name, question, pool) for name, question, pools in found for pool in pools])
    fit_each(lambda fold: mixes.model(examples.where(examples.folds != fold)))


def build_vectors() -> None:
    folders = [archive_for(name) for name in VECTOR_ARCHIVES]
    command = [
        sys.executable,
        "-m",
        "openzim_fast",
        "build",
        "vectors",
        "--quiet",
        *folders,
        "--output",
        vectors_cache(CACHE),
    ]
    subprocess.run(command, env={**os.environ, "OPENZIM_MCP_ML__RERANKER__CACHE_DIR": f"{CACHE}/models"}, check=True)


def fit_confidence(model: str, sets: Sequence[QuestionSet], parameters: Parameters) -> None:
    """On replies that are as good as those to new questions will be, and not cut short for being weak."""
    rounds = msgspec.structs.replace(parameters.models, trusted_for_facts=0)
    trusting = msgspec.structs.replace(
        parameters, models=rounds, trusted_confidence=0, trusted_for_facts=0, least_confidence=0
    )
    found = for_each_question(calibration.observe, split_by_fold(sets, trusting, FOLDERS), CACHE)
    # Some questions are settled without the models.
    kept = [(name, question, seen) for name, question, seen in found if seen and model_for(seen.evidence) == model]
    observed = calibration.Observed(kept)
    fit_each(lambda fold: {model: calibration.model(observed, observed.folds != fold)})


def show(sets: Sequence[QuestionSet], parameters: Parameters) -> None:
    report.show(for_each_question(report.judge, split_by_fold(sets, parameters, FOLDERS), CACHE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("big", type=Path, help="the archive that ../shared/tools/build-big-archive makes")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--set", action="append", default=[], dest="changes", metavar="NAME=VALUE")
    options = parser.parse_args()
    parameters = parameters_with(options.changes)
    for folder in FOLDERS:
        if not folder.exists():
            shutil.copytree(fitted.FOLDER, folder)
    if "ranking" in options.steps:
        fit_ranking(training_sets(options.big), parameters)
    if "confidence" in options.steps:
        fit_confidence("confidence", confidence_sets(options.big, WORK), parameters)
    if "report" in options.steps:
        show(reported_sets(options.big), parameters)
    if set(options.steps) & set(STEPS[-3:]):
        build_vectors()
    if "mix" in options.steps:
        fit_mix(with_models(training_sets(options.big)), parameters)
    if "confidence_with_models" in options.steps:
        fit_confidence("confidence_with_models", with_models(confidence_sets(options.big, WORK)), parameters)
    if "report_with_models" in options.steps:
        main_sets = [each for each in reported_sets(options.big) if each.name in MAIN]
        show(with_models(main_sets, is_thinned=False), parameters)


if __name__ == "__main__":
    main()
