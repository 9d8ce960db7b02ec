"""Significance and intervals. The sentence is the unit, since its words are not independent."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from wce.base.arrays import Bools, Floats, Indices
from wce.classifiers.measures import Ranked, matthews
from wce.classifiers.resampling import bootstrap, paired_p_values
from wce.confidence.options import Criterion

MEASURES = ("aroc", "cer", "mcc")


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
    """Gives two-sided p-values of the differences in each measure."""
    lead = _pairs_won(labels, first.confidences, second.confidences)
    good, bad = float(labels.correct.sum()), float((~labels.correct).sum())

    def statistics(outputs: Outputs, pairs_won: Floats) -> Floats:
        errors = labels.by_sentence(outputs.ok_for_cer != labels.correct)
        return np.column_stack([pairs_won, errors, labels.kept(outputs.ok_for_mcc)])

    def measures(sums: Floats) -> Floats:
        pairs_won, errors, ok_kept, bad_kept = sums.T
        return np.column_stack([pairs_won, errors, matthews(ok_kept, bad_kept, good, bad)])

    both = statistics(first, lead), statistics(second, 0 * lead)
    return dict(zip(MEASURES, paired_p_values(*both, measures, trials, seed).tolist(), strict=True))


def intervals(
    labels: Labelled, outputs: Outputs, resamples: int, seed: int
) -> dict[str, list[float] | None]:
    """Gives 95% intervals of each measure, from resampling whole sentences."""
    totals, kept = labels.kept(np.ones_like(labels.correct)), labels.kept(outputs.ok_for_mcc)
    errors = labels.by_sentence(outputs.ok_for_cer != labels.correct)
    ranked = Ranked(outputs.confidences)

    @np.errstate(all="ignore")
    def measure(counts: Floats) -> dict[str, float]:
        (good, bad), (ok_kept, bad_kept) = counts @ totals, counts @ kept
        sizes = counts[labels.sentence]
        aroc, cer = ranked.aroc(sizes * labels.correct, sizes), counts @ errors / (good + bad)
        return {"aroc": aroc, "cer": cer, "mcc": float(matthews(ok_kept, bad_kept, good, bad))}

    return dict.fromkeys(MEASURES) | bootstrap(measure, len(totals), resamples, seed)
