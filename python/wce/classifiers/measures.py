"""How well confidences and verdicts match the labels. A correct word is the positive class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix, roc_auc_score

from wce.base.arrays import Bools, Floats, Indices
from wce.errors import InputError


@dataclass(frozen=True)
class Measures:
    """How well confidences and verdicts match the labels.

    Attributes
    ----------
    words
        Their number.
    aroc
        The area under the ROC curve, or `None` if the words are all correct or all wrong.
    cer
        The share of wrong verdicts.
    baseline_cer
        That of calling every word correct.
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
    """MCC from the numbers of correct and wrong words that are called correct, and of all."""
    kept = ok_kept + bad_kept
    spread = np.sqrt(kept * (ok + bad - kept) * ok * bad)
    return np.asarray((ok_kept * bad - bad_kept * ok) / np.where(spread > 0, spread, np.inf))


def _by_bin(correct: Bools, confidences: Floats, bins: Indices) -> Floats:
    """A row for each bin that has words: their mean confidence, share correct and number."""
    sizes = np.bincount(bins)
    means = [np.bincount(bins, it)[sizes > 0] / sizes[sizes > 0] for it in (confidences, correct)]
    return np.column_stack([*means, sizes[sizes > 0]])


def reliability(correct: Bools, confidences: Floats) -> Floats:
    """`_by_bin` for tenths of the words."""
    edges = np.quantile(confidences, np.arange(1, 10) / 10)
    return _by_bin(correct, confidences, np.searchsorted(edges, confidences))


def _calibration_error(correct: Bools, confidences: Floats) -> float | None:
    if confidences.min() < 0 or confidences.max() > 1:
        return None
    bins = np.minimum(confidences * 10, 9).astype(np.int64)
    mean, share, size = _by_bin(correct, confidences, bins).T
    return float(np.average(np.abs(mean - share), weights=size))


def measure(correct: ArrayLike, confidences: ArrayLike, ok: ArrayLike) -> Measures:
    """Measures arrays with one value for each word.

    Parameters
    ----------
    correct
        The labels.
    confidences
        Higher is more likely correct.
    ok
        The verdicts.

    Returns
    -------
    Measures
        Over all the words.

    Examples
    --------
    >>> found = wce.evaluation.measure([True, False], [0.9, 0.6], [True, True])
    >>> found.aroc
    1.0
    """
    labels = np.asarray(correct, bool)
    if not labels.size:
        raise InputError("there are no words to measure")
    counts = confusion_matrix(labels, np.asarray(ok, bool), labels=[False, True]).astype(float)
    (bad_found, bad_kept), (ok_lost, ok_kept) = counts
    good, bad, wrong = ok_kept + ok_lost, bad_found + bad_kept, ok_lost + bad_kept
    f1_ok, f1_bad = (float(2 * hits / (2 * hits + wrong or 1)) for hits in (ok_kept, bad_found))
    return Measures(
        words=len(labels),
        aroc=float(roc_auc_score(labels, confidences)) if good and bad else None,
        cer=float(wrong / len(labels)),
        baseline_cer=float(bad / len(labels)),
        mcc=float(matthews(ok_kept, bad_kept, good, bad)),
        f1_ok=f1_ok,
        f1_bad=f1_bad,
        f1_mult=f1_ok * f1_bad,
        ece=_calibration_error(labels, np.asarray(confidences, np.float64)),
    )
