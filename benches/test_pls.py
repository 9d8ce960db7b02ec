"""PLS-DA at the paper's size, 55,000 words by 38 features, on one thread."""

import numpy as np
import pytest
from ikpls.numpy import PLS
from threadpoolctl import threadpool_limits

import wce
from wce import _core
from wce.classifiers import PLSDA


@pytest.fixture(scope="module")
def data(split):
    """Real features: those of the three best hypotheses of each list."""
    corpus = split("en-sw")
    lists = (corpus.train + corpus.test) * 3
    judged = [it.hypotheses[min(3 * k // len(lists), len(it) - 1)] for k, it in enumerate(lists)]
    values = wce.featurize(lists, translations=judged, lexicon=corpus.lexicon).values
    correct = np.concatenate(wce.tag(judged, [it.reference for it in lists])) == "OK"
    with threadpool_limits(1):
        yield values[:55_000].astype(np.float64), correct[:55_000].astype(int)


def test_fit_against_ikpls(race, data):
    values, labels = data
    peer = PLS(algorithm=2, scale_X=False, scale_Y=False)
    fitted = race(lambda: PLSDA(20).fit(values, labels), lambda: peer.fit(values, labels, 20), 99)
    expected = peer.predict(values, 20).ravel() - 0.5
    np.testing.assert_allclose(fitted.decision_function(values), expected, atol=1e-6)


def test_ten_folds_against_one_fit(race, data):
    values, labels = data
    folds = np.random.default_rng(0).integers(0, 10, 2200, np.uint8).repeat(25)
    race(
        lambda: _core.Moments.of([(values, labels > 0, folds)], 10, False).errors(38, False),
        lambda: PLSDA(20).fit(values, labels),
        99,
    )
