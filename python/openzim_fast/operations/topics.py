"""Is this a topic or a question? Tries the whole phrase as a title, and else ranks passages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.notices import NearestArticle, NoArticle, Notice, OtherMarks, PartOfTitles
from openzim_fast.operations import read
from openzim_fast.operations.questions import answer
from openzim_fast.query.lists import split_names
from openzim_fast.query.plans import Lookup
from openzim_fast.query.sentence import without_article
from openzim_fast.resolve import references, steps
from openzim_fast.resolve.resolver import Verdict, decide, preference, readings, resolved
from openzim_fast.resolve.steps import Meaning, Step
from openzim_fast.results import Answer, Choices, Hit, Place, Topic
from openzim_fast.retrieve import answers
from openzim_fast.retrieve.answers import Extent
from openzim_fast.retrieve.retriever import Subject

# In words, and by judgement.
_LONGEST_TOPIC = 20
_LONGEST_SHORT_NAME = 3
_MOST_TOPICS = 10
_MOST_TITLED_WITH = 3
_ASKS = re.compile(r"(?:wh(?:o|at|en|ere|y|ich)|how) ", re.IGNORECASE)
_BETWEEN = re.compile(r"^(?:the )?differences? between ", re.IGNORECASE)
_EXACT: tuple[Step, ...] = (steps.titled,)
_LOOSE: tuple[Step, ...] = (steps.loosely_titled, steps.nearly_titled)


class _Attempt(NamedTuple):
    """What came of taking a name for a topic."""

    result: Topic | Choices | None = None
    notice: Notice | None = None
    """Told only if this attempt decides the reply."""


def look_up(lookup: Lookup, extent: Extent, context: Context) -> Sequence[Topic | Choices | Answer]:
    with context.trace.timing("topic"):
        attempts = _topics(lookup, context)
    for notice in (attempt.notice for attempt in attempts if attempt.notice):
        context.tell(notice)
    if topics := [attempt.result for attempt in attempts if attempt.result]:
        return topics

    wording = lookup.question.wording
    is_short_name = _word_count(wording.subject) <= _LONGEST_SHORT_NAME and not _ASKS.match(wording.subject)
    if is_short_name and not wording.attribute and (pages := _titled_with(wording.subject, context)):
        context.tell(PartOfTitles(wording.subject))
        return [answers.answer(wording.text, pages, extent, context)]
    found = answer(lookup.question, extent, context)
    # Words are matched without their accents, so these passages are about the other words.
    if any(isinstance(attempt.notice, OtherMarks) for attempt in attempts):
        found.weak = True
    return [found]


def _word_count(name: str) -> int:
    return name.count(" ") + 1


def _topics(lookup: Lookup, context: Context) -> list[_Attempt]:
    """One attempt for each topic that was found, or else those that failed."""
    if references.locate(lookup.name, context).is_pointer and not context.is_title(lookup.name):
        # A citation or a link means one entry. Its words are no question.
        opened = read.open_name(lookup.name, context)
        is_sure = opened.match.confidence >= steps.CERTAIN
        return [_Attempt(read.summary(opened, context), None if is_sure else NearestArticle(lookup.name))]

    name = lookup.question.wording.subject
    may_be_a_name = _word_count(name) <= _LONGEST_TOPIC and not _ASKS.match(name)
    tries = [(spelling, _EXACT) for spelling in dict.fromkeys((lookup.name, name))]
    if may_be_a_name:
        tries.append((name, _LOOSE))
    failed = []
    for spelling, tried in tries:
        attempt = _topic(spelling, tried, context)
        if attempt.result:
            return [attempt]
        failed.append(attempt)
    several = _several(name, context) if may_be_a_name else []
    return several if any(attempt.result for attempt in several) else failed + several


def _topic(name: str, tried: Sequence[Step], context: Context) -> _Attempt:
    verdict, section_id = _verdict(name, tried, context)
    if verdict.is_tie:
        return _Attempt(Choices(name=name, options=[Hit(**each.archive.place(each.target)) for each in verdict.others]))
    if (best := verdict.best) is None or not best.target.is_document:
        has_other_marks = any(each.method == steps.OTHER_MARKS for each in verdict.others)
        return _Attempt(notice=OtherMarks(name) if has_other_marks else None)
    opened = read.open_entry(resolved(best, name, section_id))
    if not best.archive.site.may_explain(opened.page):
        return _Attempt()
    summary = read.summary(opened, context)
    if isinstance(summary, Choices):
        return _Attempt(summary)
    if not summary.lead and not summary.facts:
        return _Attempt()
    summary.alternatives = _alternatives(name, best, verdict, context)
    return _Attempt(summary, NearestArticle(name) if best.confidence < steps.CERTAIN else None)


def _verdict(name: str, tried: Sequence[Step], context: Context) -> tuple[Verdict, str]:
    """With the id of the section that the name goes on to."""
    for page, section_id in readings(name):
        verdict = decide(page, tried, context)
        if verdict.best or verdict.is_tie:
            return verdict, section_id
    return verdict, ""


def _alternatives(name: str, best: Meaning, verdict: Verdict, context: Context) -> list[Place]:
    """The same title in other archives, and the same name with a qualifier."""
    others = [Place(**each.archive.place(each.target)) for each in verdict.others if each.confidence >= steps.CERTAIN]
    with reading(best.archive.name):
        qualified = [found.target for found in context.names(best.archive).loosely_titled(name)]
    return others + [
        Place(**best.archive.place(each)) for each in qualified if each.is_document and each.id != best.target.id
    ]


def _several(subject: str, context: Context) -> list[_Attempt]:
    """One topic for each name in "Oslo and Bergen". If some are missing, passages are to cover the whole."""
    listed = _BETWEEN.sub("", subject)
    names = split_names(listed, context.is_title)
    # One comma alone is a qualifier, as in "Paris, Texas".
    if not 2 <= len(names) <= _MOST_TOPICS or listed == ", ".join(names[:2]):
        return []
    attempts = []
    for name in names:
        attempt = _topic(name, _EXACT, context)
        attempts.append(attempt if attempt.result else _topic(without_article(name), (*_EXACT, *_LOOSE), context))
    missing = [name for name, attempt in zip(names, attempts, strict=True) if attempt.result is None]
    if not missing:
        return attempts
    are_proper_names = all(name[0].isupper() and _word_count(name) <= _LONGEST_SHORT_NAME for name in names)
    if are_proper_names and len(missing) < len(names):
        return [_Attempt(notice=NoArticle(name)) for name in missing]
    return []


def _titled_with(name: str, context: Context) -> list[Subject]:
    """Pages whose titles hold a short name, as "Albert Einstein" does. What each one is gets asked of it."""
    # The titles of a Q&A site are questions.
    archives = [archive for archive in context.archives if not archive.site.is_forum]
    found = []
    for spelling in dict.fromkeys((name, steps.with_roman_numeral(name))):
        for archive in sorted(archives, key=preference, reverse=True):
            with reading(archive.name):
                hits = steps.searched(spelling, archive, context)
            found += [Subject(archive, hit.target.path, "") for hit in hits if _holds(hit.target.title, spelling)]
            if len(found) >= _MOST_TITLED_WITH:
                return found[:_MOST_TITLED_WITH]
    return found


def _holds(title: str, name: str) -> bool:
    return f" {_core.fold(name)} " in f" {_core.fold(title)} " and _core.compare_marks(name, title) == "agree"
