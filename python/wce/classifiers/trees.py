"""Boosted trees. LightGBM fits them, and they are kept as plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wce.base.arrays import Bools, Floats, Singles
from wce.base.extras import require
from wce.base.parallel import stop_if_abandoned

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.04,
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


def grow(values: Singles, correct: Bools, rounds: int, seed: int) -> Any:
    lightgbm = require("lightgbm", "boosted")
    settings, data = _SETTINGS | {"seed": seed}, lightgbm.Dataset(values, correct)
    return lightgbm.train(settings, data, rounds, callbacks=[lambda _: stop_if_abandoned()])


def staged_outputs(booster: Any, values: Singles, rounds: Sequence[int]) -> Floats:
    """A row of log-odds for each number of rounds."""
    steps = [
        booster.predict(values, start, stop - start, raw_score=True, num_threads=1)
        if start < booster.num_trees()
        else np.zeros(len(values))
        for start, stop in zip([0, *rounds], rounds, strict=False)
    ]
    return np.asarray(np.cumsum(steps, axis=0))


def as_arrays(booster: Any) -> dict[str, Any]:
    """A row for each node: its feature, its threshold or value, its children. Then the roots."""
    nodes: list[list[float]] = []

    def add(node: dict[str, Any]) -> int:
        place, row = len(nodes), [0, node.get("leaf_value", 0), 0, 0]
        nodes.append(row)
        if "split_feature" in node:
            children = add(node["left_child"]), add(node["right_child"])
            row[:] = node["split_feature"], node["threshold"], *children
        return place

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return {"nodes": np.array(nodes, np.float64), "roots": roots, "width": booster.num_feature()}
