"""Features and BLEU statistics of a corpus, in memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Numbers, Starts
from wce.classifiers.folds import families
from wce.io.corpus import Corpus
from wce.io.lines import LineSource
from wce.rerank.features import Extractor, group_of
from wce.rerank.learners import Rows
from wce.rerank.statistics import Statistics


@dataclass(frozen=True)
class Dataset:
    names: list[str]
    rows: Rows
    quality: Statistics
    family: Indices

    @cached_property
    def base(self) -> int | None:
        return self.names.index("decoder:score") if "decoder:score" in self.names else None

    def columns_of(self, groups: list[str]) -> Bools:
        return np.array([group_of(name) in groups for name in self.names])

    def choose(self, lists: Numbers, weights: Floats) -> Starts:
        """The best row of each list. With no weights, that is the decoder's."""
        return _core.choose(self.rows, lists, weights, self.quality.empty)


def collect(corpus: Corpus, extractor: Extractor, columns: LineSource | None) -> Dataset:
    whole, parts = _core.Matrix(), []
    sources: list[str | None] = []
    groups: list[int | str | None] = []
    found = extractor.map(
        corpus, columns, lambda it, part: (it, part, _core.statistics(it, "bleu"))
    )
    for batch, matrix, statistics in found:
        whole.append(matrix)
        parts.append((statistics, batch.list_sizes()))
        sources += [source or None for source in batch.source_keys()]
        groups += batch.groups()
    names, arrays = whole.take()
    quality = Statistics.of_parts("bleu", parts)
    return Dataset(names, Rows(*arrays, len(names)), quality, families(sources, groups))
