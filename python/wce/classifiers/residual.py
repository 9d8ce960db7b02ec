"""Models that start from given log-odds, and learn what those miss."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.tree import ExtraTreeRegressor

from wce.base.arrays import Floats, Singles
from wce.base.parallel import one_blas_thread

_ROWS_OF_A_TREE = 60_000


def fit_line(
    values: Floats | Singles,
    targets: Floats,
    weights: Floats,
    start: Floats,
    penalty: Floats | float,
    least: Floats | float = -np.inf,
) -> tuple[Floats, float]:
    """Slopes and an intercept to add to `start`, by logistic regression. Targets may be shares.

    `penalty` is on each slope in units of its column's spread, and `least` bounds each slope.
    """
    centre, spread, shares = values.mean(axis=0), values.std(axis=0) + 1e-6, weights / weights.sum()
    design = (values - centre) / spread

    def objective(line: Floats) -> tuple[float, Floats]:
        slopes = line[:-1]
        odds = start + design @ slopes.astype(design.dtype) + line[-1]
        loss = shares @ (np.logaddexp(0, odds) - targets * odds)
        errors = shares * (expit(odds) - targets)
        gradient = errors.astype(design.dtype) @ design + penalty * slopes
        return loss + (penalty * slopes) @ slopes / 2, np.append(gradient, errors.sum())

    bounds = [*((it, None) for it in np.broadcast_to(least * spread, len(spread))), (None, None)]
    with one_blas_thread():
        line = minimize(
            objective,
            np.zeros(len(bounds)),
            (),
            "L-BFGS-B",
            True,
            bounds=bounds,
            options={"maxiter": 80},
        ).x
    slopes = line[:-1] / spread
    return slopes, float(line[-1] - slopes @ centre)


def grow_trees(
    values: Singles,
    targets: Floats,
    weights: Floats,
    start: Floats,
    seed: int,
    rate: float = 0.15,
    leaf: int = 100,
) -> Iterator[tuple[Any, Floats]]:
    """Newton boosting, without end: each tree, and its value at each of its nodes.

    scikit-learn's boosting cannot start from given log-odds, and LightGBM is an extra.
    """
    rng, odds = np.random.default_rng(seed), start.copy()
    while True:
        expected = expit(odds)
        errors, curves = weights * (targets - expected), weights * expected * (1 - expected) + 1e-9
        rows = rng.permutation(len(values))[:_ROWS_OF_A_TREE]
        tree = ExtraTreeRegressor(
            max_leaf_nodes=24,
            min_samples_leaf=leaf // 4,
            max_features=0.3,
            random_state=rng.integers(2**31),
        )
        tree = tree.fit(values[rows], (errors / curves)[rows].clip(-10, 10), curves[rows]).tree_
        leaves = tree.apply(values)
        sums = [np.bincount(leaves, it, tree.node_count) for it in (errors, curves)]
        steps = rate * sums[0] / (sums[1] + leaf * curves.mean())
        odds += steps[leaves]
        yield tree, steps


def with_trees(forest: Mapping[str, Any], trees: Iterable[tuple[Any, Floats]]) -> dict[str, Any]:
    """The `nodes` and `roots` of a boosted scorer, with more trees."""
    nodes, roots = [forest["nodes"]], list(forest["roots"])
    for tree, steps in trees:
        roots.append(sum(map(len, nodes)))
        children = [it + roots[-1] for it in (tree.children_left, tree.children_right)]
        branches = np.column_stack([tree.feature, tree.threshold, *children])
        nodes.append(
            np.where(tree.children_left[:, None] < 0, np.outer(steps, [0, 1, 0, 0]), branches)
        )
    return {"nodes": np.vstack(nodes), "roots": roots}
