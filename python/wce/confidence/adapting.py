"""Learns from a team's own ratings. It starts from the built-in model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from wce import _core
from wce.base import progress
from wce.base.arrays import Bools, Floats
from wce.base.options import Criterion
from wce.base.parallel import ordered_map
from wce.classifiers.folds import assign_folds
from wce.classifiers.linear import linear
from wce.classifiers.residual import fit_line, grow_trees, with_trees
from wce.confidence.builtin import reviewer_for
from wce.confidence.heads import head_of
from wce.confidence.learners.search import Fit
from wce.confidence.model import Model
from wce.confidence.rated import (
    RatedSegments,
    RatedWords,
    least_weights,
    rated_segments,
    rated_words,
)
from wce.errors import InputError
from wce.io.corpus import Corpus
from wce.io.encoder import Encoder, open_encoder
from wce.io.inputs import Inputs

FOLDS = 4
ROUNDS = (0, 10, 25, 50, 80)


def _with_engines(
    rows: RatedWords | RatedSegments,
    start: Floats,
    targets: Floats,
    penalty: float,
    least: Floats | float = -np.inf,
) -> tuple[Floats, float, dict[str, float]]:
    """A change to each slope and to the intercept, and what each engine adds."""
    names = [name for name, _ in Counter(rows.systems).most_common(64) if name]
    width, engines = rows.values.shape[1], rows.systems[:, None] == np.array(names, object)
    least = np.append(np.broadcast_to(least, width), [-np.inf] * len(names))
    slopes, intercept = fit_line(
        np.hstack([rows.values, engines]), targets, rows.weights, start, penalty, least
    )
    # An engine that is not known counts as an average one.
    average = float(slopes[width:] @ engines.mean(axis=0))
    return (
        slopes[:width],
        intercept + average,
        dict(zip(names, (slopes[width:] - average).tolist(), strict=True)),
    )


class _Adapted:
    """The built-in scorer, with a line and trees on top. It is fitted without the `held` rows."""

    def __init__(
        self, base: dict[str, Any], rows: RatedWords, held: Bools, rounds: int, seed: int
    ) -> None:
        own, others = rows.only(~held), rows.only(held)
        starts = _core.Scorer(base)(rows.values, rows.words)
        penalty = 0.002 + 3 / len(set(own.family)) / 100 + 200 / len(own.words)
        slopes, intercept, self.engines = _with_engines(own, starts[~held], own.unmarked, penalty)
        starts += (
            rows.values @ slopes + intercept + [self.engines.get(it, 0) for it in rows.systems]
        )
        rates, columns, held_columns = _core.fit_word_rates(
            own.words, own.unmarked > 0.5, others.words
        )
        grown = grow_trees(
            np.hstack([own.values, columns]), own.unmarked, own.weights, starts[~held], seed, 0.1
        )
        trees, values = list(islice(grown, rounds)), np.hstack([others.values, held_columns])
        steps = np.cumsum(
            [starts[held], *(steps[tree.apply(values)] for tree, steps in trees)], axis=0
        )
        self.held_out = steps[[it for it in ROUNDS if it <= rounds]]
        line = linear(base["weights"] + slopes, base["intercept"] + intercept).content
        self.scorer = _core.Scorer(
            base | line | rates | with_trees(base, trees) | {"kind": "boosted"}
        )


def _fit_words(
    base: dict[str, Any], rows: RatedWords, seed: int, threads: int
) -> tuple[Fit, dict[str, float]]:
    folds = assign_folds(rows.family, seed, FOLDS)
    masks, outputs = [folds == it for it in np.unique(folds)], np.empty((len(ROUNDS), len(folds)))
    for held, found in zip(
        masks,
        ordered_map(lambda it: _Adapted(base, rows, it, ROUNDS[-1], seed), masks, threads),
        strict=True,
    ):
        outputs[:, held] = found.held_out
    best = int(np.argmin((np.logaddexp(0, outputs) - rows.unmarked * outputs) @ rows.weights))
    final = _Adapted(base, rows, np.zeros(len(folds), bool), ROUNDS[best], seed)
    return Fit(
        final.scorer, 1.0, outputs[best], rows.unmarked > 0.5, {"rounds": ROUNDS[best]}
    ), final.engines


def _fit_severity(base: dict[str, Any], rows: RatedWords) -> dict[str, Any]:
    marked = rows.only(rows.unmarked < 1)
    share, start = 1 - marked.unmarked, _core.Scorer(base)(marked.values)
    slopes, intercept = fit_line(
        marked.values,
        (marked.major / share).clip(0.02, 0.98),
        marked.weights * share,
        start,
        0.02 + 100 / len(share),
    )
    return linear(base["weights"] + slopes, base["intercept"] + intercept).content


def _fit_segments(base: dict[str, Any], rows: RatedSegments) -> dict[str, Any]:
    fitted, features = {}, _core.segment_features()
    for name, line in base.items():
        weights, targets = (
            np.array([line["weights"].get(it, 0.0) for it in features]),
            getattr(rows, name).clip(0.002, 0.998),
        )
        start, least = rows.values @ weights + line["intercept"], least_weights(name) - weights
        # Small shares have a flatter loss.
        penalty = (0.01 + 30 / len(targets)) * (1 if name == "risk" else 0.3)
        slopes, intercept, engines = _with_engines(rows, start, targets, penalty, least)
        fitted[name] = {
            "weights": dict(zip(features, (weights + slopes).tolist(), strict=True)),
            "intercept": line["intercept"] + intercept,
            "engines": engines,
        }
    return fitted


def widened(base: Model, encoder: Encoder) -> Model:
    """The same model, with an encoder's columns at no weight."""
    assert base._raters
    evidence = dict(base._recipe.evidence) | {"meaning": True}
    columns = _core.Columns.allowed("paper", evidence, False)
    scorer, severity = base._words["scorer"], base._raters["severity"]
    scorer, severity = (
        it | {"weights": [*it["weights"], *[0.0] * len(columns)]} for it in (scorer, severity)
    )
    names = [*base._recipe.names, *columns]
    recipe = replace(base._recipe, evidence=evidence, names=names, encoder=encoder.record)
    words = base._words | {"scorer": scorer | {"width": scorer["width"] + len(columns)}}
    return Model(recipe, words, None, None, base._training, base._raters | {"severity": severity})


