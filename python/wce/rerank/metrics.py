"""BLEU and chrF of each hypothesis, and of a choice from each list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wce import _core
from wce.base.arrays import Floats, Indices, Numbers
from wce.base.options import Trials, checked, declared, takes_options
from wce.classifiers.resampling import paired_p_values
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import References
from wce.rerank.options import Metric, QualityOptions

# For each list, the place that a hypothesis had in the input, as `Reranked.index` gives it.
Choices: TypeAlias = Iterable[int | None]


@dataclass(frozen=True, eq=False)
class Quality:
    """BLEU or chrF of each hypothesis, in the decoder's order. Scores are out of 100.

    Attributes
    ----------
    metric
        `bleu`, `chrf` or `chrf++`.
    statistics
        A row for each hypothesis. An empty list has one, for the empty text.
    offsets
        List k has the rows from `offsets[k]` up to `offsets[k + 1]`.
    indices
        The place that each row had in its input list.

    Examples
    --------
    >>> lists = [["das Heim", "das Haus", "ein Haus"]]
    >>> found = wce.rerank.quality(lists, ["das Haus"], metric="chrf")
    >>> found.oracle().tolist()
    [1]
    """

    metric: Metric
    statistics: Numbers
    offsets: Indices
    indices: Indices

    def sentence_scores(self) -> Floats:
        """Scores each hypothesis by itself, as sacrebleu's `sentence_score` with `effective_order`.

        Returns
        -------
        ndarray
            A score from 0 to 100 for each hypothesis of each list.

        Examples
        --------
        >>> lists = [["das Heim", "das Haus", "ein Haus"]]
        >>> found = wce.rerank.quality(lists, ["das Haus"], metric="chrf")
        >>> found.sentence_scores().round().tolist()
        [29.0, 100.0, 29.0]
        """
        return self._scores(self.statistics, True)

    def delta_bleu(self) -> Floats:
        """Says how much each hypothesis would add to the corpus's BLEU.

        Returns
        -------
        ndarray
            For each hypothesis, the change in corpus BLEU if it replaces its list's first.

        Examples
        --------
        >>> lists = [["das ist ein altes Heim", "das ist ein altes Haus"]]
        >>> wce.rerank.quality(lists, ["das ist ein altes Haus"]).delta_bleu().round().tolist()
        [0.0, 33.0]
        """
        if self.metric != "bleu":
            raise OptionError('delta BLEU needs metric="bleu"')
        return self._deltas(np.arange(len(self.offsets) - 1, dtype=np.uint32))

    def oracle(self) -> Indices:
        """Finds each list's best hypothesis, by delta BLEU or by sentence chrF.

        Returns
        -------
        ndarray
            An index into each list.

        Examples
        --------
        >>> lists = [["das Heim", "das Haus", "ein Haus"]]
        >>> found = wce.rerank.quality(lists, ["das Haus"], metric="chrf")
        >>> found.oracle().tolist()
        [1]
        """
        merit = self.delta_bleu() if self.metric == "bleu" else self.sentence_scores()
        best = np.array([it.argmax() for it in np.split(merit, self.offsets[1:-1])], np.int64)
        return np.asarray(self.indices[self.offsets[:-1] + best])

    def corpus_score(self, choices: Choices | None = None) -> float:
        """Scores a choice of one hypothesis from each list.

        Parameters
        ----------
        choices
            An index into each list, as `Reranked.index` gives. `None` is the decoder's choice.

        Returns
        -------
        float
            The corpus BLEU or chrF of those hypotheses, from 0 to 100.

        Examples
        --------
        >>> lists = [["das Heim", "das Haus", "ein Haus"]]
        >>> found = wce.rerank.quality(lists, ["das Haus"], metric="chrf")
        >>> found.corpus_score([1])
        100.0
        """
        return self._score(self._rows(choices))

    def p_value(
        self, choices: Choices, other: Choices | None = None, trials: int = 10_000, seed: int = 0
    ) -> float:
        """Tests the difference between two choices, by two-sided approximate randomization.

        Parameters
        ----------
        choices, other
            An index into each list, as `Reranked.index` gives. `None` is the decoder's choice.
        trials
            The number of trials of the randomization test.
        seed
            The seed of the test's random choices.

        Returns
        -------
        float
            The probability of so large a difference in the corpus score by chance.

        Examples
        --------
        >>> lists = [["das Heim", "das Haus", "ein Haus"]]
        >>> found = wce.rerank.quality(lists, ["das Haus"], metric="chrf")
        >>> found.p_value([1])
        1.0
        """
        rows = self._rows(choices), self._rows(other)
        return self._p_value(*rows, **checked({"trials": trials, "seed": seed}, declared(Trials)))

    def _scores(self, rows: NDArray[np.generic], single: bool = False) -> Floats:
        return _core.metric_scores(np.atleast_2d(rows).astype(float), self.metric, single)

    def _score(self, rows: ArrayLike) -> float:
        return float(self._scores(self.statistics[np.asarray(rows)].sum(axis=0))[0])

    def _deltas(self, lists: Numbers) -> Floats:
        return _core.delta_bleu(self.statistics, self.offsets.astype(np.uint64), lists)

    def _p_value(self, rows: ArrayLike, other: ArrayLike, trials: int, seed: int) -> float:
        ours, theirs = (self.statistics[np.asarray(it)].astype(float) for it in (rows, other))
        return float(paired_p_values(ours, theirs, self._scores, trials, seed))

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


def measured(batch: _core.Batch, metric: Metric) -> tuple[Numbers, list[list[int]]]:
    return _core.statistics(batch, metric), batch.places()


def joined(metric: Metric, parts: Iterable[tuple[Numbers, list[list[int]]]]) -> Quality:
    if not (parts := list(parts)):
        raise InputError("there are no lists")
    places = [own or [0] for _, places in parts for own in places]
    offsets = np.cumsum([0, *map(len, places)])
    return Quality(
        metric, np.concatenate([rows for rows, _ in parts]), offsets, np.concatenate(places)
    )


@takes_options
def quality(
    lists: AnyInputs, references: References | None = None, **options: Unpack[QualityOptions]
) -> Quality:
    """Computes BLEU or chrF of every hypothesis against references, as sacrebleu does.

    BLEU splits raw text by sacrebleu's rules, unless you give `tokenize`.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    references
        A file, a string for each sentence, or several of either.
    **options

    Returns
    -------
    Quality
        The statistics of each hypothesis, from which sentence and corpus scores are computed.

    Examples
    --------
    >>> lists = [["das Heim", "das Haus", "ein Haus"]]
    >>> found = wce.rerank.quality(lists, ["das Haus"], metric="chrf")
    >>> found.sentence_scores().round().tolist()
    [29.0, 100.0, 29.0]
    """
    corpus = Corpus(
        inputs_of(lists, {**options, "references": references}), labelled=True, is_metric=True
    )
    return joined(options["metric"], corpus.map(lambda batch: measured(batch, options["metric"])))
