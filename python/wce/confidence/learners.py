"""Each classifier's cross-validation: what it tries, and how it picks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from wce.base.arrays import Bools, Floats, Folds
from wce.base.extras import require
from wce.base.options import Classifier, choice
from wce.base.parallel import ordered_map
from wce.classifiers import trees
from wce.classifiers.bayes import Counts
from wce.classifiers.calibration import Calibration
from wce.classifiers.pls import Moments, Path, cross_validate, total
from wce.classifiers.word_rates import WordRates
from wce.confidence.dataset import Dataset
from wce.confidence.scorers import Bayes, Boosted, Linear, Predictor, Rows, Scorer

Learnt = TypeVar("Learnt", bound=Predictor, covariant=True)

MOST_COMPONENTS = 40
ROUNDS = (25, 50, 100, 150, 200, 300, 400, 500, 600)
# Trees follow a smooth trend badly on little data, so PLS-DA's log-odds may be added to theirs.
LINEAR_WEIGHTS = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Task:
    data: Dataset
    correct: Bools
    folds: Folds
    interactions: bool = False
    seed: int = 0
    threads: int = 1

    def held_out(self, rows: Rows, fit: Callable[[Rows, Bools], Predictor]) -> Floats:
        """Each word's output from the predictor that was fitted without its fold."""
        outputs = np.empty(len(self.correct))
        for held in (self.folds == fold for fold in range(int(self.folds.max()) + 1)):
            outputs[held] = fit(rows[~held], self.correct[~held])(rows[held])
        return outputs

    def error(self, outputs: Floats) -> float:
        """The mean squared error after calibration, since raw odds can be far too sure."""
        return float(np.mean((Calibration.fit(outputs, self.correct)(outputs) - self.correct) ** 2))


@dataclass(frozen=True)
class Fit(Generic[Learnt]):
    """`chosen` is what cross-validation picked, and `curves` is for figures."""

    scorer: Learnt
    scale: float
    held_out: Floats
    chosen: dict[str, Any]
    curves: dict[str, list[float]] = field(default_factory=dict)


class Learner(Protocol):
    def __call__(self, task: Task) -> Fit[Scorer]: ...


@dataclass(frozen=True)
class PlsChoice:
    """What sums alone decide. `without_fold` has the scorer that was fitted without each fold."""

    scorer: Linear
    scale: float
    without_fold: list[Linear]
    chosen: dict[str, Any]
    curves: dict[str, list[float]]

    def held_out(self, data: Dataset, folds: Folds) -> Floats:
        rows, outputs = data.rows(self.scale), np.empty(len(folds))
        for fold, scorer in enumerate(self.without_fold):
            outputs[folds == fold] = scorer(rows[folds == fold])
        return outputs

    def fit(self, held_out: Floats) -> Fit[Linear]:
        return Fit(self.scorer, self.scale, held_out, self.chosen, self.curves)


def choose_pls(
    layout: Dataset, wide: list[Moments], with_products: Callable[[float], list[Moments]] | None
) -> PlsChoice:
    """Picks the scale and the number of components with the least held-out squared error.

    `wide` is each fold's sums over all of `layout`'s columns, whose rows are not needed.
    `with_products` gives the sums at one scale, with the product of each pair of features.
    """

    def trial(sums: list[Moments]) -> tuple[list[Path], Floats]:
        most = min(MOST_COMPONENTS, len(sums[0].mean) - 1)
        return cross_validate(sums, most, layout.mixes_units)

    at_scale = {scale: [it.select(layout.columns(scale)) for it in wide] for scale in layout.scales}
    trials = {scale: trial(sums) for scale, sums in at_scale.items()}
    scale = min(trials, key=lambda scale: round(trials[scale][1][1:].min(), 12))
    sums, (paths, errors) = at_scale[scale], trials[scale]
    if with_products:
        sums = with_products(scale)
        paths, errors = trial(sums)
    components, interactions = 1 + int(errors[1:].round(12).argmin()), bool(with_products)

    def scorer(path: Path) -> Linear:
        intercept = float(path.intercepts[components])
        return Linear(path.coefficients[components], intercept, interactions)

    final = Path.fit(total(sums), components, layout.mixes_units)
    curves = {"error": errors.tolist(), "importance": final.importance(components).tolist()}
    chosen = {"components": components, "interactions": interactions}
    return PlsChoice(scorer(final), scale, list(map(scorer, paths)), chosen, curves)


