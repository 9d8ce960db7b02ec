"""Smoothed naive Bayes. Its settings are tuned one at a time."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from wce import _core
from wce.base.arrays import Bools, Floats
from wce.confidence.examples import Examples
from wce.confidence.learners.search import Fit, calibrated_error, descend

GRID: dict[str, Sequence[Any]] = {
    "min_count": (20, 2, 5, 10, 50, 150, 500, 10**9),
    "bins": (8, 2, 3, 4, 6, 12, 16, 32, 64),
    "discount": (0.5, 0.1, 0.3, 0.7, 0.9),
}


def learn(examples: Examples) -> Fit:
    rows_at = lru_cache(1)(examples.rows)

    def held_out(scale: float, **settings: Any) -> tuple[Floats, Bools]:
        rows = rows_at(scale)
        outputs = rows.held_out(
            lambda it: _core.fit_bayes(*rows.only(rows.folds != it)[:3], **settings)
        )
        return outputs, rows.correct

    chosen = descend(
        GRID | {"scale": examples.scales}, lambda **it: calibrated_error(*held_out(**it))
    )
    scale = chosen.pop("scale")
    return Fit(
        _core.fit_bayes(*rows_at(scale)[:3], **chosen), scale, *held_out(scale, **chosen), chosen
    )