def starting_model(inputs: Inputs) -> Model:
    encoder = open_encoder(inputs._options())
    base = reviewer_for(encoder)
    return widened(base, encoder) if encoder and not base._encoder else base


def adapt(shards: Sequence[Inputs], base: Model, criterion: Criterion, seed: int) -> Model:
    assert base._raters
    corpora = [Corpus(it, base, all=True) for it in shards]
    batches, first = list[_core.Batch](), corpora[0]
    for corpus in corpora:
        # A fault in the ratings is found here, where the file can be named.
        batches += corpus.map(lambda batch: (batch.marks(), batch)[1])
    with first.naming(), progress.track("Learning from the ratings"):
        if not any(batch.marks()[0].any() for batch in batches):
            raise InputError('no hypothesis has "ratings", with "errors" in each')
        rows = rated_words(batches, base._recipe, first.threads)
        if len(set(rows.unmarked > 0.5)) < 2:
            raise InputError("the ratings mark all words or none, and training needs both kinds")
        fit, engines = _fit_words(base._words["scorer"], rows, seed, first.threads)
        words, facts = head_of(fit, criterion)
        raters = base._raters | {
            "severity": _fit_severity(base._raters["severity"], rows),
            "engines": engines,
        }
        segments = rated_segments(
            batches, Model(base._recipe, words, None, first.text, {}, raters), first.threads
        )
        raters["segments"] = _fit_segments(raters["segments"], segments)
    training = {
        "classifier": "boosted",
        "labels": "ratings",
        "threshold_for": criterion,
        "seed": seed,
    }
    return Model(
        base._recipe,
        words,
        None,
        first.text,
        training | {"sentences": len(segments.risk)} | facts,
        raters,
    )
