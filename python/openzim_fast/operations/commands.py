"""Runs a command that was given in words."""

import re
from collections.abc import Sequence
from functools import partial

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.errors import ZimError
from openzim_fast.notices import NoArticle
from openzim_fast.operations import batches, browse, links, read, search
from openzim_fast.operations.paging import Paging
from openzim_fast.operations.questions import answer, extent_of
from openzim_fast.query import planning
from openzim_fast.query.grammar import Request, is_question, is_task
from openzim_fast.query.lists import split_names
from openzim_fast.resolve.resolver import resolve
from openzim_fast.results import Advice, Article, Listing, Result, listing_of

HELP = (
    'Pass a question ("why is the sky blue"), a topic ("Iceland") or a command: "search for WORDS", '
    '"read article TITLE", "section NAME of TITLE", "outline of TITLE", "links from TITLE", "list archives". '
    "Nothing is remembered between calls, so name the subject each time."
)
_DEFAULT_LIMITS = {
    **dict.fromkeys(("list_files", "metadata", "list_namespaces", "walk_namespace"), 200),
    **dict.fromkeys(("links", "inbound_links"), 25),
    "browse": 50,
}
_DEFAULT_LIMIT = 10
# "outline of Oslo and Bergen" is run for each of up to this many names.
_MOST_SUBJECTS = 5
# Finding nothing makes a question of these, as of "suggestions for a sore throat".
_FAIL_WHEN_EMPTY = ("suggestions", "find_by_title", "links")
_SECTION_JOINT = re.compile(r" (?:of|in|from) (?:the (?:article|page) )?")
_MOST_SECTION_JOINTS = 5


def advice(error: ZimError) -> Advice:
    return Advice(message=error.advice, options=error.options)


def has_title(name: str, context: Context) -> bool:
    return context.is_title(name) or context.is_title(_core.bare_path(name))


def run(request: Request, paging: Paging, budget: int, context: Context, *, with_links: bool) -> Sequence[Result]:
    """A command that fails and may be a question is a question, as "structure of the inner ear" is."""
    try:
        narrowed = context.within(request.archive) if request.archive else context
        results = _operate(request, paging, narrowed, with_links=with_links)
    except ZimError as error:
        is_missing = error.code == "entry_not_found"
        if is_missing and (names := _several_titles(request.subject, context)):
            requests = (request._replace(subject=name) for name in names)
            return [result for each in requests for result in run(each, paging, budget, context, with_links=with_links)]
        if error.code not in request.asks_if:
            raise
        if is_missing and not is_question(request.text) and not is_task(request.text):
            context.tell(NoArticle(request.subject))
    else:
        is_empty = isinstance(results[0], Listing) and not results[0].total
        if not (is_empty and request.asks_if and request.intent in _FAIL_WHEN_EMPTY):
            return results
    return [answer(planning.question(request.text, context), extent_of(paging, context, budget), context)]


def _several_titles(subject: str, context: Context) -> list[str]:
    names = split_names(subject, partial(has_title, context=context))
    is_list = 1 < len(names) <= _MOST_SUBJECTS and all(has_title(name, context) for name in names)
    return names if is_list else []


def _operate(request: Request, paging: Paging, context: Context, *, with_links: bool) -> Sequence[Result]:
    subject, offset = request.subject, paging.offset
    limit = paging.limit or _DEFAULT_LIMITS.get(request.intent, _DEFAULT_LIMIT)
    match request.intent:
        case "list_files" if not context.snapshot.slots:
            return [Advice(message=context.snapshot.how_to_fill)]
        case "list_files":
            return [listing_of(context.snapshot.infos(), offset, limit)]
        case "metadata" | "list_namespaces":
            return [listing_of(list(map(browse.metadata, context.archives)), offset, limit)]
        case "main_page":
            return [browse.main_page(context, links=with_links)]
        case "browse" | "walk_namespace":
            return [browse.browse(request.namespace, limit, offset, context)]
        case "find_by_title":
            return [search.by_title(subject, limit, offset, context)]
        case "suggestions":
            return [search.by_start(subject, limit, offset, context)]
        case "get_article":
            found = resolve(subject, context)
            if found.match.mime_type.startswith(("image/", "audio/", "video/")):
                return [read.binary(found)]
            return [read.article(read.open_entry(found), links=with_links)]
        case "get_zim_entries":
            names = split_names(subject, partial(has_title, context=context))
            articles = batches.each(
                names, lambda name: read.article(read.open_name(name, context), links=with_links), context
            )
            return [advice(each) if isinstance(each, ZimError) else each for each in articles]
        case "get_section":
            return [_section(request, context, with_links=with_links)]
        case "toc" | "structure":
            return [read.outline(read.open_name(subject, context))]
        case "links":
            return [links.outbound(read.open_name(subject, context), request.link_kind, limit, offset)]
        case "inbound_links":
            return [links.inbound(read.open_name(subject, context), limit, offset, context)]
        case "related":
            return [links.related(read.open_name(subject, context), limit, offset)]
        case "binary":
            return [read.binary(resolve(subject, context))]
    return [Advice(message=HELP)]


def _section(request: Request, context: Context, *, with_links: bool) -> Article:
    """In "section Theory of mind of Dog", either "of" may be the one that divides."""
    section, subject = request.section, request.subject
    if request.joint and not has_title(subject, context):
        for joint in list(_SECTION_JOINT.finditer(subject))[:_MOST_SECTION_JOINTS]:
            if has_title(rest := subject[joint.end() :], context):
                section, subject = f"{section} {request.joint} {subject[: joint.start()]}", rest
                break
    return read.article(read.open_name(subject, context), section, links=with_links)
