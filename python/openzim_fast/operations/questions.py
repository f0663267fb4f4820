"""Answers a question with passages."""

from contextlib import suppress

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.errors import UnreadableEntry
from openzim_fast.operations.paging import Paging
from openzim_fast.operations.sampling import name_archives_without_text
from openzim_fast.operations.spelling import respelled
from openzim_fast.query.plans import Question
from openzim_fast.resolve import steps
from openzim_fast.resolve.resolver import decide
from openzim_fast.resolve.steps import Meaning
from openzim_fast.results import Answer
from openzim_fast.retrieve import answers
from openzim_fast.retrieve.answers import MOST_PASSAGES, Extent
from openzim_fast.retrieve.retriever import Subject
from openzim_fast.retrieve.terms import language_of

DEFAULT_BUDGET = 6000
_MOST_NAMESAKES = 3


def extent_of(paging: Paging, context: Context, budget: int = DEFAULT_BUDGET) -> Extent:
    """The best passage may take half of the budget."""
    limit = min((paging.limit or context.settings.synthesize.top_n) + paging.offset, MOST_PASSAGES)
    return Extent(limit, is_limit_asked=paging.limit is not None, room=budget // 2)


def answer(question: Question, extent: Extent, context: Context) -> Answer:
    text = question.wording.text
    if _core.Question(text, language_of(text, context.archives)).lacks_subject:
        return Answer(query=text, passages=[], weak=True, lacks_subject=True, archives_searched=[])
    found = answers.answer(*prepared(question, context), extent, context)
    if not found.passages:
        name_archives_without_text(context)
    return found


def prepared(question: Question, context: Context) -> tuple[str, list[Subject]]:
    """Its text with the spelling mended, and the pages that it is known to be about."""
    wording = respelled(question.wording, context)
    return wording.text, _subjects(wording, context)


def _subjects(wording: _core.Rewrite, context: Context) -> list[Subject]:
    """The owner of the attribute that is asked for, or else the longest tail that is a title."""
    if wording.attribute:
        owner, attribute = wording.attribute
        if found := _titled(owner, context):
            return [Subject(each.archive, each.target.path, attribute) for each in found]
    for tail in _core.tails(wording.subject):
        # One word is too weak a sign, and the retrievers find it anyway if it matters.
        if " " in tail and len(found := _titled(tail, context)) == 1:
            return [Subject(found[0].archive, found[0].target.path)]
    return []


def _titled(name: str, context: Context) -> list[Meaning]:
    """Several, where an archive that gathers many sources has the very same title on several pages."""
    with suppress(UnreadableEntry):
        for spelling in dict.fromkeys((name, name.removeprefix("the "))):
            verdict = decide(spelling, [steps.titled], context)
            if verdict.best:
                return [verdict.best]
            if verdict.is_tie and len({each.target.title for each in verdict.others}) == 1:
                return verdict.others[:_MOST_NAMESAKES]
    return []
