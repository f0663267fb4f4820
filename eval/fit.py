"""Fits the models in openzim_fast/fitted, and reports on questions that they were not fitted on.

    python eval/fit.py BIG [--steps STEP...] [--set NAME=VALUE]...

Each step asks every question with the models as they stand, and fits on what it sees. The ranker's features depend on
the words' weights, so run it twice after changing a word's features. A model is also fitted once without each fold
of the questions, and the report judges each fold with the models that were not fitted on it.
"""

import argparse
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
from fitting import calibration, models, report
from fitting.pools import Examples, pool_of
from fitting.sets import FOLDS, Job, confidence_sets, for_each_question, reported_sets, split_by_fold, training_sets
from measuring import QuestionSet, parameters_with
from openzim_fast import fitted
from openzim_fast.fitted import Stored
from openzim_fast.parameters import Parameters

STEPS = ("ranking", "confidence", "report")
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


def fit_confidence(sets: Sequence[QuestionSet], parameters: Parameters) -> None:
    """On replies that are as good as those to new questions will be, and not cut short for being weak."""
    trusting = msgspec.structs.replace(parameters, trusted_confidence=0, trusted_for_facts=0, least_confidence=0)
    found = for_each_question(calibration.observe, split_by_fold(sets, trusting, FOLDERS), CACHE)
    observed = calibration.Observed([(name, question, seen) for name, question, seen in found if seen])
    fit_each(lambda fold: {"confidence": calibration.model(observed, observed.folds != fold)})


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
        fit_confidence(confidence_sets(options.big, WORK), parameters)
    if "report" in options.steps:
        jobs = split_by_fold(reported_sets(options.big), parameters, FOLDERS)
        report.show(for_each_question(report.judge, jobs, CACHE))


if __name__ == "__main__":
    main()
