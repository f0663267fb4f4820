"""How often replies are right, how often they warn, and whether their confidence can be believed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judging import Question
from measuring import REPLY_CHARS, warns
from openzim_fast import Library
from openzim_fast.results import Answer

_BANDS = 5


class Judged(NamedTuple):
    is_answerable: bool
    is_right: bool
    warns: bool
    confidence: float | None
    """`None` for a reply that is no list of passages."""
    chars: int


def judge(library: Library, question: Question) -> Judged:
    reply = library.ask(question.text)
    confidence = next((each.confidence for each in reply.results if isinstance(each, Answer)), None)
    is_right = question.is_answered_by(reply.text[:REPLY_CHARS])
    return Judged(question.is_answerable, is_right, warns(reply), confidence, len(reply.text))


def _mean(values: Iterable[float], scale: float = 100) -> str:
    listed = list(values)
    return f"{scale * sum(listed) / len(listed):.1f}" if listed else ""


def show(found: Sequence[tuple[str, Question, Judged]]) -> None:
    by_set, by_band = defaultdict(list), defaultdict(list)
    for name, _, judged in found:
        by_set[name].append(judged)
        if judged.confidence is not None:
            by_band[min(int(judged.confidence * _BANDS), _BANDS - 1)].append(judged)

    print("| Set | hit@2000 | Warns: right | wrong | unanswerable | Characters |\n|---|---|---|---|---|---|")
    for name, replies in by_set.items():
        answerable = [each for each in replies if each.is_answerable]
        cells = (
            _mean(each.is_right for each in answerable),
            _mean(each.warns for each in answerable if each.is_right),
            _mean(each.warns for each in answerable if not each.is_right),
            _mean(each.warns for each in replies if not each.is_answerable),
            _mean((each.chars for each in replies), scale=1),
        )
        print(f"| {name} | {' | '.join(cells)} |")

    print("\n| Confidence, % | Replies | Mean confidence | Right |\n|---|---|---|---|")
    for band, replies in sorted(by_band.items()):
        limits = f"{100 * band // _BANDS} to {100 * (band + 1) // _BANDS}"
        said, right = _mean(each.confidence for each in replies), _mean(each.is_right for each in replies)
        print(f"| {limits} | {len(replies)} | {said} | {right} |")
