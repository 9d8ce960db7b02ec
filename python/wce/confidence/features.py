"""The feature matrix of a corpus."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Indices, Singles
from wce.base.options import listed, takes_options
from wce.confidence.labels import map_with_tagger
from wce.confidence.matrix import GrowingMatrix
from wce.confidence.options import FeaturizeOptions, Tagging
from wce.confidence.recipe import Recipe, open_corpus
from wce.io.corpus import Corpus
from wce.io.inputs import AnyInputs, Inputs, inputs_of

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Features:
    """The features of some sentences, with a row for each word.

    A library that reads Arrow, such as polars, takes it as a table.

    Attributes
    ----------
    values
        A row for each word, and a column for each name.
    names
        The name of each column.
    offsets
        Sentence k has the rows from `offsets[k]` up to `offsets[k + 1]`.
    ids
        The id of each sentence. The list is made when it is first read.
    words
        The word of each row. The list is made when it is first read.
    labels
        For each row, whether its word is right. It is `None` without references or tags.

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
    labels: Bools | None = None

    @classmethod
    def _of(
        cls,
        values: Singles,
        names: list[str],
        offsets: Indices,
        batches: list[_core.HeldWords],
        labels: Bools | None,
    ) -> Self:
        """The ids and words stay as the core holds them until they are read."""
        features = cls(values, list(names), offsets, [], [], labels)
        vars(features)["_batches"] = batches
        del vars(features)["ids"], vars(features)["words"]
        return features

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> list[Any]:
            read = {"ids": _core.HeldWords.ids, "words": _core.HeldWords.to_list}.get(name)
            if read is None:
                raise AttributeError(f"'Features' object has no attribute {name!r}")
            return vars(self).setdefault(name, [it for own in self._batches for it in read(own)])

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (
            self.values,
            self.names,
            self.offsets,
            self.ids,
            self.words,
            self.labels,
        )

    def to_dict(self) -> dict[str, Any]:
        """Gives the features as the columns of a data frame.

        Returns
        -------
        dict
            The columns `id`, `position` and `word`, one for each feature, and any `label`.

        Examples
        --------
        >>> list(wce.featurize([["das Haus", "ein Haus"]]).to_dict())[:3]
        ['id', 'position', 'word']
        """
        lengths = np.diff(self.offsets)
        numbered = all(isinstance(id, int) for id in self.ids)
        return {
            "id": np.array(self.ids, np.int64 if numbered else np.object_).repeat(lengths),
            "position": np.arange(len(self.words)) - self.offsets[:-1].repeat(lengths),
            "word": self.words,
            **dict(zip(self.names, self.values.T, strict=True)),
            **({} if self.labels is None else {"label": self.labels}),
        }

    def _table(self, named: bool | None = None) -> _core.Frame:
        words = vars(self)["words" if "words" in vars(self) else "_batches"]
        columns = self.values, self.names, self.offsets, self.ids, words, self.labels
        return _core.feature_table(*columns, named)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Gives the columns of `to_dict` to any library that reads Arrow."""
        return self._table().__arrow_c_stream__()

    def __repr__(self) -> str:
        words, columns = self.values.shape
        return f"<Features: {len(self.ids)} sentences, {words} words, {columns} columns>"


class Computed(NamedTuple):
    """One batch with its features."""

    batch: _core.Batch
    words: _core.HeldWords
    values: Singles
    offsets: Indices
    labels: Bools | None


@dataclass(frozen=True)
class FeatureSource:
    """A corpus, the columns to compute for it, and how to tag its words if it has labels."""

    corpus: Corpus
    recipe: Recipe
    tagging: Tagging | None

    @classmethod
    def open(cls, inputs: Inputs, options: Mapping[str, Any], holds_all: bool = False) -> Self:
        corpus, recipe = open_corpus(inputs, options, holds_all=holds_all)
        is_given = inputs.references is not None or inputs.tags is not None
        # Most corpora have no labels, and their first sentence shows that at once.
        has_labels = is_given or (
            corpus.opening(True).has_labels() and corpus.opening().has_labels()
        )
        is_wanted = "labels" not in listed(options.get("without", ()))
        return cls(
            corpus, recipe, options.get("tagging", "wer") if has_labels and is_wanted else None
        )

    def matrix(self, out: Singles | None) -> GrowingMatrix:
        width, stated = len(self.recipe.names), self.corpus.stated_sentences()
        return GrowingMatrix(width, lambda: stated or self.corpus.foreseen_sentences, out)

    def map(
        self, finish: Callable[[Computed], Result], matrix: GrowingMatrix | None = None
    ) -> Iterator[Result]:
        """Gives `finish` each batch with its features, which lie in the `matrix` if they can."""

        def computed(number: int, batch: _core.Batch) -> Computed:
            # The words are copied first, since the features push the batch out of the cache.
            words = batch.written_words()

            def write(place: Singles | None) -> Computed:
                values, offsets = self.recipe.columns.compute(batch, place)
                return Computed(batch, words, values if place is None else place, offsets, None)

            if matrix is None:
                return write(None)
            return matrix.lend(number, len(words), len(batch), write)

        if (tagging := self.tagging) is None:
            return self.corpus.numbered_map(lambda *given: finish(computed(*given)))

        def labelled(part: Computed, tagger: _core.Tagger) -> Result:
            return finish(part._replace(labels=tagger.words(part.batch, tagging)))

        return map_with_tagger(self.corpus, computed, labelled)

    def features_of(self, part: Computed) -> Features:
        return Features._of(part.values, self.recipe.names, part.offsets, [part.words], part.labels)


@takes_options
def iter_features(
    lists: AnyInputs = None, **options: Unpack[FeaturizeOptions]
) -> Iterator[Features]:
    """Computes the same features as `featurize`, in batches, so that any corpus fits in memory.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Iterator[Features]
        The features of some whole sentences at a time. Each batch's `offsets` start at 0.

    Examples
    --------
    >>> sum(len(part.ids) for part in wce.iter_features("examples/sample.nbest"))
    40
    """
    source = FeatureSource.open(inputs_of(lists, options), options)
    yield from source.map(source.features_of)


@takes_options
def featurize(
    lists: AnyInputs = None, *, out: Singles | None = None, **options: Unpack[FeaturizeOptions]
) -> Features:
    """Computes the features of each word, to train or apply a model of your own.

    The words are those of the best hypothesis of each list, or of `translations`. With `references`
    or `tags`, or those fields in the lists, each word also gets a label. Extended features use
    every input that the data has, except those named in `without`.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    out
        A float32 matrix to write the features into, which saves allocating one in a loop. The
        result's `values` are then its first rows.
    **options

    Returns
    -------
    Features
        A matrix with a row for each word, with the words, their sentences and any labels.

    Examples
    --------
    >>> wce.featurize([["das Haus", "ein Haus", "dieses Haus"]])
    <Features: 1 sentences, 2 words, 36 columns>
    """
    source = FeatureSource.open(inputs_of(lists, options), options, holds_all=True)
    matrix, names = source.matrix(out), source.recipe.names
    starts, words, labels = list[Indices](), list[_core.HeldWords](), [np.zeros(0, bool)]
    with closing(matrix):
        # The batch is let go, so that the next gets its memory while that is still in the cache.
        for own_words, values, offsets, own_labels in source.map(lambda part: part[1:], matrix):
            matrix.add(values)
            starts.append(offsets)
            words.append(own_words)
            labels += [] if own_labels is None else [own_labels]
    joined = np.concatenate(labels) if source.tagging else None
    return Features._of(matrix.finish(), names, _core.joined_offsets(starts), words, joined)
