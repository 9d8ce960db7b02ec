"""Measures the output of scoring, and compares two outputs."""

from dataclasses import dataclass, replace
from typing import Unpack, overload

import numpy as np

from wce import _core
from wce.base.arrays import Bools
from wce.base.options import (
    RAW_TEXT,
    Criterion,
    Tagging,
    TextOptions,
    checked,
    choice,
    number,
    seed_of,
    whole,
)
from wce.classifiers.measures import Measures, measure
from wce.confidence.labels import tagger_for
from wce.confidence.pieces import LENGTH
from wce.errors import InputError, OptionError
from wce.evaluation.pairing import pair
from wce.evaluation.reviews import ReviewMeasures, measure_review
from wce.evaluation.score_files import ScoreLine, Scores, ScoreSource, read_scores
from wce.evaluation.statistics import Outputs, labelled, randomization
from wce.io.corpus import Corpus
from wce.io.inputs import AnyInputs, Inputs, Lists, inputs_of
from wce.io.lines import Lines, LineSource, References, label_lines


@dataclass(frozen=True)
class Comparison:
    """Two sets of scores of the same words.

    Attributes
    ----------
    first, second
        Their `Measures`.
    p_values
        Two-sided, of the difference in `aroc`, `cer` and `mcc`.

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


def _labels(scores: Scores, files: list[Lines], tagging: Tagging, options: TextOptions) -> Bools:
    if not files:
        raise OptionError("give --references or --tags")
    if files[0].role != "tags" and any(line.text is None for line in scores.lines):
        raise InputError("plain numbers hold no text to tag; give --tags", scores.name)
    tagger = tagger_for(tagging)
    lines = _with_skipped_ids(scores.lines, files[0])
    texts = ["x " * len(line.ok) if line.text is None else line.text for line in lines]
    inputs = Inputs(
        [[]] * len(lines), translations=texts, **checked(options, TextOptions.__annotations__)
    )
    corpus = Corpus(inputs, labelled=files, written="clean", name=scores.name)
    labels, remaining = [], iter(lines)
    for batch in corpus.batches():
        for length, line in zip(batch.survey()[:, LENGTH], remaining, strict=False):
            if length != len(line.ok):
                raise InputError(
                    f"{len(line.ok)} words are scored, but the text splits into {length}; "
                    "give the text options that scoring used, such as --tokenize",
                    scores.name,
                    line.line,
                )
        with corpus.naming():
            labels.append(tagger.words(batch))
    if not any(map(len, labels)):
        raise InputError("there are no words to measure", scores.name)
    return np.concatenate(labels)


def _verdicts(scores: Scores, correct: Bools, threshold_for: Criterion | None) -> Bools:
    if threshold_for is None:
        return scores.ok()
    choice("threshold_for", threshold_for, Criterion)
    return scores.confidences() >= _core.best_threshold(
        scores.confidences(), correct, threshold_for
    )


@overload
def evaluate(
    scores: ScoreSource,
    *,
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    threshold_for: Criterion | None = None,
    **options: Unpack[TextOptions],
) -> Measures: ...


@overload
def evaluate(
    scores: ScoreSource,
    *,
    ratings: Inputs | Lists,
    max_major_rate: float | None = None,
    seed: int = 0,
    **options: Unpack[TextOptions],
) -> ReviewMeasures: ...


def evaluate(
    scores: ScoreSource,
    *,
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    threshold_for: Criterion | None = None,
    ratings: AnyInputs = None,
    max_major_rate: float | None = None,
    seed: int = 0,
    **options: Unpack[TextOptions],
) -> Measures | ReviewMeasures:
    """Measures confidences against references or tags, or a review against people's ratings.

    Parameters
    ----------
    scores
        A file that `wce score` wrote, the results of `score_corpus`, or a number for each word.
    references
        A file, a string for each sentence, or several of either.
    tags
        `OK` or `BAD` for each word, in place of references.
    tagging
        How references tag the words.
    threshold_for
        Takes the best threshold on these very labels, which gives an upper bound. Without it, the
        verdicts are the scores' own.
    ratings
        Pools whose hypotheses have `ratings`, or an MQM table, in place of references.
    max_major_rate
        With `ratings`, finds the highest risk to let through that keeps major errors this rare.
    seed
        Seeds the resampling of documents.
    **options
        The text options, as for `Inputs`.

    Returns
    -------
    Measures or ReviewMeasures
        The second if there are `ratings`.

    Examples
    --------
    >>> wce.evaluate([[0.9, 0.2, 0.4]], tags=["OK BAD OK"]).aroc
    1.0
    """
    if ratings is not None:
        if references is not None or tags is not None or threshold_for is not None:
            raise OptionError("--ratings takes no --references, --tags or --threshold-for")
        if max_major_rate is not None:
            number("max_major_rate", max_major_rate, 0, 1)
        pools = Corpus(
            replace(inputs_of(ratings, RAW_TEXT | options), meaning=None, encoder=None), all=True
        )
        return measure_review(*pair(read_scores(scores), pools), max_major_rate, seed_of(seed))
    if max_major_rate is not None:
        raise OptionError("--max-major-rate needs --ratings")
    read = read_scores(scores)
    correct = _labels(read, label_lines(references, tags), tagging, options)
    return measure(correct, read.confidences(), _verdicts(read, correct, threshold_for))


def compare(
    first: ScoreSource,
    second: ScoreSource,
    *,
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    threshold_for: Criterion | None = None,
    trials: int = 10_000,
    seed: int = 0,
    **options: Unpack[TextOptions],
) -> Comparison:
    """As `evaluate`, for two sets of scores of the same words, with p-values.

    Parameters
    ----------
    first, second
        A file that `wce score` wrote, the results of `score_corpus`, or a number for each word.
    references
        A file, a string for each sentence, or several of either.
    tags
        `OK` or `BAD` for each word, in place of references.
    tagging
        How references tag the words.
    threshold_for
        Takes the best threshold on these very labels, which gives an upper bound. Without it, the
        verdicts are the scores' own.
    trials
        Of the randomization test.
    seed
        Seeds all random choices.
    **options
        The text options, as for `Inputs`.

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
    trials, seed = whole("trials", trials, 1), seed_of(seed)
    both = [read_scores(first, "the first scores"), read_scores(second, "the second scores")]
    base = both[both[0].lines[0].text is None]
    both = [it.matching(base.lengths(), base.name) for it in both]
    for one, other in zip(both[0].lines, both[1].lines, strict=True):
        if one.text and other.text and one.text.split() != other.text.split():
            raise InputError(f"the text is not that of {both[0].name}", both[1].name, other.line)
    correct = _labels(base, label_lines(references, tags), tagging, options)
    verdicts = [_verdicts(it, correct, threshold_for) for it in both]
    ours, theirs = (
        Outputs(it.confidences(), ok, ok) for it, ok in zip(both, verdicts, strict=True)
    )
    return Comparison(
        measure(correct, ours.confidences, ours.ok_for_cer),
        measure(correct, theirs.confidences, theirs.ok_for_cer),
        randomization(labelled(correct, base.lengths()), ours, theirs, trials, seed),
    )
