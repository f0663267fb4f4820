"""Wraps short questions in small talk, so that a message's question may stand anywhere in it."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from judging import Question

_MOST_BACKGROUND = 4
_FRAMED_SHARE = 0.6


def chatty(questions: Sequence[Question]) -> list[Question]:
    lines = defaultdict(list)
    for line in Path(__file__).with_name("chatter.txt").read_text(encoding="utf-8").splitlines():
        kind, _, text = line.partition(" ")
        lines[kind].append(text)
    # Only `random()` is promised to give the same sequence in every version of Python.
    rng = random.Random(0)

    def some(kind: str, least: int, most: int) -> list[str]:
        return sorted(lines[kind], key=lambda _: rng.random())[: least + int(rng.random() * (most - least + 1))]

    wrapped = []
    for question in questions:
        story = some("story", 1, _MOST_BACKGROUND)
        [frame] = some("frame", 1, 1) if rng.random() < _FRAMED_SHARE else ["{}?"]
        asked = frame.format(question.text.rstrip("?. "))
        story.insert(round(rng.random() * len(story)), asked[0].upper() + asked[1:])
        wrapped.append(question._replace(text=" ".join([*some("open", 0, 1), *story, *some("close", 0, 1)])))
    return wrapped
