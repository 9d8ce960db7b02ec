"""The feature matrix of a corpus."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Indices, Singles
from wce.base.options import takes_options
from wce.confidence.recipe import Recipe, open_corpus
from wce.io.files import names_a_file
from wce.io.inputs import AnyInputs, inputs_of
from wce.options import FeaturizeOptions

_MOST_GUESSED = 1 << 29


@dataclass(frozen=True, eq=False)
class Features:
    """A feature matrix.

    Attributes
    ----------
    values
        A row for each word, and a column for each name.
    names
        Of the columns.
    offsets
        Sentence k has the rows from `offsets[k]` up to `offsets[k + 1]`.
    ids
        Of the sentences.
    words
        Of the rows. The list is made when it is first read.

    Examples
    --------
    >>> features = wce.featurize([["das Haus", "ein Haus", "dieses Haus"]])
    >>> features.words, features.offsets.tolist()
    (['das', 'Haus'], [0, 2])
    """

    values: Singles
    names: list[str]
    offsets: Indices
    ids: list[int | str]
    words: list[str]

    def _with_words(self, batches: list[_core.HeldWords]) -> Self:
        """They stay as the core holds them until they are read."""
        vars(self)["_batches"] = batches
        del vars(self)["words"]
        return self

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> list[str]:
            if name != "words":
                raise AttributeError(f"'Features' object has no attribute {name!r}")
            words = [word for it in self._batches for word in it.to_list()]
            return vars(self).setdefault(name, words)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.values, self.names, self.offsets, self.ids, self.words)

    def to_dict(self) -> dict[str, Any]:
        """Gives columns for a data frame: `id`, `position` and `word`, then the features."""
        lengths = np.diff(self.offsets)
        numbered = all(isinstance(id, int) for id in self.ids)
        return {
            "id": np.array(self.ids, np.int64 if numbered else np.object_).repeat(lengths),
            "position": np.arange(len(self.words)) - self.offsets[:-1].repeat(lengths),
            "word": self.words,
            **dict(zip(self.names, self.values.T, strict=True)),
        }

    def __repr__(self) -> str:
        words, columns = self.values.shape
        return f"<Features: {len(self.ids)} sentences, {words} words, {columns} columns>"


def features_of(batch: _core.Batch, recipe: Recipe) -> Features:
    values, offsets = recipe.columns.compute(batch)
    features = Features(values, list(recipe.names), offsets, batch.ids(), [])
    return features._with_words([batch.written_words()])


def offsets_of(lengths: Iterable[Indices]) -> Indices:
    return np.concatenate([np.zeros(1, np.int64), *lengths]).cumsum()


@takes_options
def iter_features(
    lists: AnyInputs = None, **options: Unpack[FeaturizeOptions]
) -> Iterator[Features]:
    """Computes what `featurize` does, a bounded batch at a time.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Iterator[Features]
        Each batch's `offsets` start at 0.

    Examples
    --------
    >>> sum(len(part.ids) for part in wce.iter_features("examples/sample.nbest"))
    40
    """
    corpus, recipe = open_corpus(inputs_of(lists, options), options)
    yield from corpus.map(lambda batch: features_of(batch, recipe))


@takes_options
def featurize(lists: AnyInputs = None, **options: Unpack[FeaturizeOptions]) -> Features:
    """Computes the features of each word of each list's best hypothesis, or of `translations`.

    Extended features use each input that the data has, but for those `without`.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Features
        A row for each word.

    Examples
    --------
    >>> wce.featurize([["das Haus", "ein Haus", "dieses Haus"]])
    <Features: 1 sentences, 2 words, 36 columns>
    """
    inputs = inputs_of(lists, options)
    corpus, recipe = open_corpus(inputs, options)
    size = os.path.getsize(corpus.name) if names_a_file(inputs.lists) else 0
    values, rows, read = np.empty((0, len(recipe.names)), np.float32), 0, 0
    lengths, ids, words = list[Indices](), list[int | str](), list[_core.HeldWords]()
    for batch, (part, offsets) in corpus.map(lambda it: (it, recipe.columns.compute(it))):
        rows, read = rows + len(part), read + batch.text_size
        if rows > len(values):
            # Fresh memory is slow, so the matrix is given its likely size at once.
            likely = min(int(1.25 * rows * size / max(read, 1)), _MOST_GUESSED // part[0].nbytes)
            earlier, values = values, np.empty((max(likely, 2 * rows), part.shape[1]), np.float32)
            values[: rows - len(part)] = earlier[: rows - len(part)]
        values[rows - len(part) : rows] = part
        lengths.append(np.diff(offsets))
        ids += batch.ids()
        words.append(batch.written_words())
    values.resize((rows, values.shape[1]), refcheck=False)
    return Features(values, recipe.names, offsets_of(lengths), ids, [])._with_words(words)
