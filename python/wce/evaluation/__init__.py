"""Measuring confidences against labels."""

from wce.classifiers.measures import Measures, measure
from wce.evaluation.evaluate import evaluate

__all__ = ["Measures", "evaluate", "measure"]
