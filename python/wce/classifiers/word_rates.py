"""How often each word was correct in training, as two more columns for the trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wce.base.arrays import Bools, Floats, Singles
from wce.classifiers.bayes import word_numbers

_PRIOR_WORDS = 3
_BLOCKS = 10


def _columns(counts: Floats, base_rate: float) -> Singles:
    seen, right = counts.T
    rate = (right + _PRIOR_WORDS * base_rate) / (seen + _PRIOR_WORDS)
    return np.column_stack([rate - base_rate, np.log1p(seen)]).astype(np.float32)


@dataclass(frozen=True)
class WordRates:
    """Row n of `counts` has how often word n was seen, and how often correct. Row 0 is zeros."""

    vocabulary: dict[str, int]
    counts: Floats
    base_rate: float

    @classmethod
    def fit(cls, words: Sequence[str], correct: Bools) -> tuple[Self, Singles]:
        """With the training rows' own columns, each counted without its block of the text.

        A row that counted itself, or its neighbours in a document, would be trusted too much.
        """
        vocabulary = {word: number for number, word in enumerate(dict.fromkeys(words), 1)}
        numbers, base_rate = word_numbers(vocabulary, words), float(correct.mean())

        def count(rows: slice | np.ndarray) -> Floats:
            weights = (None, correct[rows])
            return np.column_stack(
                [np.bincount(numbers[rows], it, len(vocabulary) + 1) for it in weights]
            )

        counts = count(slice(None))
        blocks = np.array_split(np.arange(len(words)), _BLOCKS)
        others = np.concatenate([(counts - count(block))[numbers[block]] for block in blocks])
        return cls(vocabulary, counts, base_rate), _columns(others, base_rate)

    def __call__(self, words: Sequence[str]) -> Singles:
        return _columns(self.counts[word_numbers(self.vocabulary, words)], self.base_rate)
