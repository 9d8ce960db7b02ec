"""How well a review matches people's ratings."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.stats import kendalltau, rankdata

from wce.base.arrays import Floats
from wce.classifiers.measures import Ranked, matthews, reliability
from wce.classifiers.resampling import bootstrap
from wce.evaluation.cutoffs import Cutoff, cutoffs, highest
from wce.evaluation.pairing import Segments, Words
from wce.evaluation.verdicts import Unit

RESAMPLES = 400
READ_SHARE = 0.2


@dataclass(frozen=True)
class ReviewMeasures:
    """How well a review matches people's ratings.

    Marks are measured over characters that are not white space, and each rating counts once. A
    measure that the sample does not define is `None`.

    Attributes
    ----------
    segments, documents
        How many segments and documents had ratings.
    people_mark, marked
        The share of the text that the raters marked, and that the review did.
    ap
        The average precision of the words' doubts.
    mcc, precision, recall
        These measures of the review's marks against people's.
    f1
        WMT25's, over all characters of the spans, with half credit for a wrong severity.
    kendall, pearson
        Of the expected penalty with people's. For another system, of its score or its spans.
    score_kendall, score_pearson
        The same with people's scores, where the ratings have them. Above 0 is agreement.
    risk_aroc, length_aroc
        For whether a rating has a major error: by the risk, and by length alone.
    caught, length_caught
        The share of all penalty in the first fifth of the queue, and of the shortest first.
    rater_mcc
        Of one rater's marks with another's, where a text has several.
    engine_agreement
        The share of pairs of engines that the expected and the rated penalty order alike.
    intervals
        For each measure, its 95% interval from resampling documents.
    cutoffs
        Each has a `risk`, the share `let_through`, their `major_rate`, and its `upper_bound`. The
        bounds hold all at once, 95% of the time. For anything but a review, the system's own
        least `score`, or its greatest `penalty` or `expected_error`, stands in place of `risk`.
    cutoff
        The highest of them that `max_major_rate` allows, if any.
    curves
        The x and y of `precision` against recall, and of the calibration of `words` and `segments`.

    Examples
    --------
    >>> reviewed = wce.review_corpus("examples/rated.jsonl", all=True)
    >>> wce.evaluate(reviewed, ratings="examples/rated.jsonl").segments
    48
    """

    segments: int
    documents: int
    people_mark: float
    marked: float | None
    ap: float | None
    mcc: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    kendall: float | None
    pearson: float | None
    score_kendall: float | None
    score_pearson: float | None
    risk_aroc: float | None
    length_aroc: float | None
    caught: float | None
    length_caught: float | None
    rater_mcc: float | None
    engine_agreement: float | None
    intervals: dict[str, list[float]]
    cutoffs: list[Cutoff]
    cutoff: Cutoff | None
    curves: dict[str, list[list[float]]] = field(repr=False)


def _correlations(ours: Floats, theirs: Floats, counts: Floats) -> tuple[float, float]:
    """Gives Kendall's tau-b and Pearson's r, over the segments where `theirs` is known."""
    both = np.repeat([ours, theirs], (counts * np.isfinite(theirs)).astype(int), axis=1)
    if not both.size or not np.ptp(both, axis=1).all():
        return np.nan, np.nan
    return kendalltau(
        *both, method="asymptotic" if both.shape[1] > 2 else "auto"
    ).statistic, np.corrcoef(both)[0, 1]


def measurer(
    words: Words, segments: Segments, has_marks: bool
) -> Callable[[Floats], dict[str, float]]:
    """Makes a function from how often each document counts to the measures, or NaN."""
    doubt, risk, length = map(Ranked, (words.doubt, segments.risk, segments.size))
    # Another system's scores may be on any scale, and its best then counts as no penalty.
    urgency = Ranked((segments.expected - min(segments.expected.min(), 0)) / segments.size.clip(1))
    brevity = Ranked(-segments.size)
    pairs = [
        segments.language_pair == it
        for it in dict.fromkeys(segments.language_pair)
        if it is not None
    ]

    @np.errstate(all="ignore")
    def measure(counts: Floats) -> dict[str, float]:
        rated, marked = (it * counts[words.document] for it in (words.rated, words.marked))
        hits, flagged = marked @ words.flagged, rated @ words.flagged
        each = counts[segments.document]
        ratings, major = segments.ratings * each, segments.major * each
        penalty, sizes = segments.penalty * each, segments.size * ratings
        credit, ours, theirs = np.reshape(
            [(each * it) @ segments.overlap for it in pairs], (-1, 3)
        ).T
        of_marks = {
            "marked": flagged / rated.sum(),
            "ap": doubt.ap(marked, rated),
            "mcc": matthews(hits, flagged - hits, marked.sum(), rated.sum() - marked.sum()),
            "precision": hits / flagged,
            "recall": hits / marked.sum(),
            "f1": np.mean(np.where(ours + theirs > 0, 2 * credit / (ours + theirs), 1)),
        }
        found = of_marks if has_marks else dict.fromkeys(of_marks, np.nan)
        people = {"": segments.penalty / segments.ratings, "score_": -segments.score}
        for prefix, faults in people.items():
            found[f"{prefix}kendall"], found[f"{prefix}pearson"] = _correlations(
                segments.expected, faults, each
            )
        found |= {
            "people_mark": marked.sum() / rated.sum(),
            "risk_aroc": risk.aroc(major, ratings),
            "length_aroc": length.aroc(major, ratings),
            "caught": urgency.caught(penalty, sizes, READ_SHARE),
            "length_caught": brevity.caught(penalty, sizes, READ_SHARE),
        }
        return {name: float(it) for name, it in found.items()}

    return measure


def _rater_mcc(segments: Segments) -> float | None:
    size, marked, both = segments.pairs.sum(axis=0).astype(float)
    return float(matthews(both, marked - both, marked, size - marked)) if size else None


def _engine_agreement(segments: Segments) -> float | None:
    """The share of pairs of engines that the expected and the rated penalty order alike."""
    named = segments.system != ""
    names, engine = np.unique(segments.system[named], return_inverse=True)
    if len(names) < 2:
        return None
    ours, theirs = (
        rankdata(np.bincount(engine, it[named]) / np.bincount(engine))
        for it in (segments.expected, segments.penalty / segments.ratings)
    )
    signs = np.sign(np.subtract.outer(ours, ours) * np.subtract.outer(theirs, theirs))
    return float(1 + signs[np.triu_indices(len(names), 1)].mean()) / 2


def _curves(words: Words, segments: Segments) -> dict[str, list[list[float]]]:
    found, read = Ranked(words.doubt).sums(words.marked, words.rated)
    at = np.unique(found.searchsorted(np.linspace(0.01, 1, 100) * found[-1]))
    return {
        "precision": [
            (found[at] / max(found[-1], 1)).tolist(),
            (found / read.clip(1))[at].tolist(),
        ],
        "words": reliability(words.doubt, words.marked, words.rated).T[:2].tolist(),
        "segments": reliability(segments.risk, segments.major, segments.ratings).T[:2].tolist(),
    }


def measure_review(
    words: Words,
    segments: Segments,
    max_major_rate: float | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
    has_marks: bool = True,
    unit: Unit = "risk",
) -> ReviewMeasures:
    measure, documents = measurer(words, segments, has_marks), int(segments.document.max()) + 1
    found = measure(np.ones(documents))
    intervals = bootstrap(measure, documents, resamples, seed) if documents > 1 else {}
    table = cutoffs(segments, unit)
    return ReviewMeasures(
        len(segments.risk),
        documents,
        **{name: it if np.isfinite(it) else None for name, it in found.items()},  # type: ignore[arg-type]
        rater_mcc=_rater_mcc(segments),
        engine_agreement=_engine_agreement(segments),
        intervals=intervals,
        cutoffs=table,
        cutoff=None if max_major_rate is None else highest(table, max_major_rate),
        curves=_curves(words, segments),
    )
