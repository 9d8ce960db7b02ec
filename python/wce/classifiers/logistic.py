"""Logistic regression, for every line that is fitted to log-odds: a model's, or a calibration's."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear
from scipy.special import expit

from wce import _core
from wce.base.arrays import Bools, Floats, Singles
from wce.base.parallel import stop_if_abandoned

_MOST_STEPS = 100
# In units of a column's spread.
_LEAST_STEP = 1e-5
# Keeps Newton's step finite where columns repeat each other. It does not move the optimum.
_DAMPING = 1e-6
# Where a classifier has found nothing, its outputs keep their order and little else.
_FLAT_SLOPE = 0.01


class Line(NamedTuple):
    slopes: Floats
    intercept: float


def log_loss(odds: Floats, targets: Floats, weights: Floats) -> Floats:
    """Gives the weighted mean cross-entropy of log-odds, or of each row of them."""
    return np.asarray((np.logaddexp(0, odds) - targets * odds) @ weights / weights.sum())


def fit_line(
    values: Floats | Singles,
    targets: Floats,
    weights: Floats,
    start: Floats | float = 0.0,
    penalty: Floats | float = 0.0,
    least: Floats | float = -np.inf,
) -> Line:
    """Fits a line to add to the log-odds `start`, by Newton's method. Targets may be shares.

    `penalty` is on each slope in units of its column's spread, and `least` bounds each slope.
    """
    is_constant, shares = np.ptp(values, axis=0) == 0, weights / weights.sum()
    centre = np.where(is_constant, values[0], values.mean(axis=0))
    spread = np.where(is_constant, 1, values.std(axis=0))
    design = np.column_stack([(values - centre) / spread, np.ones(len(values), values.dtype)])
    ridge, lower = np.append(penalty * np.ones_like(spread), 0), np.append(least * spread, -np.inf)

    def odds_and_loss(line: Floats) -> tuple[Floats, float]:
        odds = (design @ line.astype(design.dtype)).astype(float) + start
        return odds, log_loss(odds, targets, weights) + ridge @ line**2 / 2

    line = np.maximum(0, lower)
    odds, loss = odds_and_loss(line)
    for _ in range(_MOST_STEPS):
        stop_if_abandoned()
        expected = expit(odds)
        gradient = (shares * (expected - targets)).astype(design.dtype) @ design + ridge * line
        scaled = design * np.sqrt(shares * expected * (1 - expected)).astype(design.dtype)[:, None]
        root = np.linalg.cholesky(scaled.T @ scaled + np.diag(ridge + _DAMPING))
        step = lsq_linear(
            root.T, -np.linalg.solve(root, gradient), (lower - line, np.inf), "bvls"
        ).x
        while (tried := odds_and_loss(line + step))[1] > loss and np.abs(step).max() > _LEAST_STEP:
            step /= 2
        line, (odds, loss) = line + step, tried
        if np.abs(step).max() <= _LEAST_STEP:
            break
    slopes = line[:-1] / spread
    return Line(slopes, float(line[-1] - slopes @ centre))


def calibration_of(outputs: Floats, correct: Bools) -> _core.Calibration:
    """Fits a rising curve from a classifier's outputs to probabilities, after Platt (1999)."""
    good, bad = correct.sum(), (~correct).sum()
    base = float(np.log((good + 1) / (bad + 1)))
    # Platt's softened targets keep the slope finite when the classes do not overlap.
    targets = np.where(correct, (good + 1) / (good + 2), 1 / (bad + 2))
    (slope,), intercept = fit_line(outputs[:, None], targets, np.ones(len(outputs)), base)
    if slope <= 0 or outputs.std() <= 1e-12 * abs(outputs.mean()):
        slope, intercept = _FLAT_SLOPE, -_FLAT_SLOPE * outputs.mean()
    return _core.Calibration(slope, base + intercept)
