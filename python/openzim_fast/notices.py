"""What a reply tells its reader besides the result. Operations record these, and they are worded once, here."""

from msgspec import Struct

from openzim_fast.states import IndexStatus
from openzim_fast.text import shorten

# How much of the user's own text a notice repeats.
_LONGEST_ECHO = 200


class Notice(Struct, frozen=True):
    pass


class ArchiveSkipped(Notice, frozen=True):
    problem: str
    """The message of the error that it gave."""

    def __str__(self) -> str:
        return self.problem


class ArchiveDamaged(Notice, frozen=True):
    archive: str
    damage: str
    has_older_edition: bool = False

    def __str__(self) -> str:
        text = f"{self.archive} is damaged: {self.damage}. Download it again."
        return f"{text} An older edition answers." if self.has_older_edition else text


class ArchiveSubstituted(Notice, frozen=True):
    asked: str
    used: str

    def __str__(self) -> str:
        return f'No archive is named "{self.asked[:_LONGEST_ECHO]}", so {self.used} was used.'


class IndexIncomplete(Notice, frozen=True):
    archive: str
    has_own_index: bool
    status: IndexStatus

    def __str__(self) -> str:
        limit = "part of its text is not indexed" if self.has_own_index else "only its titles were searched"
        return f"{self.archive}: {limit}. Its passage index is {self.status}."


class LittleText(Notice, frozen=True):
    archives: tuple[str, ...]

    def __str__(self) -> str:
        names = shorten(", ".join(self.archives), _LONGEST_ECHO)
        return f"Little or no text can be read from {names}, so an answer there would not be found. Open it in Kiwix."


class IndexOutdated(Notice, frozen=True):
    label: str
    status: IndexStatus

    def __str__(self) -> str:
        return f"The {self.label} is {self.status}."


class Corrected(Notice, frozen=True):
    wrong: str
    right: str

    def __str__(self) -> str:
        return f'Corrected "{self.wrong}" to "{self.right}".'


class NearestWord(Corrected, frozen=True):
    def __str__(self) -> str:
        return f'No page has "{self.wrong}", so this is about "{self.right}".'


class OutOfTime(Notice, frozen=True):
    def __str__(self) -> str:
        return "Time ran out, so this may be incomplete. Name one archive, or raise OPENZIM_MCP_DEADLINE_SECONDS."


class NoArticle(Notice, frozen=True):
    name: str

    def __str__(self) -> str:
        return f'No article is named "{self.name[:_LONGEST_ECHO]}".'


class NearestArticle(NoArticle, frozen=True):
    def __str__(self) -> str:
        return f"{super().__str__()} This is the nearest."


class PartOfTitles(NoArticle, frozen=True):
    def __str__(self) -> str:
        return f"{super().__str__()} The first of these have it in their titles."


class OtherMarks(NoArticle, frozen=True):
    def __str__(self) -> str:
        return f"{super().__str__()} Titles that differ from it in their accents are other words."


class NoNamespace(Notice, frozen=True):
    archive: str
    letter: str
    present: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.archive} has no namespace {self.letter}. It has: {', '.join(self.present)}."


class Excluded(Notice, frozen=True):
    words: tuple[str, ...]

    def __str__(self) -> str:
        quoted = " or ".join(f'"{word}"' for word in self.words)
        return f"Pages with {quoted} were left out."


class SearchRelaxed(Notice, frozen=True):
    def __str__(self) -> str:
        return "No article has all of these words. These have some of them."


class PrefixesFromTitles(Notice, frozen=True):
    archive: str
    command: str

    def __str__(self) -> str:
        return (
            f"{self.archive}: prefixes were completed from titles, so rare words may be missed. "
            f"For all of them, add a word or run {self.command}."
        )


class OnlyBestChecked(Notice, frozen=True):
    archive: str
    count: int

    def __str__(self) -> str:
        return f"{self.archive}: only the best {self.count} candidates were checked. Add a word to narrow them."


class ModelOff(Notice, frozen=True):
    model: str
    reason: str

    def __str__(self) -> str:
        return f"Answers go on without the model {self.model}: {shorten(self.reason, _LONGEST_ECHO)}."
