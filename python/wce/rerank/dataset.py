"""Features and quality of a corpus's hypotheses, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Numbers, Starts
from wce.classifiers.folds import documents, families
from wce.errors import InputError, warn
from wce.io.corpus import Corpus
from wce.io.lines import LineSource
from wce.rerank.features import Extractor, group_of
from wce.rerank.learners import SparseRows
from wce.rerank.metrics import Quality, joined, measured
from wce.rerank.penalties import Penalties

ENGINE = "systems:is:"


@dataclass(frozen=True)
class Dataset:
    names: list[str]
    rows: SparseRows
    quality: Quality | Penalties
    is_empty: Bools
    family: Indices

    @cached_property
    def base(self) -> int | None:
        return self.names.index("decoder:score") if "decoder:score" in self.names else None

    @cached_property
    def _engines(self) -> list[int]:
        return [at for at, name in enumerate(self.names) if name.startswith(ENGINE)]

    def columns_of(self, groups: Sequence[str]) -> Bools:
        return np.array([group_of(name) in groups for name in self.names])

    def choose(self, lists: Numbers, weights: Floats) -> Starts:
        """The best row of each list. With no weights, that is the decoder's."""
        return _core.choose(self.rows, lists, weights, self.is_empty)

    def best_engines(self, lists: Numbers, groups: Sequence[str]) -> Floats:
        """Weights that take the best engine that a list has. All are 0 if no engine is named.

        Each is the engine's mean lead over its lists, in tenths of the spread within a list.
        """
        weights = np.zeros(self.rows.width)
        engines = self._engines
        if "systems" not in groups or not engines:
            return weights
        starts, merits = self.rows.list_starts.astype(np.int64), self.quality._deltas(lists)
        sizes = np.diff(starts)
        leads = merits - (np.add.reduceat(merits, starts[:-1]) / sizes).repeat(sizes)
        counted = np.isin(np.arange(len(sizes)), lists).repeat(sizes)
        own, leads = _sparse(self.rows)[counted][:, engines], leads[counted]
        means = 10 * leads @ own / (own.sum(axis=0) + 1) / (leads.std() or 1)
        # An engine that was never seen has 0, and so comes last.
        weights[engines] = means - means.min() + 0.1
        return weights


def _sparse(rows: SparseRows) -> csr_array:
    arrays = rows.values, rows.columns.astype(np.int64), rows.row_starts.astype(np.int64)
    return csr_array(arrays, (len(rows.row_starts) - 1, rows.width))


def _rated(names: list[str], rows: SparseRows, parts: list[Any], family: Indices) -> Dataset:
    """Only the rated hypotheses, of the lists that have two."""
    counts, _, sums, lengths = np.vstack(parts).T
    starts = rows.list_starts.astype(np.int64)
    sizes = np.add.reduceat((counts > 0).astype(np.int64), starts[:-1])
    if not (usable := sizes > 1).any():
        raise InputError(
            'no list has two hypotheses with "ratings", so there is no choice to learn'
        )
    kept = (counts > 0) & usable.repeat(np.diff(starts))
    own = _sparse(rows)[kept]
    firsts = np.append(0, sizes[usable].cumsum()).astype(np.uint64)
    arrays = own.indptr.astype(np.uint64), own.indices.astype(np.uint32), own.data
    rows, penalties = SparseRows(firsts, *arrays, rows.width), sums[kept] / counts[kept]
    return Dataset(names, rows, Penalties(penalties, firsts), lengths[kept] == 0, family[usable])


def _penalties(batch: _core.Batch) -> Floats:
    members = batch.members()
    return np.column_stack([members.rating_sums(), members.survey().length])


def collect(
    corpus: Corpus, extractor: Extractor, columns: LineSource | None, ratings: bool = False
) -> Dataset:
    measure = _penalties if ratings else partial(measured, metric="bleu")
    whole, parts, surveys = _core.Matrix(), list[Any](), []
    for batch, matrix, part in extractor.map(
        corpus, columns, lambda it, rows: (it, rows, measure(it))
    ):
        whole.append(matrix)
        parts.append(part)
        surveys.append(batch.survey())
    if not parts:
        raise InputError("there are no lists")
    names, arrays = whole.take()
    rows, survey = SparseRows(*arrays, len(names)), _core.SentenceFacts.joined(surveys)
    keys = survey.source, survey.group
    if ratings:
        with corpus.naming():
            return _rated(names, rows, parts, documents(*keys))
    quality = joined("bleu", parts)
    if np.diff(quality.offsets).max() == 1:
        message = "no list has two hypotheses, so there is no choice to learn"
        warn(f"{corpus.name}: {message}")
    return Dataset(names, rows, quality, quality.statistics[:, 0] == 0, families(*keys))
