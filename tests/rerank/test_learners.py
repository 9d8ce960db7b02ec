from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from tests.reference import rerankers as slow
from wce import _core
from wce.rerank.learners import LEARNERS, Problem, SparseRows, visiting_orders


def problem_of(features, quality):
    """`features` is lists by rows by columns. A row's matches grow with its quality."""
    count, size, width = features.shape
    matrix = csr_array(features.reshape(-1, width))
    starts = np.arange(count + 1, dtype=np.uint64) * size
    cells = matrix.indices.astype(np.uint32), matrix.data.astype(np.float32)
    rows = SparseRows(starts, matrix.indptr.astype(np.uint64), *cells, width)
    matches = np.clip(500 + 40 * quality.ravel(), 1, 999)
    lengths = 1000 + np.arange(count * size) % 3
    statistics = np.column_stack([lengths, 0 * lengths + 1001, *[matches] * 4, *[lengths] * 4])
    lists = np.arange(count, dtype=np.uint32)
    return Problem(rows, lists, np.ones(width), quality.ravel(), statistics.astype(np.uint32), 0)


def planted(seed, count, size=10):
    features = (np.random.default_rng(seed).random((count, size, 12)) < 0.4).astype(float)
    features[:, :, 0] = (
        np.random.default_rng(seed + 1).normal(size=(count, size)).astype(np.float32)
    )
    return features, features @ np.linspace(1, -1.3, 12) ** 3


FEATURES, QUALITY = planted(0, 12)
LISTS, PROBLEM = list(zip(FEATURES, QUALITY, strict=True)), problem_of(FEATURES, QUALITY)


@pytest.mark.parametrize("rule", ["perceptron", "multi-bias", "splitting", "ordinal", "winnow"])
def test_online_learners_equal_the_slow_ones_on_scaled_columns(rule):
    factors = np.random.default_rng(0).uniform(0.5, 2, 12) * (np.arange(12) != 5)
    [found] = LEARNERS[rule].path(replace(PROBLEM, factors=factors), [4])
    scaled = [(rows * factors, quality) for rows, quality in LISTS]
    expected = slow.online(rule, scaled, visiting_orders(PROBLEM, 4).reshape(4, -1))
    np.testing.assert_allclose(found, expected * factors, atol=1e-9)


def test_boosting_equals_the_slow_one():
    start, found = LEARNERS["boosting"].path(PROBLEM, [0, 25])
    assert np.flatnonzero(start).tolist() == [0]
    np.testing.assert_allclose(found, slow.boosting(LISTS, start, np.arange(12) > 0, 25), atol=1e-9)


@pytest.mark.parametrize("learner", ["svm", "log-linear"])
def test_the_optimizers_reach_the_minimum_of_the_slow_loss(learner):
    statistics = PROBLEM.statistics if learner == "log-linear" else None

    def loss(weights):
        if statistics is None:
            return slow.hinge_loss(LISTS, weights)
        return slow.expected_bleu_loss(LISTS, statistics.reshape(12, 10, 10), weights)

    somewhere = np.random.default_rng(0).normal(size=12)
    value, gradient = _core.loss_and_gradient(
        PROBLEM, statistics is not None, statistics, somewhere
    )
    assert value == pytest.approx(loss(somewhere))
    np.testing.assert_allclose(gradient, approx_fprime(somewhere, loss), atol=1e-5)
    [found] = LEARNERS[learner].path(PROBLEM, [0.01])
    centre = np.eye(12)[0] * (learner == "log-linear")
    np.testing.assert_allclose(approx_fprime(found, loss), 0.01 * (centre - found), atol=1e-3)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_planted_ranking_is_recovered(learner):
    method = LEARNERS[learner]
    *_, weights = method.path(problem_of(*planted(2, 400)), method.grid)
    features, quality = planted(4, 200)
    # Chance is 0.1.
    assert np.mean((features @ weights).argmax(axis=1) == quality.argmax(axis=1)) > 0.7


def test_only_a_bias_for_each_sentence_separates_shifted_lists():
    values = np.array([[2.0, 1.0], [6.0, 5.0], [4.0, 3.0]])
    problem = problem_of(values[:, :, None], values)
    orders = visiting_orders(problem, 3000)
    weights, mistakes = _core.train_online(problem, "multi-bias", orders)
    assert (mistakes, weights[0] > 0) == (0, True)
    assert _core.train_online(problem, "perceptron", orders)[1] > 0


def test_good_and_bad_never_tie():
    quality = np.array([[3, 1, 1, 1, 1, 1, 1, 1, 1, 0], [1] * 10, range(10)], float)
    problem = problem_of(np.ones((3, 10, 1)), quality)
    assert _core.good_and_bad(problem)[:2] == [([0], [7, 8, 9]), ([], [])]
    assert _core.good_and_bad(replace(problem, good=1, bad=2))[2] == ([29], [21, 20])


def test_rare_and_constant_features_are_pruned():
    features = np.zeros((3, 2, 4))
    features[:, :, 0], features[0, 0, 1], features[:2, 0, 2], features[:, 0, 3] = 1, 1, 1, 8
    problem = problem_of(features, np.zeros((3, 2)))
    assert _core.column_factors(problem.rows, problem.lists, 2).tolist() == [0, 0, 1, 0.25]
