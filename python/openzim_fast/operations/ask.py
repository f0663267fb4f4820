"""Takes a question, a topic or a command in plain words, and gives a reply within a budget."""

from collections.abc import Sequence
from typing import NamedTuple

from openzim_fast.context import Context
from openzim_fast.errors import InvalidRequest, NotFound, UnreadableEntry, ZimError
from openzim_fast.operations import commands, read, search, topics
from openzim_fast.operations.paging import Paging, check_offset, check_paging
from openzim_fast.operations.questions import DEFAULT_BUDGET, answer, extent_of
from openzim_fast.query import planning
from openzim_fast.query.grammar import Request
from openzim_fast.query.plans import Command, Lookup, Plan, Question, Search
from openzim_fast.query.sentence import checked, interpret, split_archive
from openzim_fast.render import cursors, markdown
from openzim_fast.results import Reply, Result, Row, Topic

SMALLEST_BUDGET = 500
# What a reply needs beside an article's text: its title, its citation, the fence and the hints.
_ROOM_AROUND_CONTENT = 600


class Options(NamedTuple):
    limit: int | None = None
    offset: int = 0
    content_offset: int = 0
    cursor: str | None = None
    max_content_length: int | None = None
    budget: int | None = None
    links: bool = False
    fenced: bool = True


def ask(query: str, archive: str | None, options: Options, context: Context) -> Reply:
    text, named = split_archive(checked(query), context.snapshot.has)
    try:
        context = context.within(named or context.forgiving(archive))
    except ZimError:
        # "list archives" is the way out of a wrong name or an empty folder.
        if interpret(text, context.is_title).requests[0].intent not in ("list_files", "help"):
            raise
    with context.trace.timing("plan"):
        requests, typed = interpret(text, context.is_title)
    limit, offset = typed.get("limit", options.limit), typed.get("offset", options.offset)
    content_offset = typed.get("content_offset", options.content_offset)
    binding = cursors.Binding("zim_query", context.archives, [request.text.lower() for request in requests])
    paging = Paging(limit, binding.position(options.cursor, offset))
    check_paging(*paging)
    check_offset(content_offset)
    budget = _budget(options)

    share = budget // len(requests)
    results = [result for request in requests for result in _serve(request, paging, share, options.links, context)]
    if content_offset:
        results = [_whole(each, options.links, context) if isinstance(each, Topic) else each for each in results]
    reply = Reply(query=query, intents=[request.intent for request in requests], results=results, notes=context.notes())
    view = markdown.View(budget, *paging, content_offset, options.max_content_length, binding)
    with context.trace.timing("render"):
        reply.text = markdown.render(reply, view, fenced=options.fenced)
    reply.trace = context.trace.stages
    return reply


def _budget(options: Options) -> int:
    length = options.max_content_length
    budget = options.budget or max(DEFAULT_BUDGET, (length or 0) + _ROOM_AROUND_CONTENT)
    if budget < SMALLEST_BUDGET or (length is not None and length < 1):
        raise InvalidRequest(
            f"The budget must be {SMALLEST_BUDGET} characters or more, and max_content_length 1 or more."
        )
    return budget


def _serve(request: Request, paging: Paging, budget: int, links: bool, context: Context) -> Sequence[Result]:
    if request.intent == "search_all":
        context = context.within(None)
    with context.trace.timing("plan"):
        plan = planning.plan(request, context)
    context.trace.describe("plan", lambda: [_plan_row(plan)])
    try:
        match plan:
            case Lookup():
                return topics.look_up(plan, extent_of(paging, context, budget), context)
            case Question():
                return [answer(plan, extent_of(paging, context, budget), context)]
            case Search():
                return [search.by_words(plan, *paging, context)]
            case Command():
                with context.trace.timing("command"):
                    return commands.run(plan.request, paging, budget, context, with_links=links)
    except (NotFound, UnreadableEntry) as error:
        # A model does better with advice than with an error.
        return [commands.advice(error)]


def _whole(topic: Topic, links: bool, context: Context) -> Result:
    """A topic goes on as its article."""
    opened = read.open_name(topic.match.cite_id, context)
    return read.article(opened._replace(match=topic.match), links=links)


def _plan_row(plan: Plan) -> Row:
    kind = type(plan).__name__
    if isinstance(plan, Command):
        return {"kind": kind, "intent": plan.request.intent, "subject": plan.request.subject}
    wording = plan.question.wording if isinstance(plan, Lookup) else plan.wording
    row: Row = {"kind": kind, "text": wording.text, "subject": wording.subject}
    if wording.attribute and not isinstance(plan, Search):
        row["owner"], row["attribute"] = wording.attribute
    return row
