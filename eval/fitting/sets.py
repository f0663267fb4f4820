"""What the models are fitted on, and how the questions are shared out for cross-validation."""

import functools
import random
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np
from chatter import chatty
from judging import SHARED, Question, archive_for, questions
from measuring import SYMBOL_SETS, QuestionSet, steady_settings
from numpy.typing import NDArray
from openzim_fast import Library
from openzim_fast.archives.writer import write_archive
from openzim_fast.parameters import Parameters
from openzim_fast.sample import sample_entries
from own_corpus import own_questions

from fitting.remembering import RememberingRunner

T = TypeVar("T")
FOLDS = 4
REAL = ("health", "python", "commands", "qa")
# The sample that the docs report on for each set of the large archive. It is never fitted on.
BIG_SAMPLE = 400
# The translations ask the same things, and are thinned so that they do not dominate.
_TRANSLATION_STEP = 6
_TINY_STEP = 2
_CHATTY = (("nq", 3), ("xquad", 3), ("python", 2))
_BIG = ("big_nq", "big_trec", "big_webq")
MAIN = (*REAL, "nq", "xquad", *_BIG)
_MISPLACED = {
    "health": ("python", "commands", "qa"),
    "python": ("schools", "health", "qa"),
    "commands": ("schools", "health", "qa"),
    "qa": ("health", "python", "commands"),
    "nq": ("markup", "health", "python", "qa"),
}
# These ask the questions of other sets again, and count half.
_DERIVED = ("all_", "chatty_", "misplaced_")
# A set whose name starts so is asked with the models, or with vectors too.
WITH_VECTORS = ("vectors_", "crossed_")
WITH_MODELS = ("models_", *WITH_VECTORS)
VECTOR_ARCHIVES = (*REAL, "xquad_ru")
# The models are ten times slower, and so are asked no more of each set than this.
_MOST_WITH_MODELS = {
    "xquad_": 60,
    "chatty_": 100,
    "all_": 80,
    "misplaced_": 40,
    "identifiers": 60,
    "options": 60,
    "": 420,
}
_BATCH = 400


def fold_of(question: Question) -> int:
    """By its answers where it has some, so that no question is fitted on in one wording and judged in another."""
    return (
        zlib.crc32(repr((question.answers, question.pages) if question.is_answerable else question.text).encode())
        % FOLDS
    )


def question_weights(set_names: Sequence[str]) -> NDArray[np.float64]:
    """A set counts as the root of its size, so that neither the large nor the small ones decide alone."""
    counts = Counter(set_names)
    weights = np.array(
        [counts[name] ** -0.5 / (2 if any(part in name for part in _DERIVED) else 1) for name in set_names]
    )
    return weights / weights.mean()


def big_questions(name: str) -> tuple[list[Question], list[Question]]:
    """The sample that `answers --sample 400` takes, and the rest."""
    shuffled = questions(name)
    random.Random(0).shuffle(shuffled)
    return shuffled[:BIG_SAMPLE], shuffled[BIG_SAMPLE:]


def _own_sets() -> list[QuestionSet]:
    sets = [QuestionSet(name, archive_for(name), questions(name)) for name in (*REAL, "nq", "xquad")]
    # With every archive loaded, the ranker also learns to choose among them.
    sets += [QuestionSet(f"all_{each.name}", SHARED / "archives", each.questions) for each in sets]
    sets += [
        QuestionSet(f"chatty_{name}", archive_for(name), chatty(questions(name)[::step])) for name, step in _CHATTY
    ]
    for name in ("xquad_de", "xquad_zh", "xquad_ar", "xquad_ru"):
        sets.append(QuestionSet(name, archive_for(name), questions(name)[::_TRANSLATION_STEP]))
    return sets + [
        QuestionSet(name, archive_for(folder), make(archive_for(folder))) for name, folder, make in SYMBOL_SETS
    ]


def training_sets(big: Path) -> list[QuestionSet]:
    return _own_sets() + [QuestionSet(name, big, big_questions(name)[1]) for name in _BIG]


def reported_sets(big: Path) -> list[QuestionSet]:
    return _own_sets() + [QuestionSet(name, big, big_questions(name)[0]) for name in _BIG]


