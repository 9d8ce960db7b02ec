"""Measuring confidences against labels."""

from wce.classifiers.measures import Measures, measure
from wce.evaluation.experiments import experiment
from wce.evaluation.rerankers import RerankerResults, compare_rerankers
from wce.evaluation.results import Results
from wce.evaluation.reviews import ReviewMeasures
from wce.evaluation.scores import Comparison, compare, evaluate

__all__ = [
    "Comparison",
    "Measures",
    "RerankerResults",
    "Results",
    "ReviewMeasures",
    "compare",
    "compare_rerankers",
    "evaluate",
    "experiment",
    "measure",
]
