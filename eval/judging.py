"""The question sets, and when a text counts as answering a question."""

import hashlib
import json
import re
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Each set that needs no large archive, with the folder of its archive.
SHARED_SETS = {
    **dict.fromkeys(("nq", "xquad", "topics"), "schools"),
    **{name: name for name in ("health", "python", "commands", "qa", "xquad_de", "xquad_zh", "xquad_ar", "xquad_ru")},
}
# In Thai, kana and Han, each character counts as a word.
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")
_FLAG = re.compile("--?[A-Za-z]")


class Question(NamedTuple):
    text: str
    answers: tuple[str, ...] = ()
    """A right text holds one of these, if there are any."""
    pages: tuple[str, ...] = ()
    """A right text cites one of these paths, if there are any."""

    @property
    def key(self) -> str:
        """Stands for the question in stored results, which must not copy the sets."""
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:8]

    @property
    def is_answerable(self) -> bool:
        return bool(self.answers or self.pages)

    def is_answered_by(self, text: str) -> bool:
        if self.pages and not any(re.search(rf"{re.escape(page)}(?![\w/-])", text) for page in self.pages):
            return False
        if not self.answers:
            return bool(self.pages)
        seen = _words(text)
        return any(
            _has_flag(text, answer) if _FLAG.match(answer) else _words(answer) in seen for answer in self.answers
        )


def _has_flag(text: str, flag: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(flag)}(?![\w-])", text))


def _words(text: str) -> str:
    """Without case or punctuation, and with a space around each word."""
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", _UNSPACED.sub(r" \1 ", text).casefold())))


def read_questions(file: Path) -> list[Question]:
    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return [Question(row["question"], tuple(row.get("answers", ())), tuple(row.get("pages", ()))) for row in rows]


def questions(name: str) -> list[Question]:
    return read_questions(SHARED / "questions" / f"{name}.jsonl")


def archive_for(name: str) -> Path:
    return SHARED / "archives" / SHARED_SETS[name]