def confidence_sets(big: Path, work: Path) -> list[QuestionSet]:
    """With questions that are put to an archive on another subject, as they are by users who hold few."""
    misplaced = [
        QuestionSet(f"misplaced_{name}", SHARED / "archives" / folder, questions(name)[start :: len(folders)])
        for name, folders in _MISPLACED.items()
        for start, folder in enumerate(folders)
    ]
    # In a tiny archive a passage has few rivals, however poor it is.
    tiny = write_archive(work / "tiny.zim", sample_entries())
    strays = [each for name in ("nq", "health") for each in questions(name)[::_TINY_STEP]]
    on_tiny = [QuestionSet("tiny", tiny, own_questions()), QuestionSet("misplaced_tiny", tiny, strays)]
    return training_sets(big) + misplaced + on_tiny


def with_models(sets: Sequence[QuestionSet], *, is_thinned: bool = True) -> list[QuestionSet]:
    found = []
    for name, archive, asked in sets:
        most = next(most for start, most in _MOST_WITH_MODELS.items() if name.startswith(start))
        chosen = random.Random(0).sample(asked, min(most, len(asked))) if is_thinned else asked
        found.append(QuestionSet(f"models_{name}", archive, chosen))
        if archive.name in VECTOR_ARCHIVES:
            found.append(QuestionSet(f"vectors_{name}", archive, chosen))
    return [*found, _crossed()]


def _crossed() -> QuestionSet:
    """German questions on the Russian translation of their pages, and some that it has no page for."""
    with tempfile.TemporaryDirectory() as cache, Library(archive_for("xquad_de"), steady_settings(cache)) as library:
        texts = {each.path: library.read(each.path).text for each in library.browse().items}
    asked = []
    for question in questions("xquad_de")[::_TRANSLATION_STEP]:
        if len(pages := [path for path, text in texts.items() if question.is_answered_by(text)]) == 1:
            asked.append(Question(question.text, pages=tuple(pages)))
    strays = [Question(each.text) for each in questions("nq")[:: 2 * _TRANSLATION_STEP]]
    return QuestionSet("crossed_xquad", archive_for("xquad_ru"), asked + strays)


class Job(NamedTuple):
    question_set: QuestionSet
    parameters: Parameters


def split_by_fold(sets: Sequence[QuestionSet], parameters: Parameters, folders: Sequence[Path]) -> list[Job]:
    """Each fold's questions, with the folder of the models that were fitted without them."""
    return [
        Job(
            whole._replace(questions=[each for each in whole.questions if fold_of(each) == fold]),
            msgspec.structs.replace(parameters, fitted_folder=str(folder)),
        )
        for whole in sets
        for fold, folder in enumerate(folders)
    ]


@functools.cache
def _runner(cache: str) -> RememberingRunner:
    return RememberingRunner(steady_settings(cache, ML__RERANKER__ENABLED="true"), Path(cache, "outputs.sqlite"))


def vectors_cache(cache: str) -> str:
    return f"{cache}/with_vectors"


def _run(work: Callable[[Library, Question], T], job: Job, cache: str) -> list[T]:
    name, archive, _ = job.question_set
    settings = steady_settings(vectors_cache(cache) if name.startswith(WITH_VECTORS) else cache)
    with Library(archive, settings, job.parameters) as library:
        if name.startswith(WITH_MODELS):
            library.services.reranker.runner = _runner(cache)
        return [work(library, question) for question in job.question_set.questions]


def for_each_question(
    work: Callable[[Library, Question], T], jobs: Sequence[Job], cache: str
) -> list[tuple[str, Question, T]]:
    """Does the work on all cores. Each result comes with its set's name and its question."""
    batches = [
        Job(whole._replace(questions=whole.questions[start : start + _BATCH]), parameters)
        for whole, parameters in jobs
        for start in range(0, len(whole.questions), _BATCH)
    ]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        pending = [(batch.question_set, pool.submit(_run, work, batch, cache)) for batch in batches]
        return [
            (each.name, question, result)
            for each, future in pending
            for question, result in zip(each.questions, future.result(), strict=True)
        ]
