"""The quality gate: asks every question, and fails if the answers are worse than the stored ones.

    python eval/gate.py [--accept] [--set NAME=VALUE]... [SET...]

Each question is compared with its own stored result, so only those that changed count as evidence.
"""

import argparse
import math
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measuring import QuestionSet, Result, measure, parameters_with, percent, question_sets, steady_settings
from openzim_fast import Library
from openzim_fast.parameters import Parameters

RESULTS = Path(__file__).with_name("results")
MEASURES = {"page": "Page recall", "pool": "Pool recall", "hit": "hit@2000", "doubt": "Doubts the unanswerable"}
# About fifty comparisons are made, so the usual 0.05 would stop most changes that do no harm.
SIGNIFICANCE = 0.01
# A small set cannot reach that significance, so this share of its questions may be lost at most.
LARGEST_NET_LOSS = 0.025
_SYMBOLS = {True: "1", False: "0", None: "-"}

Pair = tuple[Result, Result]
"""The stored result and the new one."""


def stored(name: str) -> dict[str, Result]:
    file, flags = RESULTS / f"{name}.txt", {symbol: flag for flag, symbol in _SYMBOLS.items()}
    rows = (line.split() for line in file.read_text().splitlines()) if file.exists() else ()
    return {key: Result(*map(flags.get, symbols)) for key, symbols in rows}


def store(name: str, results: dict[str, Result]) -> None:
    rows = (f"{key} {''.join(_SYMBOLS[flag] for flag in result)}\n" for key, result in results.items())
    (RESULTS / f"{name}.txt").write_text("".join(rows))


def sign_test(losses: int, gains: int) -> float:
    """The chance of so many losses if a loss and a gain were equally likely (McNemar's exact test, one-sided)."""
    changed = losses + gains
    return float(sum(math.comb(changed, count) for count in range(gains + 1)) / 2**changed)


def regressions(name: str, pairs: Sequence[Pair]) -> list[str]:
    found = []
    for field, label in MEASURES.items():
        flags = [(getattr(before, field), getattr(now, field)) for before, now in pairs]
        losses, gains = flags.count((True, False)), flags.count((False, True))
        counted = len(flags) - flags.count((None, None))
        is_large = losses - gains > max(1, LARGEST_NET_LOSS * counted)
        if is_large or sign_test(losses, gains) < SIGNIFICANCE:
            found.append(f"{name}, {label}: {losses} lost and {gains} gained, p = {sign_test(losses, gains):.2g}")
    return found


def row(name: str, pairs: Sequence[Pair]) -> str:
    cells = [name, str(len(pairs))]
    for field in MEASURES:
        before, now = (percent([pair[side] for pair in pairs], field) for side in (0, 1))
        change = f" ({now - before:+.1f})" if now is not None and before is not None and now != before else ""
        cells.append("" if now is None else f"{now:.1f}{change}")
    return f"| {' | '.join(cells)} |"


def run(question_set: QuestionSet, cache: str, parameters: Parameters) -> dict[str, Result]:
    with Library(question_set.archive, steady_settings(cache), parameters) as library:
        return {question.key: measure(library, question) for question in question_set.questions}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help="default: all")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--accept", action="store_true", help="store these results as the ones to beat")
    either.add_argument(
        "--set", action="append", default=[], dest="changes", metavar="NAME=VALUE", help="try another parameter"
    )
    options = parser.parse_args()
    try:
        parameters = parameters_with(options.changes)
    except ValueError as error:
        parser.error(f"--set takes a name from openzim_fast/parameters.py and a JSON value: {error}")
    print(f"| Set | Questions | {' | '.join(MEASURES.values())} |\n|{'---|' * (2 + len(MEASURES))}")
    failures, all_pairs = [], []
    with tempfile.TemporaryDirectory() as cache:
        for question_set in question_sets():
            if options.sets and question_set.name not in options.sets:
                continue
            name, results = question_set.name, run(question_set, cache, parameters)
            if options.accept:
                store(name, results)
            before = stored(name)
            if unknown := results.keys() - before.keys():
                failures.append(f"{name}: {len(unknown)} questions have no stored result")
            pairs = [(before[key], result) for key, result in results.items() if key in before]
            print(row(name, pairs), flush=True)
            failures += regressions(name, pairs)
            all_pairs += pairs
    failures += regressions("All sets together", all_pairs)
    if not all_pairs:
        failures.append("no question was asked")
    if failures:
        sys.exit("\n".join(["The gate fails. If the change is meant, run it with --accept.", *failures]))
    print("The gate passes.")


if __name__ == "__main__":
    main()
