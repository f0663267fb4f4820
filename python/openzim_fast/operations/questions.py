"""Answers a question with passages."""

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.errors import UnreadableEntry
from openzim_fast.operations.spelling import respelled
from openzim_fast.query.plans import Question
from openzim_fast.resolve import steps
from openzim_fast.resolve.resolver import decide
from openzim_fast.resolve.steps import Meaning
from openzim_fast.results import Answer
from openzim_fast.retrieve import questions
from openzim_fast.retrieve.retriever import Subject


def passage_count(limit: int | None, offset: int, context: Context) -> int:
    return min((limit or context.settings.synthesize.top_n) + offset, questions.MOST_PASSAGES)


def answer(question: Question, limit: int, context: Context) -> Answer:
    wording = respelled(question.wording, context)
    subject = _subject(wording, context)
    return questions.answer(wording.text, [subject] if subject else [], limit, context)


def _subject(wording: _core.Rewrite, context: Context) -> Subject | None:
    """The owner of the attribute that is asked for, or else the longest tail that is a title."""
    if wording.attribute:
        owner, attribute = wording.attribute
        if found := _titled(owner, context):
            return Subject(found.archive, found.target.path, attribute)
    for tail in _core.tails(wording.subject):
        # One word is too weak a sign, and the retrievers find it anyway if it matters.
        if " " in tail and (found := _titled(tail, context)):
            return Subject(found.archive, found.target.path)
    return None


def _titled(name: str, context: Context) -> Meaning | None:
    try:
        for spelling in dict.fromkeys((name, name.removeprefix("the "))):
            if best := decide(spelling, [steps.titled], context).best:
                return best
    except UnreadableEntry:
        pass
    return None
