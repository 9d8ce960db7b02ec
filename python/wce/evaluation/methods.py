"""The methods that an experiment compares. Each sees the test words, and never their labels."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import clone

from wce.base.arrays import Bools, Floats
from wce.classifiers.calibration import Calibration, best_threshold
from wce.confidence.dataset import Dataset
from wce.confidence.learners import Fit, Task
from wce.confidence.scorers import Predictor, Rows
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
    cer, mcc = (best_threshold(training, correct, it) for it in ("cer", "mcc"))
    calibration = Calibration.fit(training, correct)
    chosen = {"thresholds": {"cer": cer, "mcc": mcc}, "calibration": vars(calibration)}
    return Run(Outputs(test, test >= cer, test >= mcc), chosen, calibration(test))


def run_learner(learn: Callable[[Task], Fit[Predictor]], task: Task, test: Dataset) -> Run:
    fit = learn(task)
    outputs = fit.scorer(test.only(task.data.names).rows(fit.scale))
    run = _thresholded(fit.held_out, task.correct, outputs)
    return replace(run, chosen={"scale": fit.scale, **fit.chosen, **run.chosen}, curves=fit.curves)


def feature_arocs(task: Task) -> dict[str, float]:
    """Each feature's mean AROC over the folds, used as a confidence by itself."""
    values, found = task.data.rows(task.data.scales[0]).values, []
    for held in (task.folds == fold for fold in np.unique(task.folds)):
        correct = task.correct[held]
        if (good := correct.sum()) and (bad := (~correct).sum()):
            ranks = rankdata(values[held], axis=0)[correct].sum(axis=0, dtype=np.float64)
            found.append((ranks - good * (good + 1) / 2) / (good * bad))
    means = np.mean(found, axis=0) if found else np.full(values.shape[1], 0.5)
    return dict(zip(task.data.names, means.tolist(), strict=True))


def run_feature(name: str, task: Task, test: Dataset) -> Run:
    training, testing = (
        data.only([name]).rows(data.scales[0]).values[:, 0].astype(np.float64)
        for data in (task.data, test)
    )
    run = _thresholded(training, task.correct, testing)
    return replace(run, chosen={"feature": name, **run.chosen})


def estimator_learner(estimator: Any, scale: float) -> Callable[[Task], Fit[Predictor]]:
    """Any scikit-learn classifier, on the same folds as our own."""

    def fit(rows: Rows, correct: Bools) -> Predictor:
        fitted = clone(estimator).fit(rows.values, correct)
        if hasattr(fitted, "decision_function"):
            return lambda rows: np.asarray(fitted.decision_function(rows.values), np.float64)
        if hasattr(fitted, "predict_proba"):
            return lambda rows: np.asarray(fitted.predict_proba(rows.values)[:, -1], np.float64)
        return lambda rows: np.asarray(fitted.predict(rows.values), np.float64)

    def learn(task: Task) -> Fit[Predictor]:
        rows = task.data.rows(scale)
        chosen = {"estimator": " ".join(repr(estimator).split())}
        return Fit(fit(rows, task.correct), scale, task.held_out(rows, fit), chosen)

    return learn


def covering(scores: Scores, train: Dataset, test: Dataset) -> Scores:
    """Another tool's scores, checked to be for the test part or for both parts."""
    if len(scores.lines) > len(test.lengths):
        return scores.matching(np.concatenate([train.lengths, test.lengths]), "the whole corpus")
    return scores.matching(test.lengths, "the test part")


def run_scores(scores: Scores, task: Task, test: Dataset) -> Run:
    """With scores for the training part too, thresholds come from there. Else they are its own."""
    confidences, trained = scores.confidences(), len(task.correct)
    if len(scores.lines) > len(test.lengths):
        return _thresholded(confidences[:trained], task.correct, confidences[trained:])
    return Run(Outputs(confidences, scores.ok(), scores.ok()), {"thresholds": "its own"})
