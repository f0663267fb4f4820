"""A small corpus that any contributor has: the built-in sample, among decoy pages made of its own words.

The questions in own_questions.jsonl were written and labelled by a model. Most do not name their page,
so that they fail when a retriever does.
"""

import random
import re
from pathlib import Path

from judging import Question, read_questions
from openzim_fast.archives.writer import NewPage, write_archive
from openzim_fast.sample import sample_entries

DECOYS = 300
WORDS_IN_A_DECOY = 60


def own_questions() -> list[Question]:
    return read_questions(Path(__file__).with_name("own_questions.jsonl"))


def _decoys(words: list[str]) -> list[NewPage]:
    # Only `random()` is promised to give the same sequence in every version of Python.
    rng, pages = random.Random(0), []
    for number in range(DECOYS):
        chosen = [words[int(rng.random() * len(words))] for _ in range(WORDS_IN_A_DECOY)]
        sentences = (" ".join(chosen[start : start + 12]).capitalize() for start in range(0, len(chosen), 12))
        pages.append(NewPage(f"Decoy_{number}", f"Decoy {number}", f"<html><body><p>{'. '.join(sentences)}.</p>"))
    return pages


def write_own_archive(folder: Path, *, indexed: bool) -> Path:
    entries = sample_entries()
    text = " ".join(re.sub("<[^>]*>", " ", str(entry.content)) for entry in entries if isinstance(entry, NewPage))
    # A decoy must not hold an answer by chance.
    answers = {word for question in own_questions() for answer in question.answers for word in answer.lower().split()}
    words = [word for word in re.findall(r"[a-z]+", text.lower()) if word not in answers]
    return write_archive(folder / "own.zim", [*entries, *_decoys(words)], indexed=indexed)
