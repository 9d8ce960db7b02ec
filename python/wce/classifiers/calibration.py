"""From a classifier's output to a probability, and from that to a verdict."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wce.base.arrays import Bools, Floats
from wce.base.options import Criterion
from wce.base.parallel import one_blas_thread

DECIMALS = 6


@dataclass(frozen=True)
class Calibration:
    """A rising logistic curve, after Platt (1999)."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, outputs: Floats, correct: Bools) -> Self:
        from sklearn.linear_model import LogisticRegression

        good, bad = int(correct.sum()), int((~correct).sum())
        # Platt's softened targets keep the slope finite when the classes do not overlap.
        targets = np.where(correct, (good + 1) / (good + 2), 1 / (bad + 2))
        centre, spread = float(outputs.mean()), float(outputs.std())
        # Where the classifier has found nothing, every word gets about the base rate.
        flat = cls(0.01, float(np.log((good + 1) / (bad + 1))) - 0.01 * centre)
        if spread <= 1e-12 * abs(centre):
            return flat
        with one_blas_thread():
            curve = LogisticRegression(C=1e9, tol=1e-8, solver="newton-cholesky").fit(
                np.tile((outputs - centre) / spread, 2)[:, None],
                np.repeat([True, False], len(outputs)),
                sample_weight=np.concatenate([targets, 1 - targets]),
            )
        slope = float(curve.coef_[0, 0]) / spread
        return cls(slope, float(curve.intercept_[0]) - slope * centre) if slope > 0 else flat

    def __call__(self, outputs: Floats) -> Floats:
        # This form of the logistic function cannot overflow.
        curve = np.tanh(outputs * (self.slope / 2) + self.intercept / 2)
        return (0.5 * curve + 0.5).round(DECIMALS)


def matthews(ok_kept: Floats, bad_kept: Floats, ok: Floats | float, bad: Floats | float) -> Floats:
    """MCC from the numbers of correct and wrong words that are called correct, and of all."""
    kept = ok_kept + bad_kept
    spread = np.sqrt(kept * (ok + bad - kept) * ok * bad)
    return np.asarray((ok_kept * bad - bad_kept * ok) / np.where(spread > 0, spread, np.inf))


def best_threshold(confidences: Floats, correct: Bools, criterion: Criterion) -> float:
    """Words at or above it are called correct. Ties in one criterion go by the other."""
    levels, level = np.unique(confidences, return_inverse=True)

    def at_or_above(words: Bools) -> Floats:
        counts = np.bincount(level[words], minlength=len(levels) + 1)
        return counts[::-1].cumsum(dtype=np.float64)[::-1]

    ok_kept, bad_kept = at_or_above(correct), at_or_above(~correct)
    errors = ok_kept[0] - ok_kept + bad_kept
    mcc = matthews(ok_kept, bad_kept, ok_kept[0], bad_kept[0])
    best = np.lexsort((errors, -mcc) if criterion == "mcc" else (-mcc, errors))[0]
    if best == len(levels):
        return float(np.nextafter(levels[-1], np.inf))
    if best == 0:
        return min(0.0, float(levels[0]))
    # Between two neighbouring floats, the midpoint can round down to the lower.
    middle = levels[best - 1] / 2 + levels[best] / 2
    return float(middle if middle > levels[best - 1] else levels[best])
