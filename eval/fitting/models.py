"""Fits each model, and puts it in the form in which it is stored."""

from collections.abc import Callable, Sequence
from typing import Any

import lightgbm
import numpy as np
from openzim_fast import _core
from openzim_fast.fitted import Stored, Tree
from openzim_fast.retrieve.terms import WORD_FEATURES
from scipy import optimize, sparse

from fitting.pools import PLACES, WINDOW_PLACES, Examples, Floats, Pool

FEATURES, FIRST_PASS = _core.feature_names()
# More of these never makes a passage worse. That is known, and saves the few real questions from having to show it.
RISING = {
    *(name for name in FEATURES if any(part in name for part in ("bm25", "coverage", "pairs", "gap", "letters"))),
    *("rare_on_page", "adjacent_words", "nearby_words", "heading", "term", "defines_symbol", "has_symbol", "lead"),
    *("title_asked", "named", "page_prior", "phrase", "name_asked", "answer_kind", "answer_nearness"),
    *(
        "agreement",
        "title_agreement",
        "related_opening",
        "related_heading",
        "earliness",
        "opens_definition",
        "archive_fit",
    ),
    *("links_to_place", "links_to_page"),
}
FALLING = {"title_extra"}
# By cross-validation.
DECAY = 1.0
WORD_DECAY = 5.0
TREES, DEPTH = 150, 5
BOOSTING = {
    "learning_rate": 0.08,
    "min_sum_hessian_in_leaf": 8,
    "lambda_l2": 30,
    "feature_fraction": 0.5,
    "max_bin": 63,
}
_DIGITS = 4
# Brings the weight of a share to about the size of a word's, as one decay holds for both.
_SHARE_SCALE = 10

Loss = Callable[[Floats], tuple[float, Floats]]
Bounds = list[tuple[float | None, float | None]]


def direction(name: str) -> int:
    return 1 if name in RISING else -1 if name in FALLING else 0


def bounds_for(directions: Sequence[int]) -> Bounds:
    return [(0 if each > 0 else None, 0 if each < 0 else None) for each in directions]


def minimise(loss: Loss, start: Floats, decay: float, bounds: Bounds | None = None) -> Floats:
    def with_decay(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        return value + decay * weights @ weights / 2, gradient + decay * weights

    return optimize.minimize(with_decay, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 80}).x


def as_stored(names: Sequence[str], weights: Floats, trees: Sequence[Tree] = ()) -> Stored:
    return Stored(
        {name: round(float(weight), _DIGITS) for name, weight in zip(names, weights, strict=True)}, list(trees)
    )


def word_weights(examples: Examples) -> dict[str, Stored]:
    """The subject weights and the focus weights. Each is log-linear in a word's features.

    A window scores the share of the focus weights that it has itself, and of the subject weights that its page has.
    """
    pools = [pool for _, _, pool in examples.found]
    words = np.concatenate([pool.words for pool in pools]).astype(np.float64)
    counts = np.array([len(pool.words) for pool in pools])
    starts = np.cumsum(counts) - counts
    held = [_held_in(place, pools) for place in range(len(PLACES))]
    kinds = np.array([place in WINDOW_PLACES for place in PLACES], int)
    # These say nothing of the words, and keep the words' weights from having to stand in for them.
    others = examples.values[
        :, [FEATURES.index(name) for name in ("earliness", "page_length", "answer_kind", "length")]
    ]
    count = len(WORD_FEATURES)

    def by_question(values: Floats) -> Floats:
        return np.repeat(np.add.reduceat(values, starts), counts, axis=0)

    def loss(numbers: Floats) -> tuple[float, Floats]:
        weights, by_place, by_other = np.split(numbers, [2 * count, 2 * count + len(PLACES)])
        raw = np.exp(words @ weights.reshape(2, count).T)
        shares = raw / by_question(raw)
        coverages = _SHARE_SCALE * np.stack(
            [matrix @ shares[:, kind] for matrix, kind in zip(held, kinds, strict=True)], 1
        )
        value, gradient, _ = examples.loss(coverages @ by_place + others @ by_other)
        pull = np.zeros_like(shares)
        for matrix, kind, factor in zip(held, kinds, by_place, strict=True):
            pull[:, kind] += _SHARE_SCALE * factor * shares[:, kind] * (matrix.T @ gradient)
        by_word = pull - shares * by_question(pull)
        return value, np.concatenate([(by_word.T @ words).ravel(), gradient @ coverages, gradient @ others])

    start = np.concatenate([np.zeros(2 * count), np.full(len(PLACES), 0.3), np.zeros(others.shape[1])])
    subject, focus = minimise(loss, start, WORD_DECAY)[: 2 * count].reshape(2, count)
    return {"subject_words": as_stored(WORD_FEATURES, subject), "focus_words": as_stored(WORD_FEATURES, focus)}


