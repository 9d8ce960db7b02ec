"""BLEU and chrF of each hypothesis, and of a choice from each list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Floats, Indices, Numbers
from wce.base.options import Metric, Options, choice, seed_of, whole
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus, Lists
from wce.io.lines import References, label_lines
from wce.rerank.statistics import Statistics

# For each list, the place that a hypothesis had in the input, as `Reranked.index` gives it.
Choices: TypeAlias = Iterable[int | None]


@dataclass(frozen=True, eq=False)
class Quality:
    """A row of `statistics` for each hypothesis, in the decoder's order. Scores are out of 100.

    List k has the rows from `offsets[k]` up to `offsets[k + 1]`, and `indices` has the place that
    each row had in its input list. An empty list has one row, for the empty text.
    """

    metric: Metric
    statistics: Numbers
    offsets: Indices
    indices: Indices

    @property
    def _measured(self) -> Statistics:
        return Statistics(self.metric, self.statistics, self.offsets.astype(np.uint64))

    def sentence_scores(self) -> Floats:
        """Each row by itself, as sacrebleu's `sentence_score` with `effective_order`."""
        return self._measured.sentence_scores()

    def delta_bleu(self) -> Floats:
        """For each row, the change in corpus BLEU if it replaces its list's first."""
        if self.metric != "bleu":
            raise OptionError('delta BLEU needs metric="bleu"')
        return self._measured.delta_bleu()

    def oracle(self) -> Indices:
        """The index of each list's best hypothesis, by delta BLEU or by sentence chrF."""
        return self.indices[self._measured.oracle()]

    def corpus_score(self, choices: Choices | None = None) -> float:
        """`choices` has an index into each list, as `Reranked.index`; or else the decoder's."""
        return self._measured.corpus_score(self._rows(choices))

    def p_value(
        self, choices: Choices, other: Choices | None = None, trials: int = 10_000, seed: int = 0
    ) -> float:
        """Of the difference from `other` or the decoder's: two-sided approximate randomization."""
        rows = self._rows(choices), self._rows(other)
        return self._measured.p_value(*rows, whole("trials", trials, 1), seed_of(seed))

    def _rows(self, choices: Choices | None) -> Indices:
        starts, sizes = self.offsets[:-1], np.diff(self.offsets)
        if choices is None:
            return starts
        wanted = [0 if index is None else index for index in choices]
        if len(wanted) != len(sizes):
            raise InputError(f"{len(wanted)} choices for {len(sizes)} lists")
        rows = np.flatnonzero(self.indices == np.repeat(wanted, sizes))
        if len(rows) != len(sizes):
            raise InputError("each choice must be an index into its own list, from 0")
        return rows


def quality(
    lists: Lists,
    references: References | None = None,
    *,
    metric: Metric = "bleu",
    **options: Unpack[Options],
) -> Quality:
    """Measures every hypothesis, on the words that the text options give."""
    choice("metric", metric, Metric)
    corpus = Corpus(lists, options, labels=label_lines(references))
    parts = list(
        corpus.map(lambda it: (_core.statistics(it, metric), it.list_sizes(), it.places()))
    )
    measured = Statistics.of_parts(metric, (part[:2] for part in parts))
    indices = np.concatenate([own or [0] for *_, places in parts for own in places])
    return Quality(metric, measured.counts, measured.offsets.astype(np.int64), indices)
