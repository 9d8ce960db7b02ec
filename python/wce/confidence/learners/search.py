"""How learners pick their settings, and what they give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats
from wce.classifiers.logistic import calibration_of
from wce.confidence.examples import Predictor


@dataclass(frozen=True)
class Fit:
    """`held_out` outputs go with the labels in `correct`. `curves` is for figures.

    `raters` is what else a learner of ratings has found: severity, engines and risk. A learner
    picks the output to `cut` at itself where one threshold must serve several groups of rows.
    """

    scorer: Predictor
    scale: float
    held_out: Floats
    correct: Bools
    chosen: dict[str, Any]
    curves: dict[str, list[float]] = field(default_factory=dict)
    raters: _core.Raters | None = None
    cut: float | None = None


def calibrated_error(outputs: Floats, correct: Bools) -> float:
    """Gives the mean squared error after calibration, since raw odds can be far too sure."""
    return float(np.mean((calibration_of(outputs, correct)(outputs) - correct) ** 2))


def descend(grid: Mapping[str, Sequence[Any]], error: Callable[..., float]) -> dict[str, Any]:
    """From the first value of each setting, changes one at a time until none helps."""
    error = cache(error)
    best = {name: values[0] for name, values in grid.items()}
    while True:
        before = dict(best)
        for name, values in grid.items():
            best[name] = min([best[name], *values], key=lambda it: error(**best | {name: it}))
        if best == before:
            return best
