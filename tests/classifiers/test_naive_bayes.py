import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import wce
from tests.reference import bayes
from tests.support import LISTS, REFERENCE
from wce.classifiers import SmoothedNaiveBayes


@parametrize_with_checks([SmoothedNaiveBayes()])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("bins", "discount", "min_count"), [(2, 0.5, 1), (9, 0.2, 4), (30, 0.9, 99)]
)
def test_equals_the_formulas(bins, discount, min_count):
    rng = np.random.default_rng(bins)
    rows, new_rows = rng.random((60, 3)), rng.random((25, 3)) * 1.4 - 0.2
    words, new_words = ([f"w{it}" for it in rng.geometric(0.3, size)] for size in (60, 25))
    labels = (rows[:, 0] + rng.random(60) > 1).astype(int)
    fitted = SmoothedNaiveBayes(bins, discount, min_count).fit(rows, labels, words)
    expected = [
        bayes.log_odds(rows, words, labels, row, word, bins, discount, min_count)
        for row, word in zip(new_rows, new_words, strict=True)
    ]
    assert fitted.decision_function(new_rows, new_words) == pytest.approx(expected)


@pytest.mark.parametrize("settings", [{"classifier": "naive-bayes"}, {"interactions": True}])
def test_other_classifiers_train_and_are_stored_whole(settings, tmp_path):
    model = wce.train(LISTS, references=REFERENCE, **settings)
    model.save(tmp_path / "model")
    scored = list(wce.load(tmp_path / "model").score_corpus(LISTS))
    assert scored == list(model.score_corpus(LISTS))
    assert wce.evaluate(scored, references=REFERENCE).aroc > 0.7
