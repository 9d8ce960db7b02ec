"""The methods that an experiment compares. Each sees the test words, and never their labels."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from wce import _core
from wce.base.arrays import Bools, Floats
from wce.classifiers.logistic import calibration_of
from wce.classifiers.measures import Ranked
from wce.confidence.examples import Examples, Predictor, Rows
from wce.confidence.learners.search import Fit
from wce.evaluation.score_files import Scores
from wce.evaluation.statistics import Outputs


@dataclass(frozen=True)
class Run:
    """A method's outputs for the test words, with all that it chose on the training part."""

    outputs: Outputs
    chosen: dict[str, Any]
    probabilities: Floats | None = None
    curves: dict[str, list[float]] = field(default_factory=dict)


def _thresholded(training: Floats, correct: Bools, test: Floats) -> Run:
    """Verdicts come before calibration, whose rounding would add ties."""
    cer = _core.best_threshold(training, correct, "cer")
    mcc = _core.best_threshold(training, correct, "mcc")
    calibration = calibration_of(training, correct)
    chosen = {
        "thresholds": {"cer": cer, "mcc": mcc},
        "calibration": {"slope": calibration.slope, "intercept": calibration.intercept},
    }
    return Run(Outputs(test, test >= cer, test >= mcc), chosen, calibration(test))


def run_learner(learn: Callable[[Examples], Fit], train: Examples, test: Examples) -> Run:
    fit = learn(train)
    outputs = fit.scorer(*replace(test, names=train.names).rows(fit.scale)[:2])
    run = _thresholded(fit.held_out, fit.correct, outputs)
    return replace(run, chosen={"scale": fit.scale, **fit.chosen, **run.chosen}, curves=fit.curves)


def feature_arocs(train: Examples) -> dict[str, float]:
    """Each feature's mean AROC over the folds, used as a confidence by itself."""
    rows, found = train.rows(train.scales[0]), []
    for values, _, correct, _ in (rows.only(rows.folds == it) for it in range(train.fold_count)):
        if correct.any() and not correct.all():
            found.append([Ranked(column).aroc(correct) for column in values.T])
    means = np.mean(found, axis=0) if found else np.full(len(train.names), 0.5)
    return dict(zip(train.names, means.tolist(), strict=True))


def run_feature(name: str, train: Examples, test: Examples) -> Run:
    own, held = (replace(it, names=[name]).rows(it.scales[0]) for it in (train, test))
    run = _thresholded(own.values[:, 0].astype(float), own.correct, held.values[:, 0].astype(float))
    return replace(run, chosen={"feature": name, **run.chosen})


def learn_estimator(estimator: Any, scale: float, train: Examples) -> Fit:
    """Any scikit-learn classifier, on the same folds as our own."""

    def fit(rows: Rows) -> Predictor:
        fitted = clone(estimator).fit(rows.values, rows.correct)
        if hasattr(fitted, "decision_function"):
            return lambda values, _: np.asarray(fitted.decision_function(values), np.float64)
        if hasattr(fitted, "predict_proba"):
            return lambda values, _: np.asarray(fitted.predict_proba(values)[:, -1], np.float64)
        return lambda values, _: np.asarray(fitted.predict(values), np.float64)

    rows, chosen = train.rows(scale), {"estimator": " ".join(repr(estimator).split())}
    held_out = rows.held_out(lambda fold: fit(rows.only(rows.folds != fold)))
    return Fit(fit(rows), scale, held_out, rows.correct, chosen)


def covering(scores: Scores, train: Examples, test: Examples) -> Scores:
    """Another tool's scores, checked to be for the test part or for both parts."""
    if len(scores.lines) > len(test.lengths):
        return scores.matching(np.concatenate([train.lengths, test.lengths]), "the whole corpus")
    return scores.matching(test.lengths, "the test part")


def run_scores(scores: Scores, train: Examples, test: Examples) -> Run:
    """With scores for the training part too, thresholds come from there. Else they are its own."""
    confidences = scores.confidences()
    if len(scores.lines) > len(test.lengths):
        correct = train.rows(train.scales[0]).correct
        return _thresholded(confidences[: len(correct)], correct, confidences[len(correct) :])
    return Run(Outputs(confidences, scores.ok(), scores.ok()), {"thresholds": "its own"})
