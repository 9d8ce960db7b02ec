"""The learners. Each reads one sparse matrix, and gives a weight for each of its columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Floats, Numbers, Starts


@dataclass(frozen=True)
class SparseRows:
    """Compressed sparse rows, whose columns rise, with the first row of each list."""

    list_starts: Starts
    row_starts: Starts
    columns: Numbers
    values: NDArray[np.float32]
    width: int


@dataclass(frozen=True)
class Problem:
    """Learners see each column times its factor. `base` is the column of the decoder's score.

    `statistics` are BLEU's. Without them, a choice is as good as the mean of its `quality`.
    `start` has weights for the log-linear learner to stay near.
    """

    rows: SparseRows
    lists: Numbers
    factors: Floats
    quality: Floats
    statistics: Numbers | None
    base: int | None
    good: float = 0.3
    bad: float = 0.3
    seed: int = 0
    start: Floats | None = None


OnlineRule: TypeAlias = Literal["perceptron", "multi-bias", "splitting", "ordinal", "winnow"]
Path: TypeAlias = Callable[[Problem, Sequence[float]], Iterator[Floats]]


def visiting_orders(problem: Problem, epochs: int) -> Numbers:
    rng, count = np.random.default_rng(problem.seed), len(problem.lists)
    return np.concatenate([rng.permutation(count) for _ in range(epochs)]).astype(np.uint32)


def _online(rule: OnlineRule, problem: Problem, epochs: Sequence[float]) -> Iterator[Floats]:
    for count in epochs:
        yield _core.train_online(problem, rule, visiting_orders(problem, max(1, int(count))))[0]


def _boosting(problem: Problem, rounds: Sequence[float]) -> Iterator[Floats]:
    return (_core.boost(problem, problem.base, int(count)) for count in rounds)


def _penalized(expected: bool, problem: Problem, penalties: Sequence[float]) -> Iterator[Floats]:
    """L-BFGS on a loss plus a penalty. Each fit starts from the one before."""
    centre = np.zeros(problem.rows.width)
    if expected and problem.base is not None:
        centre[problem.base] = 1.0
    if expected and problem.start is not None:
        used = np.flatnonzero(problem.factors)
        centre[used] += problem.start[used] / problem.factors[used]
    return iter(_core.fit_penalized(problem, expected, problem.statistics, centre, penalties))


@dataclass(frozen=True)
class Method:
    """`grid` has the values of its one setting, from the most cautious."""

    setting: str
    grid: tuple[float, ...]
    path: Path


LEARNERS: dict[str, Method] = {
    "log-linear": Method("penalty", (3e-3, 1e-3, 3e-4, 1e-4), partial(_penalized, True)),
    "svm": Method("penalty", (1, 0.1, 0.01, 0.001), partial(_penalized, False)),
    "boosting": Method("rounds", (10, 50, 250), _boosting),
    "perceptron": Method("epochs", (1, 3, 10), partial(_online, "perceptron")),
    "multi-bias": Method("epochs", (1, 3, 10), partial(_online, "multi-bias")),
    "splitting": Method("epochs", (1, 3, 10), partial(_online, "splitting")),
    "ordinal": Method("epochs", (1, 3, 10), partial(_online, "ordinal")),
    "winnow": Method("epochs", (1, 3, 10), partial(_online, "winnow")),
}
