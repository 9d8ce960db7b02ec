"""The reranking paper's planned scale: 100,000 lists of 20, with 100 active features each."""

import resource
from dataclasses import replace

import numpy as np
import pytest

from wce import _core
from wce.rerank.learners import LEARNERS, Problem, SparseRows

LISTS, SIZE, ACTIVE, CHOICES = 100_000, 20, 100, 650


@pytest.fixture(scope="module")
def problem():
    """Each of 100 slots holds one of 650 features. A hypothesis redraws a fifth of its list's."""
    rng = np.random.default_rng(0)
    planted = rng.normal(size=ACTIVE * CHOICES)
    columns, quality = np.empty((LISTS, SIZE, ACTIVE), np.uint32), np.empty((LISTS, SIZE))
    for block, merit in zip(np.split(columns, 200), np.split(quality, 200), strict=True):
        drawn = (CHOICES * rng.random(block.shape, np.float32) ** 4).astype(np.uint32)
        own = rng.random(block.shape, np.float32) < 0.2
        block[:] = np.where(own, drawn, drawn[:, :1]) + CHOICES * np.arange(ACTIVE)
        merit[:] = planted[block].sum(axis=2)
    quality = (quality - quality.mean(axis=1, keepdims=True)).ravel()
    statistics = np.full((LISTS * SIZE, 10), 100, np.uint32)
    statistics[:, 2:6] = np.clip(50 + quality, 1, 99)[:, None]
    starts = (
        np.arange(0, n * step + 1, step, np.uint64)
        for n, step in [(LISTS, SIZE), (LISTS * SIZE, ACTIVE)]
    )
    rows = SparseRows(*starts, columns.ravel(), np.ones(columns.size, np.float32), len(planted))
    lists = np.arange(LISTS - 1000, dtype=np.uint32)
    return Problem(
        rows, lists, _core.column_factors(rows, lists, 2), quality, statistics, None, 10, 10
    )


@pytest.mark.parametrize("learner", LEARNERS)
def test_all_against_a_tenth(race, benchmark, problem, learner):
    method, tenth = (
        LEARNERS[learner],
        replace(problem, lists=problem.lists[: len(problem.lists) // 10]),
    )
    [weights] = race(
        lambda: list(method.path(problem, method.grid[1:2])),
        lambda: list(method.path(tenth, method.grid[1:2])),
        1,
    )
    held = np.arange(LISTS - 1000, LISTS, dtype=np.uint32)
    chosen = _core.choose(problem.rows, held, weights, np.zeros(LISTS * SIZE, bool))
    assert problem.quality[chosen].mean() > 1
    benchmark.extra_info["peak GB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
