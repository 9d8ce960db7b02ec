"""PLS-DA. It needs only sums, so no process holds more rows than one piece has."""

import operator
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

import numpy as np

from wce import _core
from wce.classifiers.linear import linear
from wce.confidence.examples import Examples, Rows
from wce.confidence.learners.search import Fit

MOST_COMPONENTS = 40
# Enough to fix a calibration and a threshold. Past it, they come from evenly spaced words.
MOST_HELD_OUT = 2_000_000


def _sums(fold_count: int, products: bool, pieces: Iterator[Rows]) -> _core.Moments:
    return _core.Moments.of(
        ((it.values, it.correct, it.folds) for it in pieces), fold_count, products
    )


def _held_out(scorers: list[_core.Linear], step: int, pieces: Iterator[Rows]) -> list[Any]:
    found = ((it.held_out(scorers.__getitem__), it.correct) for it in pieces)
    return [np.concatenate(column)[::step].copy() for column in zip(*found, strict=True)]


def learn(examples: Examples, every_word: bool = False) -> Fit:
    """Picks the scale and the number of components with the least held-out squared error."""
    recipe, products = examples.recipe, examples.interactions
    # The paper's features are all probabilities, and need no scaling.
    standardize = examples.label == "gaps" or not set(examples.names) <= set(recipe.paper_names())

    def summed(products: bool, *scales: float) -> _core.Moments:
        work = partial(_sums, examples.fold_count, products)
        return reduce(operator.add, examples.map("Summing", work, *scales))

    scale, sums = examples.scales[0], summed(False, *examples.scales)
    if len(examples.scales) > 1:
        used = list(map(recipe.names.index, examples.names))
        choices = [sums.select([places[at] for at in used]) for places in recipe.columns.places()]
        least = [it.errors(MOST_COMPONENTS, standardize)[1:].min().round(12) for it in choices]
        scale, sums = examples.scales[np.argmin(least)], choices[np.argmin(least)]
    sums = summed(True, scale) if products else sums
    errors = sums.errors(MOST_COMPONENTS, standardize)
    components = 1 + int(errors[1:].round(12).argmin())
    fits = [sums.fit(components, standardize, it) for it in [None, *range(examples.fold_count)]]
    scorer, *others = (linear(weights, intercept, products) for weights, intercept, *_ in fits)
    step = 1 if every_word else -(-int(examples.lengths.sum()) // MOST_HELD_OUT)
    found = examples.map("Calibrating", partial(_held_out, others, step), scale)
    held_out, correct = map(np.concatenate, zip(*found, strict=True))
    chosen = {"components": components, "interactions": products}
    curves = {"error": errors.tolist(), "importance": fits[0][3]}
    return Fit(scorer, scale, held_out, correct, chosen, curves)
