"""A weight for each feature."""

import numpy as np
from numpy.typing import ArrayLike

from wce import _core


def linear(weights: ArrayLike, intercept: float, interactions: bool = False) -> _core.Scorer:
    line = {"weights": np.asarray(weights).tolist(), "intercept": float(intercept)}
    return _core.Scorer({"kind": "linear", **line, "interactions": bool(interactions)})
