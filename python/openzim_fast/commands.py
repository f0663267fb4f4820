"""Which of the library's operations does a request call?"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from openzim_fast.errors import InvalidRequest, NotFound, UnreadableEntry, ZimError
from openzim_fast.interpret.grammar import Request, is_question
from openzim_fast.interpret.lists import split_names
from openzim_fast.results import Notice, Result, page_of
from openzim_fast.retrieve.questions import MOST_PASSAGES

if TYPE_CHECKING:
    from openzim_fast.library import Library

HELP = (
    'Pass a question ("why is the sky blue"), a topic ("Iceland") or a command: "search for WORDS", '
    '"read article TITLE", "section NAME of TITLE", "outline of TITLE", "links from TITLE", "list archives". '
    "Nothing is remembered between calls, so name the subject each time."
)


class Paging(NamedTuple):
    limit: int | None
    offset: int
    links: bool


def run(
    library: "Library", request: Request, archive: str | None, paging: Paging, notes: list[str]
) -> Sequence[Result]:
    if not request.is_complete:
        raise InvalidRequest(f'"{request.text}" lacks its subject. Add a title or some words after it.')
    if request.reads_as_words and not library.has_title(request.subject, archive):
        return [_as_question(library, request, archive, paging)]
    try:
        return _run(library, request, request.archive or archive, paging, notes)
    except UnreadableEntry as error:
        return [_notice(error)]
    except ZimError as error:
        names = _names(library, request.subject, archive) if error.code == "entry_not_found" else []
        if 1 < len(names) <= 5 and all(library.has_title(name, archive) for name in names):
            return [
                each for name in names for each in run(library, request._replace(subject=name), archive, paging, notes)
            ]
        # A command that fails and may be a question is a question, as "structure of the inner ear" is.
        if error.code in request.asks_if:
            if error.code == "entry_not_found" and not is_question(request.text):
                notes.append(f'No article is named "{request.subject[:200]}".')
            return [_as_question(library, request, archive, paging)]
        if isinstance(error, NotFound):
            return [_notice(error)]
        raise


def _as_question(library: "Library", request: Request, archive: str | None, paging: Paging) -> Result:
    return library.passages(request.text, archive, limit=_passage_count(library, paging))


def _passage_count(library: "Library", paging: Paging) -> int:
    return min((paging.limit or library.settings.synthesize.top_n) + paging.offset, MOST_PASSAGES)


def _notice(error: ZimError) -> Notice:
    return Notice(message=error.advice, options=error.options)


def _run(
    library: "Library", request: Request, archive: str | None, paging: Paging, notes: list[str]
) -> Sequence[Result]:
    subject, (limit, offset, links) = request.subject, paging
    match request.intent:
        case "help":
            return [Notice(message=HELP)]
        case "list_files":
            return [page_of(library.archives(), offset, limit or 200)]
        case "metadata" | "list_namespaces":
            names = [archive] if archive else [info.name for info in library.archives() if not info.problem]
            return [page_of([library.metadata(name) for name in names], offset, limit or 200)]
        case "main_page":
            return [library.main_page(archive, links=links)]
        case "browse" | "walk_namespace":
            limit = limit or (50 if request.intent == "browse" else 200)
            return [library.browse(archive, request.namespace, limit=limit, offset=offset, previews=False)]
        case "search" | "filtered_search" | "search_all":
            archive = None if request.intent == "search_all" else archive
            namespace, content_type = request.namespace or None, request.content_type or None
            return [
                library.search(
                    subject, archive, limit=limit, offset=offset, namespace=namespace, content_type=content_type
                )
            ]
        case "find_by_title" | "suggestions":
            find = library.titles if request.intent == "find_by_title" else library.suggest
            found = find(subject, archive, limit=limit or 10, offset=offset)
            # "suggestions for a sore throat"
            if not found.total and "entry_not_found" in request.asks_if:
                return [_as_question(library, request, archive, paging)]
            return [found]
        case "tell_me_about" | "summary":
            text = request.text if request.intent == "tell_me_about" else subject
            return library.about(subject, archive, question=text, limit=_passage_count(library, paging), notes=notes)
        case "get_article":
            match = library.resolve(subject, archive)
            if match.mime_type.startswith(("image/", "audio/", "video/")):
                return [library.binary(match)]
            return [library.read_match(match, links=links)]
        case "get_zim_entries":
            return [
                _notice(each) if isinstance(each, ZimError) else each
                for each in library.read_all(_names(library, subject, archive), archive, links=links)
            ]
        case "get_section":
            return [_section(library, request, archive, links)]
        case "toc" | "structure":
            return [library.outline(subject, archive)]
        case "links":
            kind = request.section.lower() or "internal"
            listed = library.links(subject, archive, kind=kind, limit=limit or 25, offset=offset)
            return [listed if listed.total or not request.asks_if else _as_question(library, request, archive, paging)]
        case "inbound_links":
            return [library.inbound_links(subject, archive, limit=limit or 25, offset=offset)]
        case "related":
            return [library.related(subject, archive, limit=limit or 10, offset=offset)]
        case "binary":
            return [library.binary(subject, archive)]


def _names(library: "Library", text: str, archive: str | None) -> list[str]:
    return split_names(text, lambda name: library.has_title(name, archive))


def _section(library: "Library", request: Request, archive: str | None, links: bool) -> Result:
    """In "section Theory of mind of Dog", either "of" may be the one that divides."""
    section, subject = request.section, request.subject
    before, _, _ = request.text.rpartition(subject)
    if not library.has_title(subject, archive):
        for joint in list(re.finditer(r" (?:of|in|from) (?:the (?:article|page) )?", subject))[:5]:
            if library.has_title(rest := subject[joint.end() :], archive):
                start = before.rindex(f"{section} ") if f"{section} " in before else len(before)
                return library.read(rest, archive, section=before[start:] + subject[: joint.start()], links=links)
    return library.read(subject, archive, section=section, links=links)
