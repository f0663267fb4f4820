"""Fits the mix of the lexical score and the models' outputs."""

import numpy as np
from judging import Question
from openzim_fast import Library
from openzim_fast.context import Context, run
from openzim_fast.fitted import Stored
from openzim_fast.retrieve.mixing import FEATURES

from fitting import models
from fitting.pools import Examples, Pool, ranked, rights

RISING = {"lexical", "quick", "careful", "cosine", "lead_cosine", "page_cosine"}
# By cross-validation.
TREES, DEPTH = 80, 4


def pools_of(library: Library, question: Question) -> list[Pool]:
    """One for the end of each round, as the mix also chooses what the next round reads."""

    def operation(whole: Context) -> list[Pool]:
        recipe, _ = ranked(question, whole.within(None))
        if recipe.mix is None:
            return []
        right = np.array(rights(question, recipe.mix.spans, recipe))
        tables = recipe.mix.tables[1:]
        return [Pool(np.array(table, np.float32), right) for table in tables if right.any() and not right.all()]

    return run(library.services, operation) if question.is_answerable else []


def model(examples: Examples) -> dict[str, Stored]:
    directions = [1 if name in RISING else 0 for name in FEATURES]
    return {"mix": models.with_trees(examples, FEATURES, directions, models.bounds_for(directions), TREES, DEPTH)}
