"""Several systems' verdicts against the same ratings, beside two that need no system."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wce.classifiers.resampling import resampled_counts
from wce.errors import InputError, warn
from wce.evaluation.pairing import counted, matched, rated_corpus, read_rated
from wce.evaluation.reviews import RESAMPLES, measurer
from wce.evaluation.verdicts import ErrorSpan, Verdict, read_verdicts
from wce.io.files import FilePath

MARK_MEASURES: tuple[str, ...] = ("f1", "ap", "mcc", "marked")
SEGMENT_MEASURES: tuple[str, ...] = (
    "risk_aroc",
    "kendall",
    "pearson",
    "score_kendall",
    "score_pearson",
)


class Standing(NamedTuple):
    """A system's measures, their 95% intervals, and the p-values of their gaps to the first's."""

    system: str
    measures: dict[str, float]
    intervals: dict[str, list[float]]
    p_values: dict[str, float]


def _p_value(gaps: list[float]) -> float:
    """Two-sided, by how often a resample's gap lies on the rarer side of 0."""
    rarer = min(sum(gap <= 0 for gap in gaps), sum(gap >= 0 for gap in gaps))
    return min(1.0, 2 * (rarer + 1) / (len(gaps) + 1))


def compare_systems(files: Sequence[FilePath], options: Mapping[str, Any]) -> list[Standing]:
    """Measures each on the outputs that all have judged, with the same resamples of documents."""
    pools = rated_corpus(options)
    rated, systems = read_rated(pools), [read_verdicts(file) for file in files]
    judged = [matched(verdicts, rated, pools.name) for verdicts in systems]
    if not (common := sorted(set(judged[0]).intersection(*judged))):
        raise InputError("the systems have judged no rated output in common")
    if len(common) < max(map(len, judged)):
        warn(f"only the {len(common):,} outputs that all the systems have judged are measured")
    # One verdict serves both baselines: it marks all of the text, and its risk is the length.
    lengths = {at: len(rated[at].text) for at in common}
    trivial = {
        at: Verdict(0, at, None, None, [ErrorSpan(0, size, False)], None, size, size)
        for at, size in lengths.items()
    }
    both = MARK_MEASURES + SEGMENT_MEASURES
    entries = [
        (it.name, own, both if it.has_marks() else SEGMENT_MEASURES)
        for it, own in zip(systems, judged, strict=True)
    ]
    entries += [
        ("Marking everything", trivial, MARK_MEASURES),
        ("Length alone", trivial, SEGMENT_MEASURES),
    ]
    standings, first = list[Standing](), dict[str, Any]()
    for system, verdicts, wanted in entries:
        words, segments = counted({at: verdicts[at] for at in common}, rated, system)
        measure, documents = measurer(words, segments, True), int(segments.document.max()) + 1
        found = {
            name: it
            for name, it in measure(np.ones(documents)).items()
            if name in wanted and np.isfinite(it)
        }
        draws = list(
            map(measure, resampled_counts(documents, RESAMPLES * (documents > 1), options["seed"]))
        )
        samples = {name: np.array([draw[name] for draw in draws]) for name in found}
        gaps = {name: it - first[name] for name, it in samples.items() if name in first and draws}
        intervals = {
            name: np.nanpercentile(it, [2.5, 97.5]).tolist()
            for name, it in samples.items()
            if np.isfinite(it).any()
        }
        p_values = {name: _p_value(it[np.isfinite(it)].tolist()) for name, it in gaps.items()}
        first = first if standings else samples
        standings.append(Standing(system, found, intervals, p_values))
    return standings
