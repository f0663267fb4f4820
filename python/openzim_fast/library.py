"""The public Python API. MCP and the command line are thin faces on it."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from openzim_fast import _core, commands, health
from openzim_fast.archives.archive import Archive, Shared
from openzim_fast.archives.catalog import Catalog
from openzim_fast.archives.presets import Presets
from openzim_fast.errors import ArchiveError, InvalidRequest, ZimError
from openzim_fast.explore import articles, browse
from openzim_fast.explore import links as linking
from openzim_fast.indexes import folder as index_folder
from openzim_fast.inquiry import Inquiry
from openzim_fast.interpret.grammar import framed
from openzim_fast.interpret.sentence import Interpretation, checked, interpret, split_archive
from openzim_fast.render import cursors, markdown
from openzim_fast.rerank import Reranker
from openzim_fast.resolve import titles
from openzim_fast.resolve.resolver import Resolved, Resolver
from openzim_fast.results import (
    Answer,
    ArchiveInfo,
    Article,
    Binary,
    Choices,
    Hit,
    Link,
    Listing,
    Match,
    Metadata,
    Neighbour,
    Outline,
    Reply,
    Result,
    Topic,
    page_of,
)
from openzim_fast.retrieve.operators import read_filter
from openzim_fast.retrieve.questions import MOST_PASSAGES
from openzim_fast.retrieve.search import Scope, Searcher
from openzim_fast.settings import Settings

T = TypeVar("T")
PathLike = str | os.PathLike[str]
DEFAULT_BUDGET = 6000
MOST_ITEMS = 1000
MOST_NAMES = 50

log = logging.getLogger(__name__)


def _check_paging(limit: int | None, offset: int = 0, most: int = MOST_ITEMS) -> None:
    if limit is not None and not 1 <= limit <= most:
        raise InvalidRequest(f"limit is {limit}, but must be from 1 to {most}.", "invalid_limit")
    if not 0 <= offset < 2**32:
        raise InvalidRequest(f"An offset of {offset} is out of range. Use 0, or the one that the last reply gave.")


def _interpret(query: str, archives: list[Archive]) -> Interpretation:
    cores = [archive.names() for archive in archives]
    return interpret(query, lambda name: any(core.is_title(name) for core in cores))


class Library:
    """A set of ZIM archives, given as files or folders. Safe to share between threads.

    Each `archive` argument is a stem, a file name or a full path. `None` means all of them.
    Each `name` is a title, a path or a citation, spelled in any reasonable way.
    """

    def __init__(self, paths: PathLike | Iterable[PathLike], settings: Settings | None = None) -> None:
        self.settings = settings = settings or Settings.from_env()
        self.counters: Counter[str] = Counter()
        self.page_cache = _core.PageCache(settings.cache.max_bytes if settings.cache.enabled else 0)
        self._presets = Presets(settings.presets_override_path)
        shared = Shared(settings, self._presets, self.page_cache, self._after_build)
        self._has_pruned = False
        self.catalog = Catalog([paths] if isinstance(paths, str | os.PathLike) else paths, shared)
        self.resolver = Resolver(settings.smart_retrieval, self.catalog)
        self.reranker = Reranker(settings, self.counters)
        self._inquiry = Inquiry(settings.query_rewrite, self.resolver, self.reranker, self.counters)
        self._searcher = Searcher(self.reranker)
        for warning in self.unused_presets():
            log.warning("%s", warning)

    def unused_presets(self) -> list[str]:
        archives = self.catalog.readable if self._presets.names_archives else []
        return self._presets.unused((archive.file.stem, archive.metadata_if_readable) for archive in archives)

    def prune(self) -> None:
        """Removes the indexes that nothing uses any more."""
        self._has_pruned = True
        with suppress(ArchiveError):
            index_folder.prune(self.settings, self.catalog.readable)

    def _after_build(self, replaces_another: bool) -> None:
        if replaces_another or not self._has_pruned:
            self.prune()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops background builds."""
        self.catalog.close()

    def ask(
        self,
        query: str,
        archive: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
        content_offset: int = 0,
        cursor: str | None = None,
        max_content_length: int | None = None,
        budget: int | None = None,
        links: bool = False,
    ) -> Reply:
        """Takes a question, a topic or a command in plain words. The reply's text fits `budget` characters."""
        notes: list[str] = []
        text, named = split_archive(checked(query), self.catalog.has)
        archive = named or self.catalog.forgiving(archive, notes)
        try:
            archives, (requests, typed) = self.catalog.across(
                archive, notes, lambda each: (each, _interpret(text, each))
            )
        except ZimError:
            # "list archives" is the way out of a wrong name or an empty folder.
            archives, (requests, typed) = [], _interpret(text, [])
            if requests[0].intent not in ("list_files", "help"):
                raise
        limit, offset = typed.get("limit", limit), typed.get("offset", offset)
        content_offset = typed.get("content_offset", content_offset)
        paging = cursors.Binding("zim_query", archives, [request.text.lower() for request in requests])
        offset = paging.position(cursor, offset)
        _check_paging(limit, offset)
        _check_paging(None, content_offset)
        budget = budget or max(DEFAULT_BUDGET, (max_content_length or 0) + 600)
        if budget < 500 or (max_content_length is not None and max_content_length < 1):
            raise InvalidRequest("The budget must be 500 characters or more, and max_content_length 1 or more.")
        reply = Reply(query=query, intents=[request.intent for request in requests], results=[], notes=notes)
        for request in requests:
            reply.results += commands.run(self, request, archive, commands.Paging(limit, offset, links), reply.notes)
        if content_offset:
            reply.results = [
                self.read_match(r.match, links=links) if isinstance(r, Topic) else r for r in reply.results
            ]
        view = markdown.View(budget, limit, offset, content_offset, max_content_length, paging)
        reply.text = markdown.render(reply, view)
        return reply

    def about(
        self,
        subject: str,
        archive: str | None = None,
        *,
        question: str | None = None,
        limit: int | None = None,
        notes: list[str] | None = None,
    ) -> Sequence[Result]:
        """The `Topic` or `Choices` for each thing that `subject` names, or else an `Answer` to `question`."""
        subject, limit = checked(subject), min(limit or self.settings.synthesize.top_n, MOST_PASSAGES)
        text, told = checked(question or subject), [] if notes is None else notes
        return self.catalog.across(archive, told, lambda each: self._inquiry.about(text, subject, each, limit, told))

    def passages(self, question: str, archive: str | None = None, *, limit: int | None = None) -> Answer:
        """The passages that best answer a question, even if it is also a title or a command."""
        _check_paging(limit, most=MOST_PASSAGES)
        question, notes, count = checked(question), list[str](), limit or self.settings.synthesize.top_n
        subject = (framed(question) or question).rstrip("?") or question

        def work(archives: list[Archive]) -> Answer:
            return self._inquiry.answer(
                self._inquiry.rewrite(question, subject, archives, notes), archives, count, notes
            )

        answer = self.catalog.across(self.catalog.forgiving(archive, notes), notes, work)
        answer.notes = list(dict.fromkeys(notes + answer.notes))
        return answer

    def search(
        self,
        query: str,
        archive: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
        namespace: str | None = None,
        content_type: str | None = None,
        per_archive: int | None = None,
    ) -> Listing[Hit]:
        """Articles with all the words, each with a snippet. Understands the search operators."""
        _check_paging(limit, offset)
        query, notes, count = checked(query), list[str](), limit or self.settings.content.default_search_limit

        def work(archives: list[Archive]) -> Listing[Hit]:
            words, filter_ = query, read_filter(query, archives)
            if not filter_.has_operators:
                words = self._inquiry.respell(query, archives, notes)
            scope = Scope(namespace, content_type)
            return self._searcher.search(words, filter_, archives, count, offset, scope, per_archive)

        found = self.catalog.across(archive, notes, work)
        found.notes = list(dict.fromkeys(notes + found.notes))
        return found

    def search_each(
        self, query: str, *, limit: int = 5, namespace: str | None = None, content_type: str | None = None
    ) -> dict[str, Listing[Hit]]:
        """Ranks all archives' hits together, then returns each to its archive, the best archive first.

        An archive that could not be searched is left out, and named in the others' notes.
        """
        _check_paging(limit)
        found = self.search(query, limit=MOST_ITEMS, namespace=namespace, content_type=content_type, per_archive=limit)
        groups = {}
        for name in dict.fromkeys([*(hit.archive for hit in found.items), *found.counts]):
            hits, total = [hit for hit in found.items if hit.archive == name], found.counts[name]
            following = len(hits) if total > len(hits) else None
            groups[name] = replace(found, items=hits, limit=limit, total=total, next_offset=following)
        return groups

    def titles(self, name: str, archive: str | None = None, *, limit: int = 10, offset: int = 0) -> Listing[Match]:
        """Entries whose title is `name` or is near it, the surest first."""
        _check_paging(limit, offset)
        notes: list[str] = []
        found = self.catalog.across(archive, notes, partial(titles.find_titles, self.resolver, checked(name)))
        return replace(page_of(found, offset, limit), notes=notes)

    def suggest(self, start: str, archive: str | None = None, *, limit: int = 10, offset: int = 0) -> Listing[Match]:
        """Titles that begin with `start`: the exact one first, then the important ones."""
        _check_paging(limit, offset)
        if limit + offset > MOST_ITEMS:
            raise InvalidRequest(f"Suggestions reach {MOST_ITEMS} deep at most. Give more letters.")
        start = checked(start) + " " * start.endswith(" ")
        notes: list[str] = []
        matches = self.catalog.across(archive, notes, partial(titles.suggest, start, limit=offset + limit + 1))
        found = page_of(matches, offset, limit)
        return replace(found, total_is_estimate=found.next_offset is not None, notes=notes)

    def has_title(self, name: str, archive: str | None = None) -> bool:
        spellings = {name, _core.bare_path(name)}

        def work(archives: list[Archive]) -> bool:
            return any(each.names().is_title(spelling) for each in archives for spelling in spellings)

        return self.catalog.across(archive, [], work)

    def resolve(self, name: str, archive: str | None = None) -> Match:
        """Raises `NotFound`, with the nearest candidates, rather than guess."""
        return self._resolve(name, archive).match

    def resolve_all(self, names: Sequence[str], archive: str | None = None) -> list[Match | ZimError]:
        return self._each(partial(self.resolve, archive=archive), names, archive)

    def read(
        self,
        name: str,
        archive: str | None = None,
        *,
        section: str | None = None,
        subsections: bool = True,
        links: bool = False,
    ) -> Article:
        """An entry as Markdown, or one section of it by id or title."""
        return articles.read(self._open(name, archive), section, subsections=subsections, links=links)

    def read_all(
        self, names: Sequence[str], archive: str | None = None, *, links: bool = False
    ) -> list[Article | ZimError]:
        return self._each(partial(self.read, archive=archive, links=links), names, archive)

    def read_match(self, match: Match, *, links: bool = False) -> Article:
        try:
            return articles.read(articles.open_page(self._revisit(match)), links=links)
        except ArchiveError as error:
            # Another edition may have the page whole.
            archive = self.catalog.one(match.archive)
            archive.damage = error.damage or archive.damage
            if match.requested_path.startswith(archive.name) or archive in self.catalog.select(None):
                raise
            return self.read(match.requested_path, links=links)

    def summary(self, name: str, archive: str | None = None) -> Topic | Choices:
        """The lead, the infobox and the outline, or what a disambiguation page offers."""
        opened = self._open(name, archive)
        return articles.choices(opened) or articles.topic(opened)

    def outline(self, name: str, archive: str | None = None, *, preview: int = 0) -> Outline:
        """With `preview`, each heading brings that many characters of its text."""
        return articles.outline(self._open(name, archive), preview)

    def binary(self, name: str | Match, archive: str | None = None, *, limit: int = articles.BINARY_LIMIT) -> Binary:
        return articles.binary(self._revisit(name) if isinstance(name, Match) else self._resolve(name, archive), limit)

    def main_page(self, archive: str | None = None, *, links: bool = False) -> Article:
        return articles.read(articles.open_page(browse.main_page(self.catalog.one(archive))), links=links)

    def links(
        self, name: str, archive: str | None = None, *, kind: str = "internal", limit: int = 100, offset: int = 0
    ) -> Listing[Link]:
        """`kind` is `internal`, `external` or `media`."""
        _check_paging(limit, offset)
        if kind not in ("internal", "external", "media"):
            raise InvalidRequest(f'"{kind}" is no kind of link. Use internal, external or media.')
        return linking.outbound(self._open(name, archive), kind, limit, offset)

    def related(self, name: str, archive: str | None = None, *, limit: int = 10, offset: int = 0) -> Listing[Neighbour]:
        _check_paging(limit, offset)
        return linking.related(self._open(name, archive), limit, offset)

    def inbound_links(
        self, name: str, archive: str | None = None, *, limit: int = 10, offset: int = 0
    ) -> Listing[Neighbour]:
        _check_paging(limit, offset)
        return linking.inbound(self._open(name, archive), limit, offset)

    def browse(
        self,
        archive: str | None = None,
        namespace: str | None = None,
        *,
        limit: int = 50,
        offset: int = 0,
        assets: bool = False,
        previews: bool = True,
    ) -> Listing[Hit]:
        """Entries in path order. Continue from the result's `next_offset`."""
        _check_paging(limit, offset)
        return browse.browse(self.catalog.one(archive), namespace, limit, offset, assets=assets, previews=previews)

    def archives(self) -> list[ArchiveInfo]:
        """Every archive found, also those that cannot be read."""
        return self.catalog.infos()

    def metadata(self, archive: str | None = None) -> Metadata:
        return browse.metadata(self.catalog.one(archive))

    def health(self) -> dict[str, Any]:
        return health.report(self)

    def diagnose(self) -> dict[str, Any]:
        """How names have resolved so far, with advice on the settings."""
        return self.resolver.analysis()

    def verify(self, archive: str | None = None) -> dict[str, Any]:
        """Reads the whole archive to test its checksum."""
        return health.verify(self.catalog.one(archive))

    def _each(self, work: Callable[[str], T], names: Sequence[str], archive: str | None) -> list[T | ZimError]:
        if isinstance(names, str):
            raise InvalidRequest("A batch is a list of names, not one string.")
        if not 1 <= len(names) <= MOST_NAMES:
            raise InvalidRequest(f"A batch holds 1 to {MOST_NAMES} names, not {len(names)}.", "invalid_batch_size")
        # A wrong archive is the call's error, not each name's.
        self.catalog.select(archive)
        found: list[T | ZimError] = []
        for name in names:
            try:
                found.append(work(name))
            except ZimError as error:
                found.append(error)
        return found

    def _resolve(self, name: str, archive: str | None) -> Resolved:
        notes: list[str] = []
        found = self.catalog.across(archive, notes, partial(self.resolver.resolve, name))
        found.match.notes = notes
        return found

    def _revisit(self, match: Match) -> Resolved:
        return self.resolver.revisit(match, self.catalog.one(match.archive))

    def _open(self, name: str, archive: str | None) -> articles.Opened:
        notes: list[str] = []

        def work(archives: list[Archive]) -> articles.Opened:
            return articles.open_page(self.resolver.resolve(name, archives))

        opened = self.catalog.across(archive, notes, work)
        opened.match.notes = notes
        return opened
