"""Fits the passage scorer's weights, and prints them for rust/core/src/rank/features.rs.

The loss is softmax cross-entropy over each question's passages, where any that holds an answer is right.
"""

import numpy as np
from harness import archive_for, questions
from numpy.typing import NDArray
from openzim_fast import Library, _core
from openzim_fast.retrieve.gather import gather
from openzim_fast.retrieve.words import language_of

# Real search questions count double, and the translations are thinned so that they do not dominate.
SETS = {"nq": (1, 2.0), "xquad": (1, 1.0), "xquad_de": (8, 1.0), "xquad_ru": (8, 1.0), "xquad_zh": (8, 1.0)}
PASSAGES = 150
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
Example = tuple[NDArray[np.float64], NDArray[np.bool_]]


def examples(name: str, half: str, step: int) -> list[Example]:
    archives, found = Library(archive_for(name)).catalog.select(None), []
    for question in questions(name, half)[::step]:
        gathered = gather(question.text, language_of(question.text, archives), archives)
        passages = gathered.question.best_passages([(each.page, each.prior) for each in gathered.candidates], PASSAGES)
        right = [question.is_answered_by(each.text) for each in passages]
        found.append((np.array([each.features for each in passages]), np.array(right)))
    return found


def fit(weighted: list[tuple[Example, float]], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    momentum, total = np.zeros_like(weights), sum(weight for _, weight in weighted)
    floors = np.array([FLOORS.get(name, 0) for name, _ in _core.feature_weights()])
    for _ in range(400):
        gradient = DECAY * weights
        for (features, right), weight in weighted:
            odds = np.exp(features @ weights)
            gradient += weight / total * (odds / odds.sum() - odds * right / (odds * right).sum()) @ features
        momentum = 0.9 * momentum - gradient
        weights = np.maximum(weights + 0.5 * momentum, floors)
    return weights


def share_in_top(found: list[Example], weights: NDArray[np.float64], top: int) -> float:
    hits = sum(right.any() and right[np.argsort(-features @ weights)[:top]].any() for features, right in found)
    return round(100 * hits / len(found), 1)


def main() -> None:
    names, current = zip(*_core.feature_weights(), strict=True)
    tuning = {name: examples(name, "tuning", step) for name, (step, _) in SETS.items()}
    fitted = fit([(each, SETS[name][1]) for name in SETS for each in tuning[name] if each[1].any()], np.array(current))
    for name, (step, _) in SETS.items():
        for half, found in (("tuning", tuning[name]), ("held-out", examples(name, "held-out", step))):
            before, after = (share_in_top(found, weights, 5) for weights in (np.array(current), fitted))
            print(f"{name:9}{half:9} top 5: {before} -> {after}; in the pool: {share_in_top(found, fitted, PASSAGES)}")
    for name, weight in zip(names, fitted, strict=True):
        print(f'    ("{name}", {weight:.2f}),')


if __name__ == "__main__":
    main()
