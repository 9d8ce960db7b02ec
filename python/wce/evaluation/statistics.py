"""Significance and intervals. The sentence is the unit, since its words are not independent."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from wce.base.arrays import Bools, Floats, Indices
from wce.base.options import Criterion
from wce.classifiers.measures import matthews

MEASURES = ("aroc", "cer", "mcc")
_NUMBERS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Labelled:
    """For each word, its label and the number of its sentence, from 0 and without gaps."""

    correct: Bools
    sentence: Indices

    def by_sentence(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.sentence, values).astype(np.float64)

    def kept(self, ok: Bools) -> Floats:
        """For each sentence, how many of its correct and of its wrong words are called correct."""
        return np.column_stack([self.by_sentence(ok & it) for it in (self.correct, ~self.correct)])


def labelled(correct: Bools, lengths: Indices) -> Labelled:
    lengths = lengths[lengths > 0]
    return Labelled(correct, np.repeat(np.arange(len(lengths)), lengths))


@dataclass(frozen=True)
class Outputs:
    """One system's confidences, with the verdicts that CER and MCC are each measured on."""

    confidences: Floats
    ok_for_cer: Bools
    ok_for_mcc: Bools

    def at(self, criterion: Criterion | None) -> "Outputs":
        """With one criterion's verdicts for both measures."""
        ok = self.ok_for_cer if criterion == "cer" else self.ok_for_mcc
        return Outputs(self.confidences, ok, ok) if criterion else self


def _blocks(count: int, width: int) -> Iterator[int]:
    size = max(1, _NUMBERS_AT_ONCE // width)
    return (min(size, count - start) for start in range(0, count, size))


def _pairs_won(labels: Labelled, first: Floats, second: Floats) -> Floats:
    """Each sentence's part in the difference between two AROCs, up to a constant factor.

    AROC counts pairs of words, but the difference is odd in the swaps, so the terms with two swaps
    cancel. What is left is a sum over words, each set against both systems' other class.
    """
    ranks = np.array([rankdata(first), rankdata(second)])
    lead = np.empty(len(first))
    for mine, sign in ((labels.correct, 1), (~labels.correct, -1)):
        rivals = np.sort(ranks[:, ~mine], axis=None)
        below = np.add(*(rivals.searchsorted(ranks[:, mine], side) for side in ("left", "right")))
        lead[mine] = sign * (below[0] - below[1])
    return labels.by_sentence(lead)


def randomization(
    labels: Labelled, first: Outputs, second: Outputs, trials: int, seed: int
) -> dict[str, float]:
    """Two-sided p-values by approximate randomization, which swaps the outputs of sentences."""
    aroc = _pairs_won(labels, first.confidences, second.confidences)
    errors = [labels.by_sentence(it.ok_for_cer != labels.correct) for it in (first, second)]
    kept, other = (labels.kept(it.ok_for_mcc) for it in (first, second))
    good, bad = float(labels.correct.sum()), float((~labels.correct).sum())

    def differences(swapped: Floats) -> Floats:
        moved = swapped @ (other - kept)
        ours, theirs = (kept.sum(axis=0) + moved).T, (other.sum(axis=0) - moved).T
        mcc = matthews(ours[0], ours[1], good, bad) - matthews(theirs[0], theirs[1], good, bad)
        signs = 1 - 2 * swapped
        return np.asarray(np.abs([signs @ aroc, signs @ (errors[0] - errors[1]), mcc]))

    observed = differences(np.zeros((1, len(aroc))))
    rng, hits = np.random.default_rng(seed), np.zeros(len(MEASURES))
    for size in _blocks(trials, len(aroc)):
        swapped = rng.integers(0, 2, (size, len(aroc))).astype(np.float64)
        hits += (differences(swapped) >= observed - 1e-12).sum(axis=1)
    return dict(zip(MEASURES, ((hits + 1) / (trials + 1)).tolist(), strict=True))


def intervals(
    labels: Labelled, outputs: Outputs, resamples: int, seed: int
) -> dict[str, list[float] | None]:
    """95% percentile intervals, from resampling whole sentences."""
    totals = labels.kept(np.ones(len(labels.correct), bool))
    errors = labels.by_sentence(outputs.ok_for_cer != labels.correct)
    kept = labels.kept(outputs.ok_for_mcc)
    levels, level = np.unique(outputs.confidences, return_inverse=True)
    cell = 2 * level + labels.correct
    rng, count = np.random.default_rng(seed), len(totals)
    found: dict[str, list[float]] = {name: [] for name in MEASURES}
    for _ in range(resamples):
        weights = np.bincount(rng.integers(0, count, count), minlength=count)
        good, bad = weights @ totals
        found["cer"].append(weights @ errors / (good + bad))
        ok_kept, bad_kept = weights @ kept
        found["mcc"].append(float(matthews(ok_kept, bad_kept, good, bad)))
        if good and bad:
            wrong, right = (
                np.bincount(cell, weights[labels.sentence], 2 * len(levels)).reshape(-1, 2).T
            )
            found["aroc"].append((right * (wrong.cumsum() - wrong / 2)).sum() / (good * bad))
    return {
        name: np.percentile(values, [2.5, 97.5]).tolist() if values else None
        for name, values in found.items()
    }
