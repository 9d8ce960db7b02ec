import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, matthews_corrcoef

from wce._core import best_threshold
from wce.classifiers.folds import assign_folds, families
from wce.classifiers.logistic import calibration_of, fit_line
from wce.evaluation import measure

RNG = np.random.default_rng(0)
CONFIDENCES = RNG.random(400).round(2)
CORRECT = RNG.random(400) < CONFIDENCES**2


def test_measures():
    ok = CONFIDENCES >= 0.6
    found = measure(CORRECT, CONFIDENCES, ok)
    pairs = np.sign(CONFIDENCES[CORRECT][:, None] - CONFIDENCES[~CORRECT])
    assert found.aroc == pytest.approx((pairs.mean() + 1) / 2)
    assert (found.cer, found.baseline_cer) == ((ok != CORRECT).mean(), (~CORRECT).mean())
    assert found.mcc == pytest.approx(matthews_corrcoef(CORRECT, ok))
    assert found.f1_bad == pytest.approx(f1_score(~CORRECT, ~ok))
    assert found.f1_mult == pytest.approx(f1_score(~CORRECT, ~ok) * f1_score(CORRECT, ok))


def test_one_class_has_no_aroc_and_no_nan():
    found = measure([True, True], [0.2, 0.9], [True, True])
    assert (found.aroc, found.mcc, found.f1_bad) == (None, 0, 0)


@pytest.mark.parametrize(("criterion", "best"), [("mcc", max), ("cer", min)])
def test_no_threshold_beats_the_chosen_one(criterion, best):
    def at(threshold):
        return getattr(measure(CORRECT, CONFIDENCES, threshold <= CONFIDENCES), criterion)

    chosen = best_threshold(CONFIDENCES, CORRECT, criterion)
    assert at(chosen) == best(map(at, [*set(CONFIDENCES), 2]))


def test_calibration_recovers_a_logistic_curve():
    outputs = RNG.normal(size=50_000)
    fitted = calibration_of(outputs, RNG.random(50_000) < 1 / (1 + np.exp(1 - 2 * outputs)))
    assert (fitted.slope, fitted.intercept) == pytest.approx((2, -1), abs=0.06)


def test_calibration_rises_even_when_the_outputs_mislead():
    assert calibration_of(-CONFIDENCES, CORRECT).slope > 0


def test_a_chain_of_shared_sources_and_groups_stays_in_one_fold():
    keys = np.array([[7, 0], [7, 7], [8, 7], *([10 + it, 0] for it in range(30))])
    folds = assign_folds(families(*keys.T), seed=0)
    assert len(set(folds[:3])) == 1
    assert set(folds) == set(range(10))
    assert (folds == assign_folds(families(*keys.T), seed=0)).all()
    assert (folds != assign_folds(families(*keys.T), seed=1)).any()


def test_classes_that_do_not_overlap_get_platts_targets():
    outputs = np.array([0.0, 0, 1, 1, 1])
    assert calibration_of(outputs, outputs > 0)(outputs[1:3]).tolist() == [0.25, 0.8]


def test_the_line_is_scikit_learns_and_keeps_its_bounds():
    values, weights = RNG.normal(size=(2000, 3)) * [1, 1000, 1], RNG.random(2000)
    labels = RNG.random(2000) < 1 / (1 + np.exp(values @ [1, -0.001, 0] + 0.5))
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-9).fit(
        values, labels, weights
    )
    ours = fit_line(values, labels, weights)
    np.testing.assert_allclose(
        [*ours.slopes, ours.intercept], [*theirs.coef_[0], *theirs.intercept_], 1e-4
    )
    assert fit_line(values, labels, weights, least=0).slopes[0] == 0
