"""Classifiers that follow scikit-learn. Naming one imports scikit-learn; scoring never does."""

from typing import TYPE_CHECKING

from wce.base.lazy import lazy_names

if TYPE_CHECKING:
    from wce.classifiers.naive_bayes import SmoothedNaiveBayes
    from wce.classifiers.plsda import PLSDA

__all__ = ["PLSDA", "SmoothedNaiveBayes"]

__getattr__, __dir__ = lazy_names(__name__, {"plsda": "PLSDA", "naive_bayes": "SmoothedNaiveBayes"})
