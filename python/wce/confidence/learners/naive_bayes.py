"""Smoothed naive Bayes. Its settings are tuned one at a time."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats
from wce.base.parallel import one_blas_thread, thread_count
from wce.confidence.examples import Examples
from wce.confidence.learners.search import Fit, calibrated_error, descend

GRID: dict[str, Sequence[Any]] = {
    "min_count": (20, 2, 5, 10, 50, 150, 500, 10**9),
    "bins": (8, 2, 3, 4, 6, 12, 16, 32, 64),
    "discount": (0.5, 0.1, 0.3, 0.7, 0.9),
}


def learn(examples: Examples) -> Fit:
    rows_at, threads = lru_cache(1)(examples.rows), thread_count(examples.workers.threads)

    def held_out(scale: float, **settings: Any) -> tuple[Floats, Bools]:
        rows = rows_at(scale)
        outputs = rows.held_out(
            lambda it: _core.fit_bayes(*rows[:3], rows.folds != it, **settings), threads
        )
        return outputs, rows.correct

    with one_blas_thread():
        chosen = descend(
            GRID | {"scale": examples.scales}, lambda **it: calibrated_error(*held_out(**it))
        )
    scale = chosen.pop("scale")
    rows = rows_at(scale)
    scorer = _core.fit_bayes(*rows[:3], np.ones_like(rows.correct), **chosen)
    return Fit(scorer, scale, *held_out(scale, **chosen), chosen)
