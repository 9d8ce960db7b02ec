"""Features and labels in memory, at every score scale that training tries."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wce import _core
from wce.arrays import Bools, Indices, Singles
from wce.classifiers.folds import families
from wce.confidence.features import Features, concatenate, features_of
from wce.confidence.recipe import Recipe
from wce.io.corpus import Corpus

# The first wins a tie, as when the lists have no scores.
SCALES = (1.0, 0.3, 3.0, 0.1, 10.0, 0.03, 30.0, 0.01, 100.0)


@dataclass(frozen=True)
class Dataset:
    """`names` are the features in use. `table` also has their versions at the other scales."""

    table: Features
    names: list[str]
    scales: tuple[float, ...]
    family: Indices

    def columns(self, scale: float) -> Indices:
        place = {name: column for column, name in enumerate(self.table.names)}
        return np.array([place.get(f"{name}@{scale:g}", place[name]) for name in self.names])

    def values(self, scale: float) -> Singles:
        return self.table.values.take(self.columns(scale), axis=1)

    def family_of_words(self) -> Indices:
        return np.repeat(self.family, np.diff(self.table.offsets))


def collect(
    corpus: Corpus, recipe: Recipe, scales: tuple[float, ...], taggers: Mapping[str, _core.Tagger]
) -> tuple[Dataset, dict[str, Bools]]:
    """One pass gives the features, and each tagger's labels."""
    wide = Recipe(recipe.features, scales[0], recipe.lexicon, scales[1:])
    parts: list[Features] = []
    sources: list[str | None] = []
    groups: list[int | str | None] = []
    labels = {name: [np.empty(0, bool)] for name in taggers}
    for batch, part in corpus.map(lambda batch: (batch, features_of(batch, wide))):
        parts.append(part)
        sources += [source or None for source in batch.source_keys()]
        groups += batch.groups()
        with corpus.naming():
            for name, tagger in taggers.items():
                labels[name].append(tagger.words(batch))
    data = Dataset(concatenate(parts, wide.names), recipe.names, scales, families(sources, groups))
    return data, {name: np.concatenate(pieces) for name, pieces in labels.items()}
