"""Measuring confidences against labels."""

from wce.classifiers.measures import Measures, measure
from wce.evaluation.scores import evaluate

__all__ = ["Measures", "evaluate", "measure"]
