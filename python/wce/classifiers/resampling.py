"""Significance and intervals, by drawing whole sentences or documents at random."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from wce.base.arrays import Floats

_NUMBERS_AT_ONCE = 1 << 21


def paired_p_values(
    first: Floats, second: Floats, measures: Callable[[Floats], Floats], trials: int, seed: int
) -> Floats:
    """Tests two systems against each other, by two-sided approximate randomization.

    Each has a row of statistics for each unit, and a trial swaps each unit's two rows or not.
    `measures` takes rows of summed statistics, and gives each one's measure, or a row of them.
    """
    changes = (second - first)[(second != first).any(axis=1)]
    ours, theirs = first.sum(axis=0), second.sum(axis=0)

    def differences(swapped: Floats) -> Floats:
        moved = swapped @ changes
        return np.abs(measures(ours + moved) - measures(theirs - moved))

    rng, observed = np.random.default_rng(seed), differences(np.zeros((1, len(changes))))
    hits, at_once = 0, _NUMBERS_AT_ONCE // max(len(changes), 1) + 1
    for start in range(0, trials, at_once):
        swapped = rng.integers(0, 2, (min(at_once, trials - start), len(changes))).astype(float)
        hits += (differences(swapped) >= observed * (1 - 1e-9) - 1e-12).sum(axis=0)
    return np.asarray((hits + 1) / (trials + 1))


def resampled_counts(units: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Gives how often each unit is drawn, for each resample."""
    rng = np.random.default_rng(seed)
    for _ in range(resamples):
        yield np.bincount(rng.integers(0, units, units), minlength=units).astype(float)


def bootstrap(
    measure: Callable[[Floats], Mapping[str, float]], units: int, resamples: int, seed: int
) -> dict[str, list[float]]:
    """Gives the 95% interval of each measure that is defined, by resampling the units.

    `measure` takes how often each unit counts, and gives NaN for what is not defined.
    """
    found = dict[str, list[float]]()
    for counts in resampled_counts(units, resamples, seed):
        for name, value in measure(counts).items():
            if np.isfinite(value):
                found.setdefault(name, []).append(value)
    return {name: np.percentile(values, [2.5, 97.5]).tolist() for name, values in found.items()}
