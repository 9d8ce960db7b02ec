"""The feature matrix of a corpus."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Indices, Singles
from wce.base.options import Options
from wce.confidence.recipe import FeatureSet, Input, Recipe, open_corpus
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import LineSource, WordFeatures
from wce.lexicon import Lexicon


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
        Of the rows.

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

    def to_dict(self) -> dict[str, Any]:
        """Columns for a data frame: `id`, `position` and `word`, then the features."""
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
    return Features(values, list(recipe.names), offsets, batch.ids(), batch.written_words())


def offsets_of(lengths: Iterable[Indices]) -> Indices:
    return np.concatenate([np.zeros(1, np.int64), *lengths]).cumsum()


def iter_features(
    lists: AnyInputs = None,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    word_features: WordFeatures = (),
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet = "paper",
    without: Collection[Input] = (),
    scale: float = 1.0,
    **options: Unpack[Options],
) -> Iterator[Features]:
    """As `featurize`, a bounded batch at a time.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    word_features
        Your own columns: for each, a file or a number for each word of each sentence.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    features
        The set of features.
    without
        Inputs to leave unused: `lists`, `source` or `logprobs`.
    scale
        Multiplies the scores before they become probabilities.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Iterator[Features]
        Each batch's `offsets` start at 0.

    Examples
    --------
    >>> sum(len(part.ids) for part in wce.iter_features("examples/sample.nbest"))
    40
    """
    inputs = inputs_of(lists, options, source, translations, word_features)
    corpus, recipe = open_corpus(inputs, lexicon, features, without, scale)
    yield from corpus.map(lambda batch: features_of(batch, recipe))


def featurize(
    lists: AnyInputs = None,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    word_features: WordFeatures = (),
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet = "paper",
    without: Collection[Input] = (),
    scale: float = 1.0,
    **options: Unpack[Options],
) -> Features:
    """The features of each word of each list's best hypothesis, or of `translations`.

    Extended features use each input that the data has, but for those `without`.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    word_features
        Your own columns: for each, a file or a number for each word of each sentence.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    features
        The set of features.
    without
        Inputs to leave unused: `lists`, `source` or `logprobs`.
    scale
        Multiplies the scores before they become probabilities.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Features
        A row for each word.

    Examples
    --------
    >>> wce.featurize([["das Haus", "ein Haus", "dieses Haus"]])
    <Features: 1 sentences, 2 words, 36 columns>
    """
    inputs = inputs_of(lists, options, source, translations, word_features)
    corpus, recipe = open_corpus(inputs, lexicon, features, without, scale)
    parts = list(corpus.map(lambda batch: features_of(batch, recipe)))
    nothing = np.empty((0, len(recipe.names)), np.float32)
    return Features(
        values=np.concatenate([nothing, *(part.values for part in parts)]),
        names=recipe.names,
        offsets=offsets_of(np.diff(part.offsets) for part in parts),
        ids=[id for part in parts for id in part.ids],
        words=[word for part in parts for word in part.words],
    )
