"""Translations with people's marks, as rows to learn from."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Singles, Texts
from wce.base.parallel import ordered_map
from wce.classifiers.folds import documents
from wce.confidence.model import Model
from wce.confidence.pieces import KEYS, LENGTH
from wce.confidence.recipe import Recipe

MOST_PENALTY = 25
# Failing a check multiplies the odds of a major error by at least this much. Raters find fault
# with less than that, but a changed number or a lost half costs more than their scale says.
_LEAST_ODDS = {"omission": 3.0, "untranslated": 4.0, "repetition": 3.0, "glossary": 2.0}
_LEAST_ODDS |= {"number": 3.0, "negation": 2.0, "placeholder": 3.0, "addition": 1.5}
_LEAST_WEIGHTS = {"Missing": 1.0, "BreaksOff": 0.3, "Alone": -math.inf}


class RatedWords(NamedTuple):
    """`weights` counts characters and ratings. `unmarked` and `major` are shares of those."""

    values: Singles
    words: Texts
    weights: Floats
    unmarked: Floats
    major: Floats
    systems: Texts
    family: Indices

    def only(self, kept: Bools | Indices) -> "RatedWords":
        return RatedWords(*(it[kept] for it in self))  # type: ignore[arg-type]


class RatedSegments(NamedTuple):
    """`weights` counts ratings. `risk` and `penalty` are means over them, as shares of the most."""

    values: Floats
    weights: Floats
    risk: Floats
    penalty: Floats
    systems: Texts


def _systems(batch: _core.Batch) -> Texts:
    return np.array([it or "" for it in batch.systems()], object)


def rated_words(batches: Sequence[_core.Batch], recipe: Recipe, threads: int) -> RatedWords:
    def of(batch: _core.Batch) -> tuple[Any, ...]:
        survey = batch.survey()
        systems = _systems(batch).repeat(survey[:, LENGTH])
        return (
            recipe.columns.compute(batch)[0],
            batch.compared_words(),
            batch.marks()[0],
            systems,
            survey,
        )

    values, words, counts, systems, survey = map(
        np.concatenate, zip(*ordered_map(of, batches, threads), strict=True)
    )
    # Outputs of one source stay together, even where nothing but their id says so.
    ids = [id for batch in batches for id in batch.ids()]
    pools = np.cumsum([1, *map(operator.ne, ids, ids[1:])])
    sources, groups = survey[:, KEYS].T
    family = documents(np.where(sources, sources, pools), groups).repeat(survey[:, LENGTH])
    rated, marked, major = counts.T.astype(float)
    rows = RatedWords(
        values, words, rated, 1 - marked / rated.clip(1), major / rated.clip(1), systems, family
    )
    return rows.only(rated > 0)


def rated_segments(batches: Sequence[_core.Batch], model: Model, threads: int) -> RatedSegments:
    def of(batch: _core.Batch) -> tuple[Any, ...]:
        return model._review(batch).segment_features(), batch.marks()[1], _systems(batch)

    values, sums, systems = map(
        np.concatenate, zip(*ordered_map(of, batches, threads), strict=True)
    )
    kept = sums[:, 0] > 0
    count, major, penalty = sums[kept].T
    return RatedSegments(
        values[kept], count, major / count, penalty / count / MOST_PENALTY, systems[kept]
    )


def least_weights(of: str) -> Floats:
    """For each of a segment's features. They keep a worse translation from getting a lower risk."""
    least = {name: math.log(odds if of == "risk" else 1.5) for name, odds in _LEAST_ODDS.items()}
    return np.array([(least | _LEAST_WEIGHTS).get(it, 0.0) for it in _core.segment_features()])
