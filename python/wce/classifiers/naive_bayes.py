"""Smoothed naive Bayes as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from wce import _core
from wce.base.arrays import Floats, Texts
from wce.base.options import number
from wce.classifiers.base import BinaryClassifier
from wce.errors import InputError


def _words(words: Iterable[str] | None, rows: int) -> Texts:
    # Quoted, since a scorer keeps its words a line each.
    listed = [""] * rows if words is None else [repr(str(it)) if it else "" for it in words]
    if len(listed) != rows:
        raise InputError(f"{len(listed)} words for {rows} rows")
    return np.array(listed, object)


class SmoothedNaiveBayes(BinaryClassifier):
    """Naive Bayes on binned features, with absolute discounting.

    Parameters
    ----------
    bins
        The number of bins of equal width into which each feature is cut.
    discount
        What is subtracted from each count that was seen, to leave some probability for unseen bins.
    min_count
        Given the `words` of the rows, each word seen this often gets a model of its own, which
        backs off to the one for all words.

    Examples
    --------
    >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
    >>> wce.classifiers.SmoothedNaiveBayes(2).fit(X, y).predict([[0.7, 0.5]]).tolist()
    [1]
    """

    def __init__(self, bins: int = 8, discount: float = 0.5, min_count: int = 20) -> None:
        self.bins = bins
        self.discount = discount
        self.min_count = min_count

    def fit(self, X: ArrayLike, y: ArrayLike, words: Iterable[str] | None = None) -> Self:
        """Trains the classifier.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.
        y
            The class of each row. There must be two classes.
        words
            The word of each row, if frequent words are to have models of their own.

        Returns
        -------
        Self
            The classifier itself.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.SmoothedNaiveBayes(2).fit(X, y)
        >>> model.classes_.tolist()
        [0, 1]
        """
        bins = number("bins", self.bins, 1, 4096, int)
        min_count = number("min_count", self.min_count, 1, kind=int)
        discount = number("discount", self.discount, 0.001, 0.999)
        values, positive = self._training_data(X, y)
        listed = _words(words, len(values))
        every_row = np.ones_like(positive)
        self.counts_ = _core.fit_bayes(
            values, listed, positive, every_row, bins, discount, min_count
        )
        return self

    def decision_function(self, X: ArrayLike, words: Iterable[str] | None = None) -> Floats:
        """Scores each row, so that above 0 means the second class.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.
        words
            The word of each row, if frequent words are to have models of their own.

        Returns
        -------
        ndarray
            The log-odds of the second class, for each row.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.SmoothedNaiveBayes(2).fit(X, y)
        >>> (model.decision_function([[0.7, 0.5]]) > 0).tolist()
        [True]
        """
        values = self._new_data(X)
        return self.counts_(values, _words(words, len(values)))

    def predict_proba(self, X: ArrayLike, words: Iterable[str] | None = None) -> Floats:
        """Gives the probability of each class.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.
        words
            The word of each row, if frequent words are to have models of their own.

        Returns
        -------
        ndarray
            A row for each row of `X`, and a column for each of `classes_`.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.SmoothedNaiveBayes(2).fit(X, y)
        >>> model.predict_proba([[0.7, 0.5]]).shape
        (1, 2)
        """
        return np.asarray(expit(np.outer(self.decision_function(X, words), [-1, 1])))

    def predict(self, X: ArrayLike, words: Iterable[str] | None = None) -> np.ndarray:
        """Predicts the class of each row.

        Parameters
        ----------
        X
            A matrix with a row for each word, and a column for each feature.
        words
            The word of each row, if frequent words are to have models of their own.

        Returns
        -------
        ndarray
            One of `classes_` for each row.

        Examples
        --------
        >>> X, y = [[0.1, 0.9], [0.2, 0.1], [0.8, 0.7], [0.9, 0.2]], [0, 0, 1, 1]
        >>> model = wce.classifiers.SmoothedNaiveBayes(2).fit(X, y)
        >>> model.predict([[0.7, 0.5]]).tolist()
        [1]
        """
        return self._classes_of(self.decision_function(X, words))
