"""How many major errors pass unread, if segments up to some risk are let through."""

from typing import TypeAlias

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from wce.base.arrays import Bools
from wce.evaluation.pairing import Segments
from wce.evaluation.verdicts import Unit

SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
# The bounds hold all at once, so that choosing among them after seeing them costs nothing.
_LEVEL = 1 - 0.05 / len(SHARES)

Cutoff: TypeAlias = dict[str, float]


def _upper_bound(segments: Segments, passed: Bools) -> float:
    """Clopper and Pearson's, on Korn and Graubard's effective size, since errors cluster."""
    _, document = np.unique(segments.document[passed], return_inverse=True)
    if (count := int(document.max()) + 1) < 2:
        return 1.0
    rates = (segments.major / segments.ratings)[passed]
    size, rate = float(len(rates)), rates.mean()
    variance = (np.bincount(document, rates - rate) ** 2).sum() / size**2 * count / (count - 1)
    if variance > 1e-15:
        size = min(size, rate * (1 - rate) / variance)
    size *= (ndtri(_LEVEL) / stdtrit(count - 1, _LEVEL)) ** 2
    return float(betaincinv(rate * size + 1, (1 - rate) * size, _LEVEL)) if rate < 1 else 1.0


def cutoffs(segments: Segments, unit: Unit = "risk") -> list[Cutoff]:
    """Each is in the system's own `unit`. A score is better the higher it is."""
    rows = []
    for risk in np.unique(np.quantile(segments.risk, SHARES, method="inverted_cdf")):
        passed = segments.risk <= risk
        rows.append(
            {
                unit: float(0.0 - risk if unit == "score" else risk),
                "let_through": float(passed.mean()),
                "major_rate": float((segments.major / segments.ratings)[passed].mean()),
                "upper_bound": _upper_bound(segments, passed),
            }
        )
    return rows


def highest(rows: list[Cutoff], max_major_rate: float) -> Cutoff | None:
    return next((it for it in reversed(rows) if it["upper_bound"] <= max_major_rate), None)
