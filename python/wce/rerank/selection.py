"""Picks a learner's setting by cross-validation, and declines to rerank if it gains nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Floats, Numbers, Starts
from wce.base.options import choice
from wce.base.parallel import one_blas_thread, ordered_map
from wce.classifiers.folds import assign_folds
from wce.errors import OptionError
from wce.rerank.dataset import ENGINE, Dataset
from wce.rerank.learners import LEARNERS, Problem
from wce.rerank.options import Group, Tuning

FOLDS = 5
# The best of several settings gains a little by luck, so a gain must also pass this two-sided test.
LARGEST_P_VALUE = 0.1
# The penalty that suits many weak features would drown one strong one, such as a metric's score.
# So the user's own columns, and the review's, are also tried this many times as free of it.
FREEDOMS = (1, 10, 100)
_FREEING_P_VALUE = 0.01
_REVIEWS = ("systems:risk", "systems:penalty", "systems:copies")


@dataclass(frozen=True)
class Plan:
    """A learner, the groups of features that it sees, and the options of its `Tuning`."""

    learner: str
    groups: list[Group]
    options: Tuning

    def __post_init__(self) -> None:
        choice("learner", self.learner, LEARNERS)
        for name, size in {"good": self.options["good"], "bad": self.options["bad"]}.items():
            if size > 0.5 and size % 1:
                raise OptionError(f"--{name} is {size}; give a share up to 0.5, or a whole number")


@dataclass(frozen=True)
class Tuned:
    """`effects` are in units of each spread. Unless it `reranks`, the weights are the baseline."""

    weights: Floats
    effects: Floats
    facts: dict[str, Any]
    reranks: bool


def fit(data: Dataset, lists: Numbers, plan: Plan, threads: int) -> Tuned:
    """Fits a reranker to these `lists`, and reads the features and references of no others."""
    options, seed = plan.options, plan.options["seed"]
    method, wanted = LEARNERS[plan.learner], data.columns_of(plan.groups)
    grid = method.grid if (setting := options.get("setting")) is None else (setting,)
    is_rated = data.quality.statistics is None
    # Ratings are too noisy to choose among the bolder penalties by.
    grid = grid[:2] if is_rated and method.setting == "penalty" else grid
    base = data.base if "decoder" in plan.groups else None

    is_own = (data.columns_of(["columns"]) | np.isin(data.names, _REVIEWS)) & wanted
    freedoms = FREEDOMS if is_own.any() and method.setting == "penalty" and not setting else (1,)

    def problem(lists: Numbers, freedom: float) -> Problem:
        factors = _core.column_factors(data.rows, lists, options["min_lists"]) * wanted
        factors[is_own] *= freedom
        quality, statistics = data.quality._deltas(lists), data.quality.statistics
        start, shares = data.best_engines(lists, plan.groups), (options["good"], options["bad"])
        return Problem(data.rows, lists, factors, quality, statistics, base, *shares, seed, start)

    facts: dict[str, Any] = {"learner": plan.learner, "sentences": len(lists), "seed": seed}
    best, gains, baseline = 0, True, data.best_engines(lists, plan.groups)
    if baseline.any():
        facts["best_engine"] = data.names[baseline.argmax()].removeprefix(ENGINE)
    with one_blas_thread():
        if len(grid) > 1 or not options.get("always_rerank"):
            folds = assign_folds(data.family[lists], seed, FOLDS)

            def held_out(fold: int) -> list[Starts]:
                own = lists[folds != fold]
                path = [data.best_engines(own, plan.groups)]
                path += [it for free in freedoms for it in method.path(problem(own, free), grid)]
                return [data.choose(lists[folds == fold], weights) for weights in path]

            first, *chosen = np.hstack(
                list(ordered_map(held_out, range(int(folds.max()) + 1), threads))
            )
            if not baseline.any():
                first = data.rows.list_starts[lists[np.argsort(folds, kind="stable")]]
            before, *scores = map(data.quality._score, [first, *chosen])
            best, cautious = int(np.argmax(scores)), int(np.argmax(scores[: len(grid)]))
            # More freedom is taken only for a clear gain, since it also fits noise.
            if data.quality._p_value(chosen[best], chosen[cautious], 2000, seed) > _FREEING_P_VALUE:
                best = cautious
            p_value = data.quality._p_value(chosen[best], first, 2000, seed)
            if is_rated:
                facts |= {"baseline_penalty": -before, "held_out_penalty": -scores[best]}
            else:
                facts |= {"first_bleu": before, "held_out_bleu": scores[best]}
            facts["p_value"] = p_value
            # What is held near the best engine risks little, and a sample seldom proves its gain.
            is_cautious = is_rated and plan.learner == "log-linear" and bool(baseline.any())
            gains = scores[best] > before and (is_cautious or p_value <= LARGEST_P_VALUE)
        freedom, best = freedoms[best // len(grid)], best % len(grid)
        facts[method.setting] = grid[best]
        facts |= {"freedom": freedom} if len(freedoms) > 1 else {}
        if not gains and not options.get("always_rerank"):
            facts |= {"keeps_best_engine": True} if baseline.any() else {}
            return Tuned(baseline, baseline, facts, False)
        final = problem(lists, freedom)
        *_, weights = method.path(
            final, grid[: best + 1] if method.setting == "penalty" else [grid[best]]
        )
    return Tuned(
        weights, weights / np.where(final.factors > 0, final.factors, 1), facts, bool(weights.any())
    )
