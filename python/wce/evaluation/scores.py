"""Measures the output of scoring."""

from typing import Unpack

import numpy as np

from wce.arrays import Bools
from wce.classifiers.calibration import best_threshold
from wce.classifiers.measures import Measures, measure
from wce.confidence.labels import tagger_for
from wce.errors import InputError, OptionError, naming
from wce.evaluation.score_files import ScoreLine, ScoreSource, read_scores
from wce.io.corpus import Corpus
from wce.io.lines import Lines, LineSource, References, label_lines
from wce.options import Criterion, Tagging, TextOptions, checked, choice


def _with_skipped_ids(lines: list[ScoreLine], labels: Lines) -> list[ScoreLine]:
    """Where a decoder skipped some ids and the labels have a line for each, fills the gaps."""
    ids = [line.id for line in lines if isinstance(line.id, int)]
    rising = len(ids) == len(lines) and ids == sorted(set(ids)) and ids[0] >= 0
    if not rising or ids[-1] < len(ids) or labels.look_ahead() != ids[-1] + 1:
        return lines
    by_id = dict(zip(ids, lines, strict=True))
    nothing = ScoreLine(0, None, "", np.empty(0), np.empty(0, bool))
    return [by_id.get(id, nothing) for id in range(ids[-1] + 1)]


def labels_for(
    name: str,
    lines: list[ScoreLine],
    references: References | None,
    tags: LineSource | None,
    tagging: Tagging,
    options: TextOptions,
) -> Bools:
    """A label for each scored word."""
    tagger = tagger_for(tagging)
    files = label_lines(references, tags)
    if not files:
        raise OptionError("give --references or --tags")
    lines = _with_skipped_ids(lines, files[0])
    corpus = Corpus(
        [[]] * len(lines),
        checked(options, TextOptions.__annotations__),
        translations=[line.text for line in lines],
        labels=files,
        written="clean",
        name=name,
    )
    labels, remaining = [], iter(lines)
    for batch in corpus.batches():
        for length, line in zip(batch.lengths(), remaining, strict=False):
            if length != len(line.ok):
                raise InputError(
                    f"{len(line.ok)} words are scored, but the text splits into {length}; "
                    "give the text options that scoring used, such as --tokenize",
                    name,
                    line.line,
                )
        with corpus.naming():
            labels.append(tagger.words(batch))
    return np.concatenate(labels)


def evaluate(
    scores: ScoreSource,
    *,
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    threshold_for: Criterion | None = None,
    **options: Unpack[TextOptions],
) -> Measures:
    """Measures a file that `wce score` wrote, or the results of `score_corpus`.

    The verdicts are the scores' own. `threshold_for` takes the best threshold on these very
    labels instead, which gives an upper bound.
    """
    if threshold_for is not None:
        choice("threshold_for", threshold_for, Criterion)
    name, lines = read_scores(scores)
    correct = labels_for(name, lines, references, tags, tagging, options)
    confidences = np.concatenate([line.confidences for line in lines])
    ok = np.concatenate([line.ok for line in lines])
    if threshold_for is not None and len(correct):
        ok = confidences >= best_threshold(confidences, correct, threshold_for)
    with naming({None: name}):
        return measure(correct, confidences, ok)
