"""Features and BLEU statistics of a corpus, in memory."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Numbers, Starts
from wce.classifiers.folds import families
from wce.errors import WceWarning
from wce.io.corpus import Corpus
from wce.io.inputs import Inputs
from wce.io.lines import LineSource
from wce.rerank.features import Extractor, group_of
from wce.rerank.learners import SparseRows
from wce.rerank.quality import Quality, joined, measured


@dataclass(frozen=True)
class Dataset:
    names: list[str]
    rows: SparseRows
    quality: Quality
    family: Indices

    @cached_property
    def base(self) -> int | None:
        return self.names.index("decoder:score") if "decoder:score" in self.names else None

    def columns_of(self, groups: list[str]) -> Bools:
        return np.array([group_of(name) in groups for name in self.names])

    def choose(self, lists: Numbers, weights: Floats) -> Starts:
        """The best row of each list. With no weights, that is the decoder's."""
        return _core.choose(self.rows, lists, weights, self.quality.statistics[:, 0] == 0)


def collect(
    inputs: Inputs, extractor: Extractor, columns: LineSource | None
) -> tuple[Corpus, Dataset]:
    corpus, whole = Corpus(inputs, extractor.lexicon, labelled=True), _core.Matrix()
    parts, surveys = [], []
    for batch, matrix, part in extractor.map(
        corpus, columns, lambda it, rows: (it, rows, measured(it, "bleu"))
    ):
        whole.append(matrix)
        parts.append(part)
        surveys.append(batch.survey()[:, :2])
    (names, arrays), quality = whole.take(), joined("bleu", parts)
    if np.diff(quality.offsets).max() == 1:
        message = "no list has two hypotheses, so there is no choice to learn"
        warnings.warn(f"{corpus.name}: {message}", WceWarning, stacklevel=3)
    return corpus, Dataset(
        names, SparseRows(*arrays, len(names)), quality, families(np.vstack(surveys))
    )
