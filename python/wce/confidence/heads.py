"""From a learner's fit to a calibration and a threshold."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Floats
from wce.classifiers.logistic import calibration_of
from wce.classifiers.measures import measure
from wce.confidence.learners.search import Fit
from wce.confidence.options import Criterion


def _percentiles(confidences: Floats) -> list[float]:
    found: list[float] = np.percentile(confidences, range(101)).round(6).tolist()
    return found


def head_of(fit: Fit, criterion: Criterion) -> tuple[_core.Head, dict[str, Any]]:
    """Calibrates a fit and picks its threshold. It also gives what there is to say of the fit."""
    assert isinstance(fit.scorer, _core.Scorer), "a model file can keep no other predictor"
    calibration = calibration_of(fit.held_out, fit.correct)
    confidences = calibration(fit.held_out)
    threshold = _core.best_threshold(confidences, fit.correct, criterion)
    if fit.cut is not None:
        own = float(calibration(np.array([fit.cut]))[0])
        threshold = own if criterion == "mcc" else min(threshold, own)
    head = _core.Head(
        fit.scorer,
        calibration,
        threshold,
        percentiles=_percentiles(confidences),
        wrong_percentiles=_percentiles(confidences[~fit.correct]),
    )
    measures = asdict(measure(fit.correct, confidences, confidences >= threshold))
    return head, fit.chosen | {"cross_validated": measures}
