"""One tagging's comparison: which methods run, and what is measured of each."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import roc_curve

from wce.base.arrays import Bools
from wce.classifiers.measures import measure, reliability
from wce.confidence.examples import Examples
from wce.confidence.learners import learner
from wce.confidence.options import Classifier
from wce.errors import warn
from wce.evaluation import methods
from wce.evaluation.methods import Run
from wce.evaluation.options import ExperimentOptions
from wce.evaluation.score_files import Scores
from wce.evaluation.statistics import Outputs, intervals, labelled, randomization

RESAMPLES = 1000
_SHARES = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class Contest:
    """`paper` names the paper's features, of which the data may have more."""

    paper: list[str]
    scores: Mapping[str, Scores]
    options: ExperimentOptions


def _runs(
    plan: Contest, train: Examples, test: Examples, best_feature: str
) -> Iterator[tuple[str, str | None, Run]]:
    """Each method's name, the method that it is tested against, and its run."""

    def run_of(classifier: Classifier, examples: Examples) -> Run:
        return methods.run_learner(learner(classifier), examples, test)

    yield "Best single feature", None, methods.run_feature(best_feature, train, test)
    without_history = [name for name in plan.paper if name[0] not in "123"]
    for names in [without_history] * (without_history != plan.paper) + [plan.paper]:
        narrowed = replace(train, names=names)
        bayes, pls = f"Naive Bayes, {len(names)} features", f"PLS-DA, {len(names)} features"
        yield bayes, None, run_of("naive-bayes", narrowed)
        yield pls, bayes, (run := run_of("pls", narrowed))
    if plan.options.get("interactions"):
        paired = replace(narrowed, interactions=True)
        yield f"{pls} and pairs", pls, run_of("pls", paired)
    count = len(train.names)
    if train.names != plan.paper:
        yield f"PLS-DA, {count} features", pls, run_of("pls", train)
    if plan.options["classifier"] == "boosted":
        boosted = run_of("boosted", train)
        yield f"Boosted trees, {count} features", pls, boosted
    for name, estimator in plan.options.get("estimators", {}).items():
        learn = partial(methods.learn_estimator, estimator, run.chosen["scale"])
        yield name, pls, methods.run_learner(learn, train, test)
    for name, scores in plan.scores.items():
        yield name, pls, methods.run_scores(scores, train, test)


def _curves(run: Run, correct: Bools) -> dict[str, Any]:
    """Each is sampled at every hundredth of its x axis."""
    curves: dict[str, Any] = dict(run.curves)
    if correct.any() and not correct.all():
        kept_wrong, kept_right, _ = roc_curve(correct, run.outputs.confidences)
        curves["roc"] = np.interp(_SHARES, kept_wrong, kept_right).tolist()
        reviewed = 1 - kept_wrong * (~correct).mean() - kept_right * correct.mean()
        curves["found"] = np.interp(_SHARES, reviewed[::-1], 1 - kept_wrong[::-1]).tolist()
    if run.probabilities is not None:
        curves["reliability"] = reliability(
            run.probabilities, correct, np.ones(len(correct))
        ).tolist()
    return curves


def study(
    plan: Contest, train: Examples, test: Examples, done: Callable[[], object]
) -> dict[str, Any]:
    """The test labels are used only after a method has run."""
    correct = test.rows(test.scales[0]).correct
    arocs = methods.feature_arocs(replace(train, names=plan.paper))
    labels = labelled(correct, test.lengths)
    runs: dict[str, Outputs] = {}
    rows = []
    for name, against, run in _runs(plan, train, test, max(arocs, key=arocs.__getitem__)):
        outputs = runs[name] = run.outputs.at(plan.options.get("threshold_for"))
        at_mcc = measure(correct, outputs.confidences, outputs.ok_for_mcc)
        if name in plan.scores and at_mcc.aroc is not None and at_mcc.aroc < 0.5:
            message = f"{name} has an AROC below 0.5; higher scores must mean more likely correct"
            warn(message)
        rival = runs[against] if against else None
        rows.append(
            {
                "name": name,
                "aroc": at_mcc.aroc,
                "cer": float((outputs.ok_for_cer != correct).mean()),
                "mcc": at_mcc.mcc,
                "f1_bad": at_mcc.f1_bad,
                "f1_mult": at_mcc.f1_mult,
                "intervals": intervals(labels, outputs, RESAMPLES, train.seed),
                "against": against,
                "p_values": rival
                and randomization(labels, outputs, rival, plan.options["trials"], train.seed),
                "chosen": run.chosen,
                "curves": _curves(run, correct),
            }
        )
        done()
    return {"baseline_cer": float((~correct).mean()), "feature_arocs": arocs, "methods": rows}
