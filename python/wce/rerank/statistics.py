"""BLEU and chrF statistics, which add up over sentences. Rows count through the corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Numbers, Starts
from wce.base.options import Metric
from wce.errors import InputError

_TRIALS_AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class Statistics:
    """A row of `counts` for each hypothesis, in the decoder's order. Scores are out of 100.

    List k has the rows from `offsets[k]` up to `offsets[k + 1]`. An empty list has one row, for
    the empty text.
    """

    metric: Metric
    counts: Numbers
    offsets: Starts

    @classmethod
    def of_parts(cls, metric: Metric, parts: Iterable[tuple[Numbers, list[int]]]) -> Self:
        """From each batch's statistics and list sizes."""
        if not (parts := list(parts)):
            raise InputError("there are no lists")
        sizes = np.maximum([size for _, sizes in parts for size in sizes], 1)
        offsets = np.concatenate([[0], sizes.cumsum()]).astype(np.uint64)
        return cls(metric, np.concatenate([rows for rows, _ in parts]), offsets)

    def _scores(self, rows: NDArray[np.generic], single: bool = False) -> Floats:
        return _core.metric_scores(np.atleast_2d(rows).astype(float), self.metric, single)

    @property
    def empty(self) -> Bools:
        return np.asarray(self.counts[:, 0] == 0)

    def sentence_scores(self) -> Floats:
        return self._scores(self.counts, True)

    def corpus_score(self, rows: ArrayLike | None = None) -> float:
        """Of the given rows, one for each list; without them, of the first hypotheses."""
        chosen = self.offsets[:-1] if rows is None else np.asarray(rows)
        return float(self._scores(self.counts[chosen].sum(axis=0))[0])

    def delta_bleu(self, lists: Numbers | None = None) -> Floats:
        """The change in the BLEU of the `lists`, or of all, if a row replaces its list's first."""
        every = np.arange(len(self.offsets) - 1, dtype=np.uint32)
        return _core.delta_bleu(self.counts, self.offsets, every if lists is None else lists)

    def oracle(self) -> Indices:
        """Each list's best row, by delta BLEU or by sentence chrF."""
        merit = self.delta_bleu() if self.metric == "bleu" else self.sentence_scores()
        lists = np.split(merit, self.offsets[1:-1].astype(int))
        return np.asarray(self.offsets[:-1].astype(np.int64) + [it.argmax() for it in lists])

    def p_value(
        self, rows: ArrayLike, other: ArrayLike, trials: int = 10_000, seed: int = 0
    ) -> float:
        """Two-sided, by approximate randomization, for two choices of a row from each list."""
        ours, theirs = (self.counts[np.asarray(it)].astype(float) for it in (rows, other))
        changes = (theirs - ours)[(theirs != ours).any(axis=1)]
        our_sum, their_sum = ours.sum(axis=0), theirs.sum(axis=0)

        def differences(moved: Floats) -> Floats:
            return np.abs(self._scores(our_sum + moved) - self._scores(their_sum - moved))

        rng, observed, hits = np.random.default_rng(seed), differences(0 * our_sum), 0
        for start in range(0, trials, _TRIALS_AT_ONCE):
            swapped = rng.integers(0, 2, (min(_TRIALS_AT_ONCE, trials - start), len(changes)))
            hits += int((differences(swapped @ changes) >= observed - 1e-12).sum())
        return (hits + 1) / (trials + 1)
