"""Is this a topic or a question? Tries the whole phrase as a title, and else ranks passages."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import ConfigError, UnreadableEntry, reading
from openzim_fast.explore import articles
from openzim_fast.interpret.lists import split_names
from openzim_fast.rerank import Reranker
from openzim_fast.resolve import ladder
from openzim_fast.resolve.ladder import Rung
from openzim_fast.resolve.resolver import Outcome, Resolver, preference, readings, resolved
from openzim_fast.results import Answer, Choices, Hit, Place, Topic
from openzim_fast.retrieve import questions
from openzim_fast.retrieve.words import unknown_words
from openzim_fast.settings import QueryRewrite, read_user_file

COUNTERS = ("query_rewrite.misspelling", "query_rewrite.stopword_phrase", "query_rewrite.x_of_y")
_LONGEST_TOPIC = 20
_LONGEST_SHORT_NAME = 3
_MOST_TOPICS = 10
_ASKS = re.compile(r"(?:wh(?:o|at|en|ere|y|ich)|how) ", re.IGNORECASE)
_BETWEEN = re.compile(r"(?:the )?differences? between ", re.IGNORECASE)
_LOOSE: tuple[Rung, ...] = (ladder.loosely_titled, ladder.nearly_titled)

log = logging.getLogger(__name__)


class Rewritten(NamedTuple):
    """Both keep the case that they were typed in."""

    text: str
    subject: str
    hint: tuple[str, str] | None

    def corrected(self, corrections: dict[str, str], notes: list[str]) -> "Rewritten":
        if not corrections:
            return self
        notes += [f'Corrected "{wrong}" to "{right}".' for wrong, right in corrections.items()]
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, corrections))})(?!\w)", re.IGNORECASE)
        fix = partial(pattern.sub, lambda found: corrections.get(found[0].lower(), found[0]))
        return Rewritten(fix(self.text), fix(self.subject), self.hint and (fix(self.hint[0]), self.hint[1]))


class Inquiry:
    def __init__(self, settings: QueryRewrite, resolver: Resolver, reranker: Reranker, counters: Counter[str]) -> None:
        self._resolver, self._reranker, self._counters = resolver, reranker, counters
        self._rewriter = None
        if settings.enabled:
            misspellings = read_user_file(settings.misspellings_path, "misspellings")
            try:
                self._rewriter = _core.Rewriter(misspellings, read_user_file(settings.exclusions_path, "exclusions"))
            except ValueError as error:
                raise ConfigError(f"In {settings.misspellings_path}, {error}.") from error
            for warning in self._rewriter.warnings:
                log.warning("In %s, %s.", settings.misspellings_path, warning)

    def rewrite(
        self, text: str, subject: str, archives: Sequence[Archive], notes: list[str], *, spelling_only: bool = False
    ) -> Rewritten:
        """`subject` is the part of `text` that may name something."""
        if self._rewriter is None:
            return Rewritten(text, subject, None)
        found = self._rewriter.rewrite(subject, [archive.names() for archive in archives])
        # The bundled list is English, and its slips may be good words in other languages.
        applies = archives[0].settings.query_rewrite.misspellings_path or any(
            each.language.code == "en" for each in archives
        )
        corrections = dict(found.corrections if applies else [])
        fired = (corrections, found.articles, found.hint)[: 1 if spelling_only else 3]
        self._counters.update(name for name, has_fired in zip(COUNTERS, fired, strict=False) if has_fired)
        return Rewritten(text, subject.split(" ", found.articles)[-1], found.hint).corrected(corrections, notes)

    def respell(self, words: str, archives: Sequence[Archive], notes: list[str]) -> str:
        return self.repair(self.rewrite(words, words, archives, notes, spelling_only=True), archives, notes).text

    def repair(self, rewritten: Rewritten, archives: Sequence[Archive], notes: list[str]) -> Rewritten:
        """Replaces a word that no archive has with the title that it is a slip for, as "Tchaikovksy" is."""
        if self._rewriter is None:
            return rewritten
        corrections = {}
        for word in filterfalse(self._rewriter.excludes, unknown_words(rewritten.subject, archives)):
            best = self._resolver.climb(word, archives, (ladder.nearly_titled,)).best
            if best and best.named.title.isalpha() and _core.fold(best.named.title) != _core.fold(word):
                corrections[word] = best.named.title
        return rewritten.corrected(corrections, notes)

    def about(
        self, text: str, subject: str, archives: Sequence[Archive], limit: int, notes: list[str]
    ) -> list[Topic | Choices | Answer]:
        if self._resolver.locate(subject, archives).is_pointer and not any(
            each.names().is_title(subject) for each in archives
        ):
            # A citation or a link means one entry. Its words are no question.
            opened = articles.open_page(self._resolver.resolve(subject, archives))
            if opened.match.confidence < ladder.CERTAIN:
                notes.append(f'No article is named "{subject}". This is the nearest.')
            return [articles.choices(opened) or articles.topic(opened)]
        if found := self._topic(subject, archives, (ladder.titled,), notes):
            return [found]
        rewritten = self.rewrite(text, subject, archives, notes)
        name = rewritten.subject
        if name != subject and (found := self._topic(name, archives, (ladder.titled,), notes)):
            return [found]
        if name.count(" ") < _LONGEST_TOPIC and not _ASKS.match(name):
            if found := self._topic(name, archives, _LOOSE, notes):
                return [found]
            if several := self._several(name, archives, notes):
                return several
            if (
                name.count(" ") < _LONGEST_SHORT_NAME
                and not rewritten.hint
                and (bearers := self._bearers(name, archives))
            ):
                notes.append(f'No article is named "{name}". The first of these have it in their titles.')
                return [questions.answer(rewritten.text, archives, self._reranker, limit, bearers, "")]
        answer = self.answer(rewritten, archives, limit, notes)
        # Words are matched without their accents, so these passages are about the other words.
        answer.weak |= _other_marks(subject) in notes
        return [answer]

    def _bearers(self, name: str, archives: Sequence[Archive]) -> list[tuple[Archive, int]]:
        """Pages whose titles hold a short name, as "Albert Einstein" does."""
        found = []
        for spelling in dict.fromkeys((name, ladder.with_roman_numeral(name))):
            for archive in sorted(archives, key=preference, reverse=True):
                with reading(archive.name):
                    hits = ladder.searched(archive, spelling) if archive.site.type != "stackexchange" else []
                hits = [each for each in hits if _core.compare_marks(spelling, each.target.title) == "agree"]
                found += [each for each in hits if f" {_core.fold(spelling)} " in f" {_core.fold(each.target.title)} "]
                if len(found) >= 3:
                    break
        return [(each.archive, each.target.id) for each in found[:3]]

    def answer(self, rewritten: Rewritten, archives: Sequence[Archive], limit: int, notes: list[str]) -> Answer:
        """A tail of the subject that is a title is a source of passages, never the answer itself."""
        rewritten = self.repair(rewritten, archives, notes)
        entity, attribute = rewritten.hint or ("", None)
        owner = self._titled(entity, archives) if entity else None
        # One word is too weak a sign, and gathering finds it anyway if it matters.
        tails = (self._titled(tail, archives) for tail in _core.tails(rewritten.subject) if " " in tail)
        named = owner or next(filter(None, tails), None)
        focus = [(named.archive, named.target.id)] if named else []
        return questions.answer(rewritten.text, archives, self._reranker, limit, focus, attribute if owner else None)

    def _titled(self, name: str, archives: Sequence[Archive]) -> ladder.Candidate | None:
        try:
            best = self._resolver.climb(name, archives, (ladder.titled,)).best
            bare = name.removeprefix("the ")
            return best or (self._titled(bare, archives) if bare != name else None)
        except UnreadableEntry:
            return None

    def _topic(
        self, name: str, archives: Sequence[Archive], rungs: Sequence[Rung], notes: list[str]
    ) -> Topic | Choices | None:
        for page, section_id in readings(name):  # noqa: B007
            if (outcome := self._resolver.climb(page, archives, rungs)).best or outcome.is_tie:
                break
        if outcome.is_tie:
            return _choices(name, outcome)
        if (best := outcome.best) is None or not best.target.is_document:
            if any(each.method == ladder.OTHER_MARKS for each in outcome.others):
                notes.append(_other_marks(name))
            return None
        opened = articles.open_page(resolved(best, name, section_id))
        # A forum's user profiles and tag lists have titles too, but explain nothing.
        if best.archive.site.type == "stackexchange" and not opened.page.is_post:
            return None
        if choices := articles.choices(opened):
            return choices
        topic = articles.topic(opened)
        if not topic.lead and not topic.facts:
            return None
        if best.confidence < ladder.CERTAIN:
            notes.append(f'No article is named "{name}". This is the nearest.')
        others = [each for each in outcome.others if each.confidence >= ladder.CERTAIN]
        qualified = [each for each in best.archive.core.loosely_titled(name) if each.target.id != best.target.id]
        topic.alternatives = [Place(**each.archive.place(each.target)) for each in others]
        topic.alternatives += [
            Place(**best.archive.place(each.target)) for each in qualified if each.target.is_document
        ]
        return topic

    def _several(self, subject: str, archives: Sequence[Archive], notes: list[str]) -> list[Topic | Choices | Answer]:
        """One topic for each name in "Oslo and Bergen". If some are missing, passages cover the whole."""
        between = _BETWEEN.match(subject)
        listed = subject[between.end() :] if between else subject
        names = split_names(listed, lambda name: any(archive.names().is_title(name) for archive in archives))
        # One comma alone is a qualifier, as in "Paris, Texas".
        if not 2 <= len(names) <= _MOST_TOPICS or listed == ", ".join(names[:2]):
            return []
        own_notes: list[str] = []
        bare = (re.sub(r"^(?:the|an?) ", "", name, flags=re.IGNORECASE) for name in names)
        found = [
            self._topic(name, archives, (ladder.titled,), own_notes)
            or self._topic(short, archives, (ladder.titled, *_LOOSE), own_notes)
            for name, short in zip(names, bare, strict=True)
        ]
        missing = [name for name, topic in zip(names, found, strict=True) if topic is None]
        if not missing:
            notes += own_notes
            return [topic for topic in found if topic]
        if len(missing) < len(names) and all(name[0].isupper() and name.count(" ") < 3 for name in names):
            notes += [f'No article is named "{name}".' for name in missing]
        return []


def _other_marks(name: str) -> str:
    return f'No article is named "{name}". Titles that differ from it in their accents are other words.'


def _choices(name: str, outcome: Outcome) -> Choices:
    return Choices(name=name, options=[Hit(**each.archive.place(each.target)) for each in outcome.others])
