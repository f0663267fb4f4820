"""Makes plans. The rewrite rules run here, once, in the Rust core."""

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest, reading
from openzim_fast.notices import Corrected
from openzim_fast.query.grammar import SEARCHES, Request, framed
from openzim_fast.query.plans import Command, Lookup, Plan, Question, Scope, Search

_MISSPELLING = "query_rewrite.misspelling"
_ARTICLE = "query_rewrite.stopword_phrase"
_ATTRIBUTE = "query_rewrite.x_of_y"
COUNTERS = (_MISSPELLING, _ARTICLE, _ATTRIBUTE)
# How many operators are looked for as text, and in how many of the best pages that have their words. By judgement.
_MOST_DOUBTFUL = 8
_PROBED_PAGES = 48
_PROBED_AT_ONCE = 16


def plan(request: Request, context: Context) -> Plan:
    if not request.is_complete:
        raise InvalidRequest(f'"{request.text}" lacks its subject. Add a title or some words after it.')
    if request.reads_as_words and not context.is_title(request.subject):
        return question(request.text, context)
    if request.intent == "tell_me_about":
        return lookup(request.subject, request.text, context)
    if request.intent == "summary":
        return lookup(request.subject, request.subject, context)
    if request.intent in SEARCHES:
        return search(request.subject, Scope(request.namespace or None, request.content_type or None), context)
    return Command(request)


def lookup(name: str, text: str, context: Context) -> Lookup:
    return Lookup(name, _question(text, name, context))


def question(text: str, context: Context) -> Question:
    return _question(text, (framed(text) or text).rstrip("?") or text, context)


def _question(text: str, subject: str, context: Context) -> Question:
    wording = _rewritten(text, subject, context)
    if wording.dropped_article:
        context.services.counters[_ARTICLE] += 1
    if wording.attribute:
        context.services.counters[_ATTRIBUTE] += 1
    return Question(wording)


def search(text: str, scope: Scope, context: Context) -> Search:
    filter_ = _filter(text, context)
    wording = _core.Rewrite.unchanged(text, text) if filter_.has_operators else _rewritten(text, text, context)
    return Search(wording, filter_, scope)


def _rewritten(text: str, subject: str, context: Context) -> _core.Rewrite:
    if not context.settings.query_rewrite.enabled:
        return _core.Rewrite.unchanged(text, subject)
    # The bundled list is English, and its slips may be good words in other languages.
    has_english = any(archive.language.code == "en" for archive in context.archives)
    misspellings = (
        context.services.misspellings if has_english or context.settings.query_rewrite.misspellings_path else None
    )
    wording = _core.Rewrite(text, subject, misspellings, list(map(context.names, context.archives)))
    if wording.corrections:
        context.services.counters[_MISSPELLING] += 1
    for wrong, right in wording.corrections:
        context.tell(Corrected(wrong, right))
    return wording


def _filter(text: str, context: Context) -> _core.Filter:
    """What looks like an operator is text where an archive has it as typed, as the "-rf" of "rm -rf"."""
    filter_ = _core.Filter(text)
    # An alternative's words may be missing from such a page, so only the required ones narrow the look.
    required = [text for [(kind, text), *others] in filter_.clauses if kind == "text" and not others]
    literal = [
        operator
        for operator in filter_.doubtful[:_MOST_DOUBTFUL]
        if any(_has_as_typed(archive, operator, required, context) for archive in context.archives)
    ]
    return _core.Filter(text, literal) if literal else filter_


def _has_as_typed(archive: Archive, operator: str, beside: list[str], context: Context) -> bool:
    if not (words := archive.language.content_words(" ".join([*beside, operator.lower()]))):
        return False
    with reading(archive.name):
        paths = context.word_index(archive).holders(words, _PROBED_PAGES).paths
    ids = [entry.id for entry in archive.entries_at(paths) if entry]
    for start in range(0, len(ids), _PROBED_AT_ONCE):
        pages = context.pages(archive, ids[start : start + _PROBED_AT_ONCE], analyse=False)
        if any(page and page.has_as_typed(operator) for page in pages):
            return True
    return False
