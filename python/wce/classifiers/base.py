"""What our scikit-learn classifiers share: two classes, and a decision function."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from wce.base.arrays import Bools, Floats, Singles
from wce.errors import InputError

_LAYOUT = {"dtype": [np.float64, np.float32], "order": "C"}


class BinaryClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, ensure_finite: bool = True
    ) -> tuple[Singles | Floats, Bools]:
        """Sets `classes_`. The second class is the positive one."""
        values, labels = validate_data(self, X, y, ensure_all_finite=ensure_finite, **_LAYOUT)
        if labels.dtype.kind in "biu" and int(labels.max()) - int(labels.min()) == 1:
            # Sorting the labels would take a large part of the fit's time.
            self.classes_ = np.array([labels.min(), labels.max()])
        else:
            check_classification_targets(labels)
            self.classes_ = np.unique(labels)
        if len(self.classes_) == 1:
            raise InputError("the labels are all of one class, and training needs two")
        if len(self.classes_) > 2:
            raise InputError("Only binary classification is supported.")
        return values, labels == self.classes_[1]

    def _new_data(self, X: ArrayLike) -> Singles | Floats:
        check_is_fitted(self)
        values: Floats = validate_data(self, X, reset=False, **_LAYOUT)
        return values

    def _classes_of(self, decisions: Floats) -> np.ndarray:
        return np.asarray(self.classes_[(decisions > 0).astype(int)])
