"""PLS-DA as a scikit-learn classifier."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from wce import _core
from wce.base.arrays import Floats
from wce.base.options import number
from wce.classifiers.base import BinaryClassifier
from wce.classifiers.linear import linear
from wce.errors import InputError


class PLSDA(BinaryClassifier):
    """Partial least squares discriminant analysis: a regression on labels of 0 and 1.

    After `fit`, `X @ coef_.ravel() + intercept_` is the regression's prediction, in the units of
    `X`. `x_weights_` has a column for each component, and `vip_` each feature's importance.

    Parameters
    ----------
    n_components
        `n_components_` is less if the data has nothing left to explain.
    scale
        Whether to give each column unit variance first.
    interactions
        Whether to add the product of each pair of columns, squares too, in the order of
        `numpy.triu_indices`. They are never stored.

    Examples
    --------
    >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
    >>> wce.classifiers.PLSDA(1).fit(X, y).predict([[0.7, 0.5]]).tolist()
    [1]
    """

    def __init__(self, n_components: int = 2, scale: bool = False, interactions: bool = False):
        self.n_components = n_components
        self.scale = scale
        self.interactions = interactions

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Trains the classifier.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.
        y
            The class of each row. There must be two classes.

        Returns
        -------
        Self
            The classifier itself.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.PLSDA(1).fit(X, y)
        >>> model.classes_.tolist()
        [0, 1]
        """
        most = number("n_components", self.n_components, 1, kind=int)
        values, positive = self._training_data(X, y, ensure_finite=False)
        moments = _core.Moments.of([(values, positive, None)], 1, bool(self.interactions))
        # The sums show a NaN or an infinity, which saves a pass over the data.
        if not moments.is_finite():
            raise InputError("X contains NaN, infinity, or values too large to square")
        weights, intercept, directions, importance = moments.fit(most, bool(self.scale))
        self.coef_, self.intercept_ = np.array([weights]), np.array([intercept])
        self.n_components_, self.x_weights_ = len(directions), directions.T
        self.vip_ = np.array(importance)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Scores each row, so that above 0 means the second class.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.

        Returns
        -------
        ndarray
            The regression's prediction less 0.5, for each row.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.PLSDA(1).fit(X, y)
        >>> (model.decision_function([[0.7, 0.5]]) > 0).tolist()
        [True]
        """
        values = self._new_data(X)
        return linear(self.coef_.ravel(), self.intercept_[0] - 0.5, self.interactions)(values)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predicts the class of each row.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.

        Returns
        -------
        ndarray
            One of `classes_` for each row.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.PLSDA(1).fit(X, y)
        >>> model.predict([[0.7, 0.5]]).tolist()
        [1]
        """
        return self._classes_of(self.decision_function(X))
