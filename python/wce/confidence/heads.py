"""From a learner's fit to a calibration and a threshold."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wce import _core
from wce.classifiers.logistic import calibration_of
from wce.classifiers.measures import measure
from wce.confidence.learners.search import Fit
from wce.confidence.model import Head
from wce.confidence.options import Criterion


def head_of(fit: Fit, criterion: Criterion) -> tuple[Head, dict[str, Any]]:
    """Calibrates a fit and picks its threshold. It also gives what there is to say of the fit."""
    calibration = calibration_of(fit.held_out, fit.correct)
    confidences = calibration(fit.held_out)
    threshold = _core.best_threshold(confidences, fit.correct, criterion)
    if fit.cut is not None:
        own = float(calibration(np.array([fit.cut]))[0])
        threshold = own if criterion == "mcc" else min(threshold, own)
    percentiles = {
        name: np.percentile(values, range(101)).round(6).tolist()
        for name, values in {"all": confidences, "wrong": confidences[~fit.correct]}.items()
    }
    head = {"scorer": fit.scorer.content, "calibration": calibration.content}
    measures = asdict(measure(fit.correct, confidences, confidences >= threshold))
    head |= {"threshold": threshold, "percentiles": percentiles}
    return head, fit.chosen | {"cross_validated": measures}
