"""The public Python API. Each method opens a `Context` and calls one operation. MCP and the command line call these."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self, TypeVar

from openzim_fast import _core
from openzim_fast.archives.snapshot import the_only
from openzim_fast.context import Context, run
from openzim_fast.errors import ZimError
from openzim_fast.operations import ask, batches, browse, commands, health, questions, read, search, topics
from openzim_fast.operations import links as linking
from openzim_fast.operations.layout import layout
from openzim_fast.operations.paging import MOST_ITEMS, Paging, check_limit, check_paging
from openzim_fast.operations.read import BINARY_LIMIT
from openzim_fast.parameters import Parameters
from openzim_fast.query import planning
from openzim_fast.query.plans import Scope
from openzim_fast.query.sentence import checked
from openzim_fast.resolve.resolver import resolve
from openzim_fast.results import (
    Answer,
    ArchiveInfo,
    Article,
    Binary,
    Choices,
    Hit,
    Layout,
    Link,
    Listing,
    Match,
    Metadata,
    Neighbour,
    Outline,
    Reply,
    Topic,
    attach_notes,
)
from openzim_fast.retrieve.answers import MOST_PASSAGES
from openzim_fast.services import Services
from openzim_fast.settings import Settings

T = TypeVar("T")
PathLike = str | os.PathLike[str]


class Library:
    """A set of ZIM archives, given as files or folders, or else in the default folder. Safe to share between threads.

    Each `archive` argument is a stem, a file name or a full path. `None` means all of them.
    Each `name` is a title, a path, a citation or a URL, spelled in any reasonable way.
    """

    def __init__(
        self,
        paths: PathLike | Iterable[PathLike] = (),
        settings: Settings | None = None,
        parameters: Parameters | None = None,
    ) -> None:
        self.settings = settings or Settings.from_env()
        roots = [paths] if isinstance(paths, str | os.PathLike) else paths
        self.services = Services(roots, self.settings, parameters or Parameters())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops background builds, and the models' process."""
        self.services.indexes.close()
        self.services.reranker.runner.close()

    def _run(self, archive: str | None, operation: Callable[[Context], T], *, forgiving: bool = False) -> T:
        def with_notes(context: Context) -> T:
            result = operation(context.within(context.forgiving(archive) if forgiving else archive))
            attach_notes(result, context.notes())
            return result

        return run(self.services, with_notes)

    def _on_page(self, name: str, archive: str | None, operation: Callable[[read.Opened], T]) -> T:
        return self._run(archive, lambda context: operation(read.open_name(name, context)))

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
        fenced: bool = True,
        explain: bool = False,
    ) -> Reply:
        """Takes a question, a topic or a command in plain words. The reply's text fits `budget` characters.

        The fence around the archive's words is for models. `explain` fills the reply's `trace`.
        """
        options = ask.Options(limit, offset, content_offset, cursor, max_content_length, budget, links, fenced)
        return run(self.services, partial(ask.ask, query, archive, options), explain=explain)

    def about(
        self, subject: str, archive: str | None = None, *, question: str | None = None, limit: int | None = None
    ) -> Sequence[Topic | Choices | Answer]:
        """The `Topic` or `Choices` for each thing that `subject` names, or else an `Answer` to `question`."""

        def operation(context: Context) -> Sequence[Topic | Choices | Answer]:
            plan = planning.lookup(checked(subject), checked(question or subject), context)
            return topics.look_up(plan, questions.extent_of(Paging(limit), context), context)

        return self._run(archive, operation)

    def passages(self, question: str, archive: str | None = None, *, limit: int | None = None) -> Answer:
        """The passages that best answer a question, even if it is also a title or a command."""
        check_limit(limit, MOST_PASSAGES)

        def operation(context: Context) -> Answer:
            plan = planning.question(checked(question), context)
            return questions.answer(plan, questions.extent_of(Paging(limit), context), context)

        return self._run(archive, operation, forgiving=True)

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
        check_paging(limit, offset)

        def operation(context: Context) -> Listing[Hit]:
            plan = planning.search(checked(query), Scope(namespace or None, content_type or None), context)
            return search.by_words(plan, limit, offset, context, per_archive)

        return self._run(archive, operation)

    def search_each(
        self, query: str, *, limit: int = 5, namespace: str | None = None, content_type: str | None = None
    ) -> dict[str, Listing[Hit]]:
        """Ranks all archives' hits together, then returns each to its archive, the best archive first.

        An archive that could not be searched is left out, and named in the others' notes.
        """
        check_limit(limit)
        found = self.search(query, limit=MOST_ITEMS, namespace=namespace, content_type=content_type, per_archive=limit)
        return search.grouped(found, limit)

    def titles(self, name: str, archive: str | None = None, *, limit: int = 10, offset: int = 0) -> Listing[Match]:
        """Entries whose title is `name` or is near it, the surest first."""
        check_paging(limit, offset)
        return self._run(archive, partial(search.by_title, checked(name), limit, offset))

    def suggest(self, start: str, archive: str | None = None, *, limit: int = 10, offset: int = 0) -> Listing[Match]:
        """Titles that begin with `start`: the exact one first, then the important ones."""
        check_paging(limit, offset)
        # A final space says that the word is complete.
        start = f"{checked(start)} " if start.endswith(" ") else checked(start)
        return self._run(archive, partial(search.by_start, start, limit, offset))

    def has_title(self, name: str, archive: str | None = None) -> bool:
        return self._run(archive, partial(commands.has_title, name))

    def resolve(self, name: str, archive: str | None = None) -> Match:
        """Raises `NotFound`, with the nearest candidates, rather than guess."""
        return self._run(archive, lambda context: resolve(name, context).match)

    def resolve_all(self, names: Sequence[str], archive: str | None = None) -> list[Match | ZimError]:
        return self._run(
            archive, lambda context: batches.each(names, lambda name: resolve(name, context).match, context)
        )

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
        return self._on_page(
            name, archive, partial(read.article, section=section, subsections=subsections, links=links)
        )

    def read_all(
        self, names: Sequence[str], archive: str | None = None, *, links: bool = False
    ) -> list[Article | ZimError]:
        def operation(context: Context) -> list[Article | ZimError]:
            return batches.each(names, lambda name: read.article(read.open_name(name, context), links=links), context)

        return self._run(archive, operation)

    def read_or_view(
        self, name: str, archive: str | None = None, *, links: bool = False, limit: int = BINARY_LIMIT
    ) -> Article | Binary:
        """As `read`, but a picture comes as its bytes."""

        def operation(context: Context) -> Article | Binary:
            found = resolve(name, context)
            if found.match.mime_type.startswith("image/") and not found.entry.is_text:
                return read.binary(found, limit)
            return read.article(read.open_entry(found), links=links)

        return self._run(archive, operation)

    def summary(self, name: str, archive: str | None = None) -> Topic | Choices:
        """The lead, the infobox and the outline, or what a disambiguation page offers."""
        return self._run(archive, lambda context: read.summary(read.open_name(name, context), context))

    def outline(self, name: str, archive: str | None = None, *, preview: int = 0) -> Outline:
        """With `preview`, each heading brings that many characters of its text, and the page's length is counted."""
        return self._on_page(name, archive, partial(read.outline, preview=preview))

    def layout(self, name: str, archive: str | None = None) -> Layout:
        """The whole entry as blocks, with their links and images."""
        return self._on_page(name, archive, layout)

    def marker(self, query: str, archive: str) -> Callable[[str], list[tuple[str, bool]]]:
        """Cuts a text of that archive into pieces, each with whether it is a word of `query` in any form."""
        words = checked(query) if query.strip() else ""
        return self._run(archive, lambda context: _core.Marker(words, the_only(context.archives).language).pieces)

    def binary(self, name: str | Match, archive: str | None = None, *, limit: int = BINARY_LIMIT) -> Binary:
        entry = name.cite_id if isinstance(name, Match) else name
        return self._run(archive, lambda context: read.binary(resolve(entry, context), limit))

    def main_page(self, archive: str | None = None, *, links: bool = False) -> Article:
        return self._run(archive, partial(browse.main_page, links=links))

    def links(
        self, name: str, archive: str | None = None, *, kind: str = "internal", limit: int = 100, offset: int = 0
    ) -> Listing[Link]:
        """`kind` is `internal`, `external` or `media`."""
        check_paging(limit, offset)
        return self._on_page(name, archive, partial(linking.outbound, kind=kind, limit=limit, offset=offset))

    def related(self, name: str, archive: str | None = None, *, limit: int = 10, offset: int = 0) -> Listing[Neighbour]:
        check_paging(limit, offset)
        return self._on_page(name, archive, partial(linking.related, limit=limit, offset=offset))

    def inbound_links(
        self, name: str, archive: str | None = None, *, limit: int = 10, offset: int = 0
    ) -> Listing[Neighbour]:
        check_paging(limit, offset)
        return self._run(
            archive, lambda context: linking.inbound(read.open_name(name, context), limit, offset, context)
        )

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
        check_paging(limit, offset)
        return self._run(archive, partial(browse.browse, namespace, limit, offset, assets=assets, previews=previews))

    def archives(self) -> list[ArchiveInfo]:
        """Every archive found, also those that cannot be read."""
        return run(self.services, lambda context: context.snapshot.infos())

    def metadata(self, archive: str | None = None) -> Metadata:
        return self._run(archive, lambda context: browse.metadata(the_only(context.archives)))

    def health(self) -> dict[str, Any]:
        return run(self.services, health.report)

    def diagnose(self) -> dict[str, Any]:
        """How names have resolved so far, with advice on the settings."""
        return self.services.name_cache.analysis()

    def verify(self, archive: str | None = None) -> dict[str, Any]:
        """Reads the whole archive to test its checksum."""
        return self._run(archive, health.verify)
