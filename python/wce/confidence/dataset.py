"""Features and labels in memory, at every score scale that training tries."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Indices
from wce.classifiers.folds import families
from wce.confidence.features import Features, concatenate, features_of
from wce.confidence.gaps import gap_names, gap_offsets, gap_rows
from wce.confidence.recipe import Recipe
from wce.confidence.scorers import Rows
from wce.io.corpus import Corpus

# The first wins a tie, as when the lists have no scores.
SCALES = (1.0, 0.3, 3.0, 0.1, 10.0, 0.03, 30.0, 0.01, 100.0)


def paper_names(names: list[str]) -> list[str]:
    return [name for name in names if name[0].isdigit() or name in ("Ibm1Avg", "Ibm1Max")]


@dataclass(frozen=True)
class Dataset:
    """`names` are the features in use. `table` also has their versions at the other scales.

    The table's words are as they are compared. `tagged` says that tags came with the data.
    """

    table: Features
    names: list[str]
    scales: tuple[float, ...]
    family: Indices
    tagged: bool

    @property
    def lengths(self) -> Indices:
        return np.diff(self.table.offsets)

    @property
    def mixes_units(self) -> bool:
        """The paper's features are all probabilities, and need no scaling."""
        return self.names != paper_names(self.names)

    def only(self, names: list[str]) -> "Dataset":
        return replace(self, names=names)

    def part(self, start: int, stop: int) -> "Dataset":
        """The sentences from `start` up to `stop`."""
        table, offsets = self.table, self.table.offsets[start : stop + 1]
        rows = slice(offsets[0], offsets[-1])
        ids, words = table.ids[start:stop], table.words[rows]
        table = Features(table.values[rows], table.names, offsets - offsets[0], ids, words)
        return replace(self, table=table, family=self.family[start:stop])

    def columns(self, scale: float) -> Indices:
        place = {name: column for column, name in enumerate(self.table.names)}
        return np.array([place.get(f"{name}@{scale:g}", place[name]) for name in self.names])

    def rows(self, scale: float) -> Rows:
        return Rows(self.table.values.take(self.columns(scale), axis=1), lambda: self.table.words)

    def gaps(self, scale: float) -> "Dataset":
        """The same sentences, with a row for each gap."""
        rows, names = gap_rows(self.rows(scale), self.table.offsets), gap_names(self.names)
        offsets = gap_offsets(self.table.offsets)
        table = Features(rows.values, names, offsets, self.table.ids, rows.words())
        return replace(self, table=table, names=names, scales=(scale,))

    def family_of_words(self) -> Indices:
        return np.repeat(self.family, self.lengths)


def _at_scales(recipe: Recipe, scales: tuple[float, ...]) -> Recipe:
    return replace(recipe, scale=scales[0], other_scales=scales[1:])


def empty_dataset(recipe: Recipe, scales: tuple[float, ...]) -> Dataset:
    """The columns that `collect` gives, with no rows."""
    table = concatenate([], _at_scales(recipe, scales).names)
    return Dataset(table, recipe.names, scales, np.empty(0, np.int64), False)


def collect(
    corpus: Corpus,
    recipe: Recipe,
    scales: tuple[float, ...],
    taggers: Mapping[str, Callable[[_core.Batch], Bools]],
) -> tuple[Dataset, dict[str, Bools]]:
    """One pass gives the features, and each tagger's labels."""
    wide = _at_scales(recipe, scales)
    parts: list[Features] = []
    sources: list[str | None] = []
    groups: list[int | str | None] = []
    tagged = False
    labels = {name: [np.empty(0, bool)] for name in taggers}
    for batch, part in corpus.map(lambda batch: (batch, features_of(batch, wide))):
        parts.append(replace(part, words=batch.compared_words()))
        tagged |= batch.has_tags()
        sources += [source or None for source in batch.source_keys()]
        groups += batch.groups()
        with corpus.naming():
            for name, tagger in taggers.items():
                labels[name].append(tagger(batch))
    data = Dataset(
        concatenate(parts, wide.names), recipe.names, scales, families(sources, groups), tagged
    )
    return data, {name: np.concatenate(pieces) for name, pieces in labels.items()}
