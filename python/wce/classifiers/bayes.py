"""Smoothed naive Bayes, after Sanchis, Juan and Vidal (2007), as counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Bools, Floats, Singles


def word_numbers(vocabulary: dict[str, int], words: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(vocabulary.get, words, repeat(0)), np.uint32, len(words))


@dataclass(frozen=True)
class Counts:
    """`vocabulary` numbers, from 1, the words that are frequent enough for counts of their own."""

    vocabulary: dict[str, int]
    counts: NDArray[np.uint32]
    edges: tuple[int, Floats, Floats]
    discount: float

    @classmethod
    def fit(
        cls,
        values: Singles | Floats,
        words: Sequence[str],
        correct: Bools,
        bins: int,
        discount: float,
        min_count: int,
    ) -> Self:
        frequent = (word for word, count in Counter(words).items() if word and count >= min_count)
        vocabulary = {word: number for number, word in enumerate(frequent, 1)}
        edges = (bins, values.min(axis=0).astype(float), values.max(axis=0).astype(float))
        numbers = word_numbers(vocabulary, words)
        counts = _core.bayes_counts(values, numbers, correct, len(vocabulary) + 1, edges)
        return cls(vocabulary, counts, edges, discount)

    def log_odds(self, values: Singles | Floats, words: Sequence[str]) -> Floats:
        numbers = word_numbers(self.vocabulary, words)
        return _core.bayes_log_odds(values, numbers, self.counts, self.discount, self.edges)
