"""Boosted trees, at the scale that PLS-DA picks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Singles
from wce.base.parallel import ordered_map, thread_count
from wce.classifiers import trees
from wce.classifiers.linear import linear
from wce.classifiers.logistic import calibration_of
from wce.confidence.examples import Examples
from wce.confidence.learners import pls
from wce.confidence.learners.search import Fit, calibrated_error, descend

RATE = 0.04
ROUNDS = (25, 50, 100, 150, 200, 300, 400, 500, 600)
# Trees follow a smooth trend badly on little data, so PLS-DA's log-odds may be added to theirs.
GRID: dict[str, Sequence[Any]] = {"rounds": ROUNDS, "linear_weight": (0.0, 0.5, 1.0)}


def learn(examples: Examples) -> Fit:
    line = pls.learn(examples, every_word=True)
    rows = examples.rows(line.scale)
    slope = calibration_of(line.held_out, line.correct).slope

    def grown(held: Bools, rounds: int) -> tuple[Any, _core.WordRates, Singles]:
        """The trees and the word rates without the held rows, and those rows' values."""
        words, correct = rows.words[~held], rows.correct[~held]
        rates, own, others = _core.fit_word_rates(words, correct, rows.words[held])
        booster = trees.grow(
            np.hstack([rows.values[~held], own]), correct, rounds, RATE, examples.seed
        )
        return booster, rates, np.hstack([rows.values[held], others])

    def held_out(held: Bools) -> Floats:
        booster, _, values = grown(held, ROUNDS[-1])
        return trees.staged_outputs(booster, values, ROUNDS)

    masks = [rows.folds == fold for fold in range(examples.fold_count)]
    outputs = np.empty((len(ROUNDS), len(rows.correct)))
    threads = thread_count(examples.workers.threads)
    for held, found in zip(masks, ordered_map(held_out, masks, threads), strict=True):
        outputs[:, held] = found

    def blend(rounds: int, linear_weight: float) -> Floats:
        return np.asarray(outputs[ROUNDS.index(rounds)] + linear_weight * slope * line.held_out)

    chosen = descend(GRID, lambda **settings: calibrated_error(blend(**settings), rows.correct))
    booster, rates, _ = grown(np.zeros_like(rows.correct), chosen["rounds"])
    factor, whole = chosen["linear_weight"] * slope, line.scorer
    assert isinstance(whole, _core.Linear)
    part = linear(factor * np.array(whole.weights), factor * whole.intercept)
    scorer = _core.Boosted(part, trees.forest_of(booster, chosen["rounds"]), rates)
    return Fit(scorer, line.scale, blend(**chosen), rows.correct, chosen)
