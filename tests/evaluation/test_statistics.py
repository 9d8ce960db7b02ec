from itertools import product

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from wce.evaluation.statistics import MEASURES, Outputs, intervals, labelled, randomization


def noisy(rng, labels, decimals=1):
    """The noise is partly shared within a sentence, as real errors are."""
    shared = rng.normal(size=labels.sentence[-1] + 1)[labels.sentence]
    values = (labels.correct + 0.7 * shared + rng.normal(size=len(shared))).round(decimals)
    return Outputs(values, values > 0.3, values > 0.6)


def corpus(rng, sentences):
    lengths = rng.integers(0, 12, sentences)
    return labelled(rng.random(lengths.sum()) < 0.6, lengths)


def measures(correct, confidences, ok_for_cer, ok_for_mcc):
    aroc, cer = roc_auc_score(correct, confidences), np.mean(ok_for_cer != correct)
    return np.array([aroc, cer, matthews_corrcoef(correct, ok_for_mcc)])


def test_randomization_agrees_with_full_enumeration():
    rng = np.random.default_rng(3)
    labels = corpus(rng, 8)
    systems = [noisy(rng, labels), noisy(rng, labels)]
    ours, theirs = (
        np.array([rankdata(it.confidences), it.ok_for_cer, it.ok_for_mcc]) for it in systems
    )
    differences = []
    for swaps in product([False, True], repeat=labels.sentence[-1] + 1):
        swapped = np.array(swaps)[labels.sentence]
        one, other = np.where(swapped, theirs, ours), np.where(swapped, ours, theirs)
        differences.append(abs(measures(labels.correct, *one) - measures(labels.correct, *other)))
    exact = (np.array(differences) >= differences[0] - 1e-12).mean(axis=0)
    found = randomization(labels, *systems, trials=200_000, seed=0)
    assert [found[name] for name in MEASURES] == pytest.approx(exact, abs=0.004)


def test_equally_good_systems_are_told_apart_at_the_nominal_rate():
    rng = np.random.default_rng(0)
    rejected = []
    for seed in range(1000):
        labels = corpus(rng, 80)
        found = randomization(labels, noisy(rng, labels), noisy(rng, labels), 399, seed)
        rejected.append([found[name] <= 0.05 for name in MEASURES])
    assert np.mean(rejected, axis=0) == pytest.approx([0.05] * 3, abs=0.02)


def test_the_p_value_counts_the_observed_split():
    rng = np.random.default_rng(0)
    labels = corpus(rng, 200)
    perfect, other = (
        Outputs(labels.correct * 1.0, labels.correct, labels.correct),
        noisy(rng, labels),
    )
    assert set(randomization(labels, perfect, other, 99, 0).values()) == {0.01}
    assert set(randomization(labels, other, other, 99, 0).values()) == {1}


def test_intervals_equal_scikit_learn_on_the_same_resamples():
    rng = np.random.default_rng(0)
    labels = corpus(rng, 30)
    outputs, count, draws = noisy(rng, labels), labels.sentence[-1] + 1, np.random.default_rng(5)
    found = []
    for _ in range(50):
        picked = draws.integers(0, count, count)
        rows = np.concatenate([np.flatnonzero(labels.sentence == it) for it in picked])
        found.append(measures(labels.correct[rows], *(it[rows] for it in vars(outputs).values())))
    expected = np.percentile(found, [2.5, 97.5], axis=0).T
    np.testing.assert_allclose(list(intervals(labels, outputs, 50, 5).values()), expected)
