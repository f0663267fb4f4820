"""Asks a set of questions, and records for each how far its answer got."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from judging import SHARED, SHARED_SETS, Question, archive_for, questions
from openzim_fast import Library, Settings
from openzim_fast.parameters import Parameters
from openzim_fast.results import Answer, Reply
from openzim_fast.retrieve import questions as asking
from openzim_fast.retrieve import searches
from own_corpus import own_questions, write_own_archive
from symbol_questions import identifier_questions, option_questions

SYMBOL_SETS = (("identifiers", "python", identifier_questions), ("options", "commands", option_questions))
POOL = 40
REPLY_CHARS = 2000


class Result(NamedTuple):
    """The first three apply to a question that has an answer, and the last to one that has none."""

    page: bool | None = None
    """A page that was read holds the answer."""
    pool: bool | None = None
    """One of the best `POOL` passages does."""
    hit: bool | None = None
    """The first `REPLY_CHARS` characters of the reply do."""
    doubt: bool | None = None
    """The reply is marked weak, or has no passage."""


class QuestionSet(NamedTuple):
    name: str
    archive: Path
    questions: list[Question]


def question_sets() -> Iterator[QuestionSet]:
    """Our own corpus with each kind of index, then the shared sets if they are at hand."""
    for name, indexed in (("own", True), ("own_unindexed", False)):
        with tempfile.TemporaryDirectory() as folder:
            yield QuestionSet(name, write_own_archive(Path(folder), indexed=indexed), own_questions())
    for name in SHARED_SETS if (SHARED / "questions").exists() else ():
        yield QuestionSet(name, archive_for(name), questions(name))
    for name, folder, make in SYMBOL_SETS if (SHARED / "questions").exists() else ():
        yield QuestionSet(name, archive_for(folder), make(archive_for(folder)))


def steady_settings(cache: str, **more: str) -> Settings:
    """The defaults, without a model and without the deadlines that would let a slow machine change a result."""
    named = {
        "CACHE__DIR": cache,
        "ML__RERANKER__ENABLED": "false",
        "INDEX__WAIT_SECONDS": "3600",
        "DEADLINE_SECONDS": "3600",
    }
    return Settings.from_env({f"OPENZIM_MCP_{name}": value for name, value in (named | more).items()})


def parameters_with(changes: Iterable[str]) -> Parameters:
    """Each change is a name and a JSON value, such as "pages=30" or "retriever_weights.postings=0"."""
    values = msgspec.to_builtins(Parameters())
    for change in changes:
        name, _, value = change.partition("=")
        group, _, key = name.rpartition(".")
        (values.setdefault(group, {}) if group else values)[key] = json.loads(value)
    known = {each.name for each in (*asking.RETRIEVERS, *searches.RETRIEVERS, *searches.RETRIEVERS_OF_SOME_WORDS)}
    if unknown := values["retriever_weights"].keys() - known:
        raise ValueError(f"{min(unknown)} is not one of the retrievers {', '.join(sorted(known))}")
    return msgspec.convert(values, Parameters)


def _answers(reply: Reply) -> list[Answer]:
    return [result for result in reply.results if isinstance(result, Answer)]


def warns(reply: Reply) -> bool:
    answers = _answers(reply)
    return len(answers) == len(reply.results) and all(each.weak for each in answers)


def measure(library: Library, question: Question) -> Result:
    reply = library.ask(question.text)
    if not question.is_answerable:
        return Result(doubt=warns(reply))
    if question.is_answered_by(reply.text[:REPLY_CHARS]):
        return Result(page=True, pool=True, hit=True)
    answers = _answers(library.ask(question.text, limit=POOL))
    passages = (f"{each.cite_id}\n{each.text}" for answer in answers for each in answer.passages)
    if any(map(question.is_answered_by, (reply.text, *passages))):
        return Result(page=True, pool=True, hit=False)
    pages = (f"{each.cite_id}\n{library.read(each.cite_id).text}" for answer in answers for each in answer.considered)
    return Result(page=any(map(question.is_answered_by, pages)), pool=False, hit=False)


def percent(results: Sequence[Result], measure_name: str) -> float | None:
    flags = [flag for result in results if (flag := getattr(result, measure_name)) is not None]
    return 100 * sum(flags) / len(flags) if flags else None
