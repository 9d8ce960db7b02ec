"""Boosted trees. LightGBM fits them, and they are kept as plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Singles
from wce.base.parallel import stop_if_abandoned

_SETTINGS = {
    "objective": "cross_entropy",
    "num_leaves": 24,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.25,
    "lambda_l2": 20,
    "extra_trees": True,
    "max_bin": 63,
    "use_missing": False,
    "verbosity": -1,
    # Folds run side by side instead, which keeps results the same for any number of threads.
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
}


def grow(
    values: Singles, targets: Bools | Floats, rounds: int, rate: float, seed: int, **rows: Floats
) -> Any:
    """Grows trees that each take this `rate` of their step.

    The `rows` may each have a `weight`, and an `init_score`: log-odds that the trees add to.
    """
    import lightgbm

    settings = _SETTINGS | {"learning_rate": rate, "seed": seed}
    data = lightgbm.Dataset(values, targets, **rows)  # type: ignore[arg-type]
    return lightgbm.train(settings, data, rounds, callbacks=[lambda _: stop_if_abandoned()])


def staged_outputs(booster: Any, values: Singles, rounds: Sequence[int]) -> Floats:
    """Gives a row of log-odds for each number of rounds."""
    steps = [
        booster.predict(values, start, stop - start, raw_score=True, num_threads=1)
        if start < min(stop, booster.num_trees())
        else np.zeros(len(values))
        for start, stop in zip([0, *rounds], rounds, strict=False)
    ]
    return np.asarray(np.cumsum(steps, axis=0))


def forest_of(booster: Any, rounds: int, earlier: _core.Forest | None = None) -> _core.Forest:
    """Gives the trees, after any `earlier` ones, as a scorer keeps them.

    A node is a row: its feature, its threshold or value, and its children.
    """
    nodes, roots = (earlier.nodes.tolist(), earlier.roots) if earlier else ([], [])

    def add(node: dict[str, Any]) -> int:
        place, row = len(nodes), [0, node.get("leaf_value", 0), 0, 0]
        nodes.append(row)
        if "split_feature" in node:
            children = add(node["left_child"]), add(node["right_child"])
            row[:] = node["split_feature"], node["threshold"], *children
        return place

    roots += [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"][:rounds]]
    return _core.Forest(np.array(nodes, np.float64).reshape(-1, 4), roots, booster.num_feature())
