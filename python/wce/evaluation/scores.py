"""Measures the output of scoring, and compares two outputs."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Bools
from wce.base.options import only, takes_options
from wce.classifiers.measures import Measures, measure
from wce.confidence.options import Criterion
from wce.errors import InputError, OptionError, warn
from wce.evaluation.options import CompareOptions, EvaluateOptions, Measuring
from wce.evaluation.pairing import pair, rated_corpus
from wce.evaluation.reviews import measure_review
from wce.evaluation.score_files import ScoreLine, Scores, ScoreSource, read_scores
from wce.evaluation.statistics import Outputs, labelled, randomization
from wce.evaluation.verdicts import read_verdicts
from wce.io.corpus import Corpus
from wce.io.inputs import Inputs
from wce.io.lines import Lines, label_lines
from wce.io.options import TextOptions


@dataclass(frozen=True)
class Comparison:
    """Two sets of scores of the same words.

    Attributes
    ----------
    first, second
        The `Measures` of each set of scores.
    p_values
        The two-sided p-value of the difference in each of `aroc`, `cer` and `mcc`.

    Examples
    --------
    >>> found = wce.evaluation.compare([[0.9, 0.2]], [[0.3, 0.6]], tags=["OK BAD"])
    >>> found.p_values
    {'aroc': 1.0, 'cer': 1.0, 'mcc': 1.0}
    """

    first: Measures
    second: Measures
    p_values: dict[str, float]


def _with_skipped_ids(lines: list[ScoreLine], labels: Lines) -> list[ScoreLine]:
    """Where a decoder skipped some ids and the labels have a line for each, fills the gaps."""
    ids = [line.id for line in lines if isinstance(line.id, int)]
    rising = len(ids) == len(lines) and ids == sorted(set(ids)) and ids[0] >= 0
    if not rising or ids[-1] < len(ids) or labels.look_ahead() != ids[-1] + 1:
        return lines
    by_id = dict(zip(ids, lines, strict=True))
    nothing = ScoreLine(0, None, "", np.empty(0), np.empty(0, bool))
    return [by_id.get(id, nothing) for id in range(ids[-1] + 1)]


def _labels(scores: Scores, options: Measuring) -> Bools:
    files = label_lines(options.get("references"), options.get("tags"))
    if not files:
        raise OptionError("give --references or --tags")
    if files[0].role != "tags" and any(line.text is None for line in scores.lines):
        raise InputError("plain numbers hold no text to tag; give --tags", scores.name)
    tagger = _core.Tagger()
    lines = _with_skipped_ids(scores.lines, files[0])
    texts = ["x " * len(line.ok) if line.text is None else line.text for line in lines]
    inputs = Inputs([[]] * len(lines), translations=texts, **only(TextOptions, options))
    corpus = Corpus(inputs, labelled=files, written="clean", name=scores.name)
    labels, remaining = [], iter(lines)
    for batch in corpus.batches():
        for length, line in zip(batch.survey().length, remaining, strict=False):
            if length != len(line.ok):
                raise InputError(
                    f"{len(line.ok)} words are scored, but the text splits into {length}; "
                    "give the text options that scoring used, such as --tokenize",
                    scores.name,
                    line.line,
                )
        with corpus.naming():
            labels.append(tagger.words(batch, options["tagging"]))
    if not any(map(len, labels)):
        raise InputError("there are no words to measure", scores.name)
    return np.concatenate(labels)


def _verdicts(scores: Scores, correct: Bools, threshold_for: Criterion | None) -> Bools:
    if threshold_for is None:
        if ((scores.confidences() < 0) | (scores.confidences() > 1)).any():
            warn(
                f"{scores.name}: its numbers are not all from 0 to 1, so only the AROC means "
                "anything; give --threshold-for to find their best threshold in place of 0.5"
            )
        return scores.ok()
    return scores.confidences() >= _core.best_threshold(
        scores.confidences(), correct, threshold_for
    )


@takes_options
def evaluate(scores: ScoreSource, **options: Unpack[EvaluateOptions]) -> Any:
    """Measures confidences against references or tags, or a review against people's ratings.

    Parameters
    ----------
    scores
        A file that `wce score` wrote, the results of `score_corpus`, or a number for each word.
    **options

    Returns
    -------
    Measures or ReviewMeasures
        `Measures` against references or tags, and `ReviewMeasures` against `ratings`.

    Examples
    --------
    >>> wce.evaluate([[0.9, 0.2, 0.4]], tags=["OK BAD OK"]).aroc
    1.0
    """
    if "ratings" in options:
        verdicts = read_verdicts(scores)
        paired, rate = pair(verdicts, rated_corpus(options)), options.get("max_major_rate")
        has_marks, unit = verdicts.has_marks(), verdicts.all[0].unit
        return measure_review(*paired, rate, options["seed"], has_marks=has_marks, unit=unit)
    if "max_major_rate" in options:
        raise OptionError("--max-major-rate needs --ratings")
    read = read_scores(scores)
    correct = _labels(read, options)
    return measure(
        correct, read.confidences(), _verdicts(read, correct, options.get("threshold_for"))
    )


@takes_options
def compare(
    first: ScoreSource, second: ScoreSource, **options: Unpack[CompareOptions]
) -> Comparison:
    """Measures two sets of scores of the same words, as `evaluate` does, with p-values.

    Parameters
    ----------
    first, second
        A file that `wce score` wrote, the results of `score_corpus`, or a number for each word.
    **options

    Returns
    -------
    Comparison
        Both sides' measures, and p-values.

    Examples
    --------
    >>> found = wce.evaluation.compare([[0.9, 0.2]], [[0.3, 0.6]], tags=["OK BAD"])
    >>> found.first.cer, found.second.cer
    (0.0, 1.0)
    """
    trials, seed = options["trials"], options["seed"]
    both = [read_scores(first, "the first scores"), read_scores(second, "the second scores")]
    base = both[both[0].lines[0].text is None]
    both = [it.matching(base.lengths(), base.name) for it in both]
    for one, other in zip(both[0].lines, both[1].lines, strict=True):
        if one.text and other.text and one.text.split() != other.text.split():
            raise InputError(f"the text is not that of {both[0].name}", both[1].name, other.line)
    correct = _labels(base, options)
    verdicts = [_verdicts(it, correct, options.get("threshold_for")) for it in both]
    ours, theirs = (
        Outputs(it.confidences(), ok, ok) for it, ok in zip(both, verdicts, strict=True)
    )
    return Comparison(
        measure(correct, ours.confidences, ours.ok_for_cer),
        measure(correct, theirs.confidences, theirs.ok_for_cer),
        randomization(labelled(correct, base.lengths()), ours, theirs, trials, seed),
    )
