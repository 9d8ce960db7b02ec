"""PLS-DA as a scikit-learn classifier."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from wce import _core
from wce.base.arrays import Floats
from wce.base.options import whole
from wce.classifiers.base import BinaryClassifier
from wce.classifiers.pls import Moments, Path
from wce.errors import InputError


class PLSDA(BinaryClassifier):
    """Partial least squares discriminant analysis: a regression on labels of 0 and 1.

    `scale` gives each column unit variance first. `interactions` adds the product of each pair
    of columns, squares too, in the order of `numpy.triu_indices`; they are never stored.

    After `fit`, `X @ coef_.ravel() + intercept_` is the regression's prediction, in the units of
    `X`. `n_components_` is less than `n_components` if the data has nothing left to explain.
    `x_weights_` has a column for each component, and `vip_` each feature's importance.
    """

    def __init__(self, n_components: int = 2, scale: bool = False, interactions: bool = False):
        self.n_components = n_components
        self.scale = scale
        self.interactions = interactions

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        most = whole("n_components", self.n_components, 1)
        values, positive = self._training_data(X, y, ensure_finite=False)
        [moments] = Moments.of_folds(values, positive, None, bool(self.interactions))
        # The sums show a NaN or an infinity, which saves a pass over the data.
        if not np.isfinite(moments.scatter).all():
            raise InputError("X contains NaN, infinity, or values too large to square")
        path = Path.fit(moments, min(most, len(moments.mean) - 1), self.scale)
        self.n_components_ = len(path.weights)
        self.coef_ = path.coefficients[-1:]
        self.intercept_ = path.intercepts[-1:]
        self.x_weights_ = path.weights.T
        self.vip_ = path.importance(self.n_components_)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The regression's prediction less 0.5, so that 0 parts the classes."""
        products = _core.times(self._new_data(X), self.coef_.ravel(), bool(self.interactions))
        return products + (float(self.intercept_[0]) - 0.5)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._classes_of(self.decision_function(X))
