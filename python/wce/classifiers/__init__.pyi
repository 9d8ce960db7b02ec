from .naive_bayes import SmoothedNaiveBayes
from .plsda import PLSDA

__all__ = ["PLSDA", "SmoothedNaiveBayes"]