def fit_pls(task: Task) -> Fit[Linear]:
    data, folds = task.data, task.folds

    def with_products(scale: float) -> list[Moments]:
        return Moments.of_folds(data.rows(scale).values, task.correct, folds, True)

    wide = Moments.of_folds(data.table.values, task.correct, folds, False)
    choice = choose_pls(data, wide, with_products if task.interactions else None)
    return choice.fit(choice.held_out(data, folds))


def _descend(grid: Mapping[str, Sequence[Any]], error: Callable[..., float]) -> dict[str, Any]:
    """From the first value of each setting, changes one at a time until none helps."""
    best = {name: values[0] for name, values in grid.items()}
    while True:
        before = dict(best)
        for name, values in grid.items():
            best[name] = min([best[name], *values], key=lambda it: error(**best | {name: it}))
        if best == before:
            return best


def fit_naive_bayes(task: Task) -> Fit[Bayes]:
    def fitter(bins: int, discount: float, min_count: int) -> Callable[[Rows, Bools], Bayes]:
        return lambda rows, correct: Bayes(
            Counts.fit(rows.values, rows.words(), correct, bins, discount, min_count)
        )

    @cache
    def error(scale: float, **settings: Any) -> float:
        return task.error(task.held_out(task.data.rows(scale), fitter(**settings)))

    grid: dict[str, Sequence[Any]] = {
        "min_count": (20, 2, 5, 10, 50, 150, 500, 10**9),
        "bins": (8, 2, 3, 4, 6, 12, 16, 32, 64),
        "discount": (0.5, 0.1, 0.3, 0.7, 0.9),
        "scale": task.data.scales,
    }
    chosen = _descend(grid, error)
    scale = chosen.pop("scale")
    rows, fit = task.data.rows(scale), fitter(**chosen)
    return Fit(fit(rows, task.correct), scale, task.held_out(rows, fit), chosen)


def fit_boosted(task: Task) -> Fit[Boosted]:
    """Takes the scale that PLS-DA picks. Picks the rounds, and how much of PLS-DA to add."""
    pls = fit_pls(task)
    rows, slope = task.data.rows(pls.scale), Calibration.fit(pls.held_out, task.correct).slope

    def grown(rows: Rows, correct: Bools, rounds: int) -> tuple[Any, WordRates]:
        rates, columns = WordRates.fit(rows.words(), correct)
        return trees.grow(np.hstack([rows.values, columns]), correct, rounds, task.seed), rates

    def held_out(held: Bools) -> Floats:
        booster, rates = grown(rows[~held], task.correct[~held], ROUNDS[-1])
        values = np.hstack([rows.values[held], rates(rows[held].words())])
        return trees.staged_outputs(booster, values, ROUNDS)

    masks = [task.folds == fold for fold in np.unique(task.folds)]
    outputs = np.empty((len(ROUNDS), len(task.correct)))
    for held, found in zip(masks, ordered_map(held_out, masks, task.threads), strict=True):
        outputs[:, held] = found

    def blend(rounds: int, linear_weight: float) -> Floats:
        return np.asarray(outputs[ROUNDS.index(rounds)] + linear_weight * slope * pls.held_out)

    grid: dict[str, Sequence[Any]] = {"rounds": ROUNDS, "linear_weight": LINEAR_WEIGHTS}
    chosen = _descend(grid, cache(lambda **settings: task.error(blend(**settings))))
    booster, rates = grown(rows, task.correct, chosen["rounds"])
    factor = chosen["linear_weight"] * slope
    linear = Linear(factor * pls.scorer.weights, factor * pls.scorer.intercept)
    scorer = Boosted(*trees.as_arrays(booster), booster.num_feature(), rates, linear)
    return Fit(scorer, pls.scale, blend(**chosen), chosen)


def check_classifier(classifier: Classifier) -> None:
    """Names a missing extra before the long work."""
    choice("classifier", classifier, Classifier)
    if classifier == "boosted":
        require("lightgbm", "boosted")


LEARNERS: dict[Classifier, Learner] = {
    "pls": fit_pls,
    "naive-bayes": fit_naive_bayes,
    "boosted": fit_boosted,
}
