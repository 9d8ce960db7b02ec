"""A weight for each feature."""

import numpy as np
from numpy.typing import ArrayLike

from wce import _core


def linear(weights: ArrayLike, intercept: float, interactions: bool = False) -> _core.Linear:
    return _core.Linear(np.asarray(weights).tolist(), float(intercept), bool(interactions))
