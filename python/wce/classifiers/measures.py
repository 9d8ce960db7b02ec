"""How well confidences and verdicts match the labels. A correct word is the positive class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wce.base.arrays import Bools, Floats, Indices
from wce.errors import InputError


@dataclass(frozen=True)
class Measures:
    """How well confidences and verdicts match the labels.

    Attributes
    ----------
    words
        The number of words that were measured.
    aroc
        The area under the ROC curve, or `None` if the words are all correct or all wrong.
    cer
        The classification error rate, which is the share of words that were classed wrongly.
    baseline_cer
        The error rate of calling every word correct.
    mcc
        Matthews' correlation of the verdicts with the labels.
    f1_ok, f1_bad, f1_mult
        F1 of each class, and their product.
    ece
        The expected calibration error in ten equal-width bins, or `None` if the confidences are not
        probabilities.

    Examples
    --------
    >>> found = wce.evaluation.measure([True, False], [0.9, 0.6], [True, True])
    >>> found.cer, found.mcc
    (0.5, 0.0)
    """

    words: int
    aroc: float | None
    cer: float
    baseline_cer: float
    mcc: float
    f1_ok: float
    f1_bad: float
    f1_mult: float
    ece: float | None


def matthews(ok_kept: Floats, bad_kept: Floats, ok: Floats | float, bad: Floats | float) -> Floats:
    """Gives MCC from the numbers of correct and wrong words that are called correct, and of all."""
    kept = ok_kept + bad_kept
    spread = np.sqrt(kept * (ok + bad - kept) * ok * bad)
    return np.asarray((ok_kept * bad - bad_kept * ok) / np.where(spread > 0, spread, np.inf))


class Ranked:
    """Items in falling order of a score, with ties as one. Each item is `sizes` cases."""

    def __init__(self, scores: ArrayLike) -> None:
        self._level = np.unique(np.negative(scores, dtype=float), return_inverse=True)[1]

    def sums(self, *values: np.ndarray) -> list[Floats]:
        """Sums each of the values down to each level, from 0."""
        return [np.append(0, np.bincount(self._level, it).cumsum()) for it in values]

    def ap(self, hits: Floats, sizes: Floats) -> float:
        found, read = self.sums(hits, sizes)
        return float(np.diff(found) @ (found / read.clip(1e-9))[1:] / found[-1])

    def aroc(self, hits: Floats | Bools, sizes: Floats | float = 1.0) -> float:
        found, false = self.sums(hits, sizes - hits)
        return float(np.diff(false) @ (found[1:] + found[:-1]) / 2 / found[-1] / false[-1])

    def caught(self, hits: Floats, sizes: Floats, share_read: float) -> float:
        found, read = self.sums(hits, sizes)
        return float(np.interp(share_read * read[-1], read, found) / found[-1])


def _by_bin(scores: Floats, hits: Floats | Bools, sizes: Floats, bins: Indices) -> Floats:
    """Gives a row for each bin that has cases: their mean score, share of hits and number."""
    total, *sums = (np.bincount(bins, it) for it in (sizes, scores * sizes, hits))
    return np.column_stack([*(it / total.clip(1e-9) for it in sums), total])[total > 0]


def reliability(scores: Floats, hits: Floats | Bools, sizes: Floats) -> Floats:
    """Gives `_by_bin` for tenths of the items."""
    edges = np.quantile(scores, np.arange(1, 10) / 10)
    return _by_bin(scores, hits, sizes, np.searchsorted(edges, scores))


def calibration_error(scores: Floats, hits: Floats | Bools, sizes: Floats) -> float | None:
    if scores.min() < 0 or scores.max() > 1:
        return None
    mean, share, size = _by_bin(scores, hits, sizes, np.minimum(scores * 10, 9).astype(np.int64)).T
    return float(np.average(np.abs(mean - share), weights=size))


def measure(correct: ArrayLike, confidences: ArrayLike, ok: ArrayLike) -> Measures:
    """Measures confidences and verdicts that you have as arrays, with one value for each word.

    Parameters
    ----------
    correct
        Whether each word is really correct.
    confidences
        A score for each word, where higher means more likely correct.
    ok
        Whether the method calls each word correct.

    Returns
    -------
    Measures
        AROC, CER, MCC and the other measures, over all the words.

    Examples
    --------
    >>> found = wce.evaluation.measure([True, False], [0.9, 0.6], [True, True])
    >>> found.aroc
    1.0
    """
    labels = np.asarray(correct, bool)
    if not labels.size:
        raise InputError("there are no words to measure")
    cells = 2 * labels + np.asarray(ok, bool)
    bad_found, bad_kept, ok_lost, ok_kept = np.bincount(cells, minlength=4).astype(float)
    good, bad, wrong = ok_kept + ok_lost, bad_found + bad_kept, ok_lost + bad_kept
    f1_ok, f1_bad = (float(2 * hits / (2 * hits + wrong or 1)) for hits in (ok_kept, bad_found))
    return Measures(
        words=len(labels),
        aroc=Ranked(confidences).aroc(labels) if good and bad else None,
        cer=float(wrong / len(labels)),
        baseline_cer=float(bad / len(labels)),
        mcc=float(matthews(ok_kept, bad_kept, good, bad)),
        f1_ok=f1_ok,
        f1_bad=f1_bad,
        f1_mult=f1_ok * f1_bad,
        ece=calibration_error(np.asarray(confidences, float), labels, np.ones(len(labels))),
    )
