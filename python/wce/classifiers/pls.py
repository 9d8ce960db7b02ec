"""Partial least squares from sums, so that one pass over the data serves every fold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Folds, Indices, Singles


@dataclass(frozen=True)
class Moments:
    """The mean and the centred cross-products of some rows. The response is the last column."""

    count: int
    mean: Floats
    scatter: Floats

    @classmethod
    def of_folds(
        cls, values: Singles | Floats, response: Bools, folds: Folds | None, interactions: bool
    ) -> list[Self]:
        return [cls(*fold) for fold in _core.moments(values, response, folds, interactions)]

    def __add__(self, other: "Moments") -> "Moments":
        """Chan, Golub and LeVeque's (1979) update, which loses nothing to a large mean."""
        count, shift = self.count + other.count, other.mean - self.mean
        between = np.outer(shift, shift * (self.count * other.count / count))
        mean = self.mean + shift * (other.count / count)
        return Moments(count, mean, self.scatter + other.scatter + between)

    def select(self, columns: Indices) -> "Moments":
        kept = np.append(columns, -1)
        return Moments(self.count, self.mean[kept], self.scatter[np.ix_(kept, kept)])


@dataclass(frozen=True)
class Path:
    """The models with 0, 1, 2 and more components: row k of `coefficients` has k of them."""

    coefficients: Floats
    intercepts: Floats
    weights: Floats
    explained: Floats

    @classmethod
    def fit(cls, moments: Moments, most: int, standardize: bool) -> Self:
        """Rows past the last component that the data allows repeat that one."""
        spread = np.ones_like(moments.mean)
        if standardize:
            deviations = np.sqrt(moments.scatter.diagonal()[:-1] / max(moments.count - 1, 1))
            # A constant column can keep a deviation of rounding error, which must not be blown up.
            varies = deviations > 1e-12 * np.abs(moments.mean[:-1])
            spread[:-1] = np.where(varies, deviations, np.inf)
        weights, found, explained = _core.nipals(moments.scatter / np.outer(spread, spread), most)
        steps = np.vstack([np.zeros(len(spread) - 1), found / spread[:-1]])
        coefficients = steps[np.minimum(np.arange(most + 1), len(found))]
        intercepts = moments.mean[-1] - (coefficients * moments.mean[:-1]).sum(axis=1)
        return cls(coefficients, intercepts, weights, explained)

    def squared_errors(self, rows: Moments) -> Floats:
        """Each model's sum of squared errors on other rows."""
        residual = np.column_stack([self.coefficients, -np.ones(len(self.intercepts))])
        spread = (residual @ rows.scatter * residual).sum(axis=1)
        errors: Floats = spread + rows.count * (residual @ rows.mean + self.intercepts) ** 2
        return errors

    def importance(self, components: int) -> Floats:
        """Wold's variable importance in projection. Its squares average 1."""
        weights, explained = self.weights[:components], self.explained[:components]
        shares: Floats = explained @ weights**2 / (explained.sum() or 1.0)
        return np.asarray(np.sqrt(weights.shape[1] * shares))


def total(parts: list[Moments]) -> Moments:
    return sum(parts[1:], parts[0])


def cross_validate(folds: list[Moments], most: int, standardize: bool) -> tuple[list[Path], Floats]:
    """The path fitted without each fold, and the held-out mean squared error at each size."""
    paths = [
        Path.fit(total(folds[:held] + folds[held + 1 :]), most, standardize)
        for held in range(len(folds))
    ]
    errors = [path.squared_errors(fold) for path, fold in zip(paths, folds, strict=True)]
    return paths, np.sum(errors, axis=0) / sum(fold.count for fold in folds)
