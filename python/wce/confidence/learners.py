"""Each classifier's cross-validation: what it tries, and how it picks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wce.arrays import Bools, Floats, Folds
from wce.classifiers.pls import Moments, Path, cross_validate, total
from wce.confidence.dataset import Dataset
from wce.confidence.scorers import Linear, Scorer
from wce.options import Classifier

MOST_COMPONENTS = 40


@dataclass(frozen=True)
class Fit:
    """`held_out` has each word's output from the scorer that was fitted without its fold."""

    scorer: Scorer
    scale: float
    held_out: Floats
    chosen: dict[str, Any]


def fit_pls(data: Dataset, correct: Bools, folds: Folds) -> Fit:
    """Picks the scale and the number of components with the least held-out squared error."""
    sums = Moments.of_folds(data.table.values, correct, folds, False)
    most = min(MOST_COMPONENTS, len(data.names))
    at_scale = {scale: [it.select(data.columns(scale)) for it in sums] for scale in data.scales}
    trials = {scale: cross_validate(parts, most, False) for scale, parts in at_scale.items()}
    scale = min(trials, key=lambda scale: round(trials[scale][1][1:].min(), 12))
    paths, errors = trials[scale]
    components = 1 + int(errors[1:].round(12).argmin())

    def scorer(path: Path) -> Linear:
        return Linear(path.coefficients[components], float(path.intercepts[components]))

    values, held_out = data.values(scale), np.empty(len(correct))
    for fold, path in enumerate(paths):
        held_out[folds == fold] = scorer(path)(values[folds == fold])
    final = Path.fit(total(at_scale[scale]), components, False)
    return Fit(scorer(final), scale, held_out, {"components": components})


LEARNERS: dict[Classifier, Callable[[Dataset, Bools, Folds], Fit]] = {"pls": fit_pls}
