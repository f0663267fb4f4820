"""Fits the passage scorer's weights, and prints them for rust/core/src/rank/features.rs.

    python eval/fit.py

The loss is softmax cross-entropy over each question's passages, where any that holds an answer is right.
"""

import tempfile

import numpy as np
from judging import archive_for, questions
from measuring import steady_settings
from numpy.typing import NDArray
from openzim_fast import Library, _core
from openzim_fast.results import Answer

# Real search questions count double, and the translations are thinned so that they do not dominate.
SETS = {"nq": (1, 2.0), "xquad": (1, 1.0), "xquad_de": (8, 1.0), "xquad_ru": (8, 1.0), "xquad_zh": (8, 1.0)}
PASSAGES = 100
DECAY = 0.001
# No other feature may count against a passage. These sets favour short pages, have few tables,
# hold no bare names, and often lack the article that a question names. Some weights are kept from following them.
FLOORS = {
    "page_length": -1.5,
    "tabular": -0.8,
    "heading": 0.7,
    "page_prior": 0.8,
    "title_asked": 1.2,
    "page_bm25": 2.0,
    "lead": 0.5,
}
# These depend on the order of the other passages, or on the plan.
UNFITTED = ("better_on_page", "restates_question", "stated")
WEIGHTS = {name: weight for name, weight in _core.feature_weights() if name not in UNFITTED}
STEPS, LEARNING_RATE, MOMENTUM = 400, 0.5, 0.9

Example = tuple[NDArray[np.float64], NDArray[np.bool_]]
"""For one question, each passage's features and whether it holds an answer."""


def examples(name: str, half: str, step: int) -> list[Example]:
    found = []
    with tempfile.TemporaryDirectory() as cache, Library(archive_for(name), steady_settings(cache)) as library:
        for question in questions(name, half)[::step]:
            reply = library.ask(question.text, limit=PASSAGES, explain=True)
            if not isinstance(answer := reply.results[0], Answer) or not answer.passages:
                continue
            [scored] = [stage.rows for stage in reply.trace if stage.name == "score"]
            features = [[row.get(feature, 0.0) for feature in WEIGHTS] for row in scored]
            right = [question.is_answered_by(passage.text) for passage in answer.passages]
            found.append((np.array(features), np.array(right)))
    return found


def fit(weighted: list[tuple[Example, float]], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    momentum, total = np.zeros_like(weights), sum(weight for _, weight in weighted)
    floors = np.array([FLOORS.get(name, 0) for name in WEIGHTS])
    for _ in range(STEPS):
        gradient = DECAY * weights
        for (features, right), weight in weighted:
            odds = np.exp(features @ weights)
            gradient += weight / total * (odds / odds.sum() - odds * right / (odds * right).sum()) @ features
        momentum = MOMENTUM * momentum - gradient
        weights = np.maximum(weights + LEARNING_RATE * momentum, floors)
    return weights


def share_in_top(found: list[Example], weights: NDArray[np.float64], top: int) -> float:
    hits = sum(right.any() and right[np.argsort(-features @ weights)[:top]].any() for features, right in found)
    return round(100 * hits / len(found), 1)


def main() -> None:
    current = np.array(list(WEIGHTS.values()))
    tuning = {name: examples(name, "tuning", step) for name, (step, _) in SETS.items()}
    fitted = fit([(each, SETS[name][1]) for name in SETS for each in tuning[name] if each[1].any()], current)
    for name, (step, _) in SETS.items():
        for half, found in (("tuning", tuning[name]), ("held-out", examples(name, "held-out", step))):
            before, after = (share_in_top(found, weights, 5) for weights in (current, fitted))
            print(f"{name:9}{half:9} top 5: {before} -> {after}; in the pool: {share_in_top(found, fitted, PASSAGES)}")
    for name, weight in zip(WEIGHTS, fitted, strict=True):
        print(f"    {name}: {weight:.2f},")


if __name__ == "__main__":
    main()
