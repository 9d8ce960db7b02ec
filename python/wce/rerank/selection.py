"""Picks a learner's setting by cross-validation, and declines to rerank if it gains nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Floats, Numbers, Starts
from wce.base.options import choice, number, seed_of, whole
from wce.base.parallel import one_blas_thread, ordered_map
from wce.classifiers.folds import assign_folds
from wce.errors import OptionError
from wce.rerank.dataset import Dataset
from wce.rerank.learners import LEARNERS, Problem

FOLDS = 5
# The best of several settings gains a little by luck, so a gain must also pass this two-sided test.
LARGEST_P_VALUE = 0.1


@dataclass(frozen=True)
class Tuning:
    learner: str
    groups: list[str]
    setting: float | None
    good: float
    bad: float
    min_lists: int
    always_rerank: bool
    seed: int

    def __post_init__(self) -> None:
        choice("learner", self.learner, LEARNERS)
        whole("min_lists", self.min_lists, 1)
        seed_of(self.seed)
        if self.setting is not None:
            number("setting", self.setting, 0, 1e6)
        for name, size in {"good": self.good, "bad": self.bad}.items():
            if 0.5 < number(name, size, 1e-6) < 1 or (size > 1 and size % 1):
                raise OptionError(f"--{name} is {size}; give a share up to 0.5, or a whole number")


@dataclass(frozen=True)
class Tuned:
    """`weights` are all 0 if the decoder's order is kept. `effects` are in units of each spread."""

    weights: Floats
    effects: Floats
    facts: dict[str, Any]


def fit(data: Dataset, lists: Numbers, plan: Tuning, threads: int) -> Tuned:
    """It reads the features and the references of `lists`, and of no others."""
    method, wanted = LEARNERS[plan.learner], data.columns_of(plan.groups)
    grid = method.grid if plan.setting is None else (plan.setting,)
    base = data.base if "decoder" in plan.groups else None

    def problem(lists: Numbers) -> Problem:
        factors = _core.column_factors(data.rows, lists, plan.min_lists) * wanted
        quality, statistics = data.quality._deltas(lists), data.quality.statistics
        return Problem(
            data.rows, lists, factors, quality, statistics, base, plan.good, plan.bad, plan.seed
        )

    facts: dict[str, Any] = {"learner": plan.learner, "sentences": len(lists), "seed": plan.seed}
    best, gains = 0, True
    with one_blas_thread():
        if len(grid) > 1 or not plan.always_rerank:
            folds = assign_folds(data.family[lists], plan.seed, FOLDS)

            def held_out(fold: int) -> list[Starts]:
                path = method.path(problem(lists[folds != fold]), grid)
                return [data.choose(lists[folds == fold], weights) for weights in path]

            chosen = np.hstack(list(ordered_map(held_out, range(int(folds.max()) + 1), threads)))
            scores = [data.quality._score(rows) for rows in chosen]
            best = int(np.argmax(scores))
            first = data.rows.list_starts[lists[np.argsort(folds, kind="stable")]]
            baseline = data.quality._score(first)
            p_value = data.quality._p_value(chosen[best], first, 2000, plan.seed)
            facts |= {"first_bleu": baseline, "held_out_bleu": scores[best], "p_value": p_value}
            gains = scores[best] > baseline and p_value <= LARGEST_P_VALUE
        facts[method.setting] = grid[best]
        if not gains and not plan.always_rerank:
            return Tuned(np.zeros(data.rows.width), np.zeros(data.rows.width), facts)
        final = problem(lists)
        *_, weights = method.path(
            final, grid[: best + 1] if method.setting == "penalty" else [grid[best]]
        )
    return Tuned(weights, weights / np.where(final.factors > 0, final.factors, 1), facts)