def _held_in(place: int, pools: Sequence[Pool]) -> sparse.csr_array:
    """By window and word, over all questions: whether the window has the word in that place."""
    bits = (pool.held[:, place, None] >> np.arange(len(pool.words), dtype=np.uint64) & 1 for pool in pools)
    return sparse.block_diag([sparse.csr_array(each.astype(np.float32)) for each in bits], format="csr")


def _linear(examples: Examples, bounds: Bounds) -> Floats:
    """Of as many features as there are bounds."""
    values = np.ascontiguousarray(examples.values[:, : len(bounds)])

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, gradient, _ = examples.loss((values @ weights.astype(np.float32)).astype(np.float64))
        return value, (gradient.astype(np.float32) @ values).astype(np.float64)

    return minimise(loss, np.zeros(len(bounds)), DECAY, bounds)


def with_trees(
    examples: Examples, names: Sequence[str], directions: Sequence[int], bounds: Bounds, count: int, depth: int
) -> Stored:
    """The trees correct a weighted sum, which carries over better to archives unlike those fitted on."""
    weights = _linear(examples, bounds)
    options = {"objective": lambda scores, _: examples.loss(scores)[1:], **BOOSTING}
    data = lightgbm.Dataset(examples.values, examples.right, init_score=examples.values @ weights)
    return as_stored(names, weights, boosted(data, options, directions, count, depth))


def boosted(
    data: lightgbm.Dataset, options: dict[str, Any], directions: Sequence[int], count: int, depth: int
) -> list[Tree]:
    shape = {"max_depth": depth, "num_leaves": 2**depth, "monotone_constraints": list(directions)}
    booster = lightgbm.train(
        {**options, **shape, "verbose": -1, "deterministic": True, "force_col_wise": True}, data, count
    )
    return [_complete(tree["tree_structure"], depth) for tree in booster.dump_model()["tree_info"]]


def _complete(root: dict[str, Any], depth: int) -> Tree:
    """A leaf above the last level becomes a split whose two sides are alike."""
    features, thresholds, values, level = [], [], [], [root]
    for _ in range(depth):
        features += [node.get("split_feature", 0) for node in level]
        thresholds += [round(node.get("threshold", 0), _DIGITS) for node in level]
        values += [node.get("internal_value", node.get("leaf_value")) for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    values += [node["leaf_value"] for node in level]
    return features, thresholds, [round(value, _DIGITS) for value in values]


def for_ranking(examples: Examples) -> dict[str, Stored]:
    directions = [direction(name) for name in FEATURES]
    # A gap is a sum of other features, and would only blur what each of them adds.
    bounds = [(0, 0) if "gap" in name else each for name, each in zip(FEATURES, bounds_for(directions), strict=True)]
    return {
        **word_weights(examples),
        "first_pass": as_stored(FEATURES[:FIRST_PASS], _linear(examples, bounds[:FIRST_PASS])),
        "ranker": with_trees(examples, FEATURES, directions, bounds, TREES, DEPTH),
    }
