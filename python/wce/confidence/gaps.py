"""The gaps before, between and after the words, each described by the words on its two sides."""

import numpy as np

from wce.base.arrays import Indices
from wce.confidence.scorers import Rows


def gap_names(names: list[str]) -> list[str]:
    return [f"{side}:{name}" for side in ("Left", "Right") for name in names] + ["First", "Last"]


def gap_offsets(offsets: Indices) -> Indices:
    return offsets + np.arange(len(offsets))


def gap_rows(rows: Rows, offsets: Indices) -> Rows:
    """A gap's word is the one after it. Past an end of the sentence, the features are 0."""
    width, starts = rows.values.shape[1], gap_offsets(offsets)
    before = np.arange(offsets[-1]) + np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    values = np.zeros((starts[-1], 2 * width + 2), np.float32)
    values[before + 1, :width], values[before, width:-2] = rows.values, rows.values
    values[starts[:-1], -2] = values[starts[1:] - 1, -1] = 1

    def words() -> list[str]:
        spread = np.full(len(values), "", object)
        spread[before] = rows.words()
        return list(spread)

    return Rows(values, words)
