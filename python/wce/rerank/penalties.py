"""People's penalties of each hypothesis, which stand where BLEU does if there are ratings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wce.base.arrays import Floats, Numbers, Starts
from wce.classifiers.resampling import paired_p_values

# The learners' settings suit differences of log BLEU, whose spread is about this.
_UNIT = 0.01


@dataclass(frozen=True)
class Penalties:
    """It has what the learners ask of `Quality`. Its scores are negative, so that higher wins."""

    values: Floats
    starts: Starts
    statistics = None

    def _score(self, rows: ArrayLike) -> float:
        return -float(self.values[np.asarray(rows)].mean())

    def _deltas(self, lists: Numbers) -> Floats:
        own = np.split(self.values, self.starts[1:-1].astype(np.int64))
        spread = np.sqrt(np.mean([own[at].var() for at in lists]))
        return np.asarray(-_UNIT * self.values / (spread or 1))

    def _p_value(self, rows: ArrayLike, other: ArrayLike, trials: int, seed: int) -> float:
        ours, theirs = (self.values[np.asarray(it)][:, None] for it in (rows, other))
        return float(paired_p_values(ours, theirs, np.ravel, trials, seed))
