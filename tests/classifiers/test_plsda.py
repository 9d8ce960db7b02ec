from pathlib import Path

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

import wce
from tests.support import LISTS, REFERENCE
from wce import _core
from wce.classifiers import PLSDA

GOLDEN = Path(__file__).parent / "golden"
DATA = np.loadtxt(GOLDEN / "data.csv", delimiter=",")
X, Y = DATA[:, 1:], DATA[:, 0]


@parametrize_with_checks([PLSDA(), PLSDA(3, scale=True, interactions=True)])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("row", np.loadtxt(GOLDEN / "coefficients.csv", delimiter=","))
def test_equals_r(row):
    fitted = PLSDA(int(row[1]), scale=bool(row[0])).fit(X, Y)
    np.testing.assert_allclose([*fitted.intercept_, *fitted.coef_[0]], row[2:], rtol=1e-7)


def check_against_scikit_learn(values, labels, components, scale):
    values = values.astype(float)
    ours = PLSDA(components, scale=scale).fit(values, labels)
    expected = PLSRegression(components, scale=scale).fit(values, labels).predict(values)
    np.testing.assert_allclose(values @ ours.coef_.ravel() + ours.intercept_, expected, atol=1e-6)
    np.testing.assert_allclose(ours.decision_function(values), expected - 0.5, atol=1e-6)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("components", [1, 3, 6])
def test_equals_scikit_learn_on_columns_of_very_different_scales(components, scale):
    check_against_scikit_learn(X + 1e5, Y, components, scale)


@pytest.mark.parametrize("components", [2, 10, 20])
def test_equals_scikit_learn_on_real_features(components):
    features = wce.featurize(LISTS)
    best = [sentence.text for sentence in wce.score_corpus(LISTS)]
    correct = np.concatenate(wce.tag(best, REFERENCE)) == "OK"
    check_against_scikit_learn(features.values, correct, components, False)


def test_interactions_equal_the_stored_products():
    small = X[:, :4]
    left, right = np.triu_indices(4)
    stored = PLSDA(5).fit(np.hstack([small, small[:, left] * small[:, right]]), Y)
    np.testing.assert_allclose(PLSDA(5, interactions=True).fit(small, Y).coef_, stored.coef_)


@pytest.mark.parametrize("scale", [False, True])
def test_constant_features_give_the_base_rate(scale):
    fitted = PLSDA(2, scale=scale).fit(np.full((80, 3), 0.1), Y)
    assert fitted.n_components_ == 0
    assert fitted.decision_function([[1, 2, 3]]) == pytest.approx(Y.mean() - 0.5)


def test_one_class_is_refused():
    with pytest.raises(wce.InputError, match="one class"):
        PLSDA().fit(X, np.ones(80, bool))


def test_cross_validation_from_sums_equals_refitting():
    folds = (np.arange(80) % 7).astype(np.uint8)
    values = np.ascontiguousarray(X)
    errors = _core.Moments.of([(values, Y > 0, folds)], 7, False).errors(4, False)
    for components in range(1, 5):
        held_out = np.empty(80)
        for held in (folds == fold for fold in range(7)):
            fitted = PLSRegression(components, scale=False).fit(X[~held], Y[~held])
            held_out[held] = fitted.predict(X[held])
        assert errors[components] == pytest.approx(np.mean((held_out - Y) ** 2))
