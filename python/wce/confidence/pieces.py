"""A corpus as pieces of features and labels, which training reads again and again."""

import pickle
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from wce.base.arrays import Bools, Indices, Singles, Texts
from wce.base.options import Tagging
from wce.confidence.labels import tagger_for
from wce.confidence.recipe import Recipe
from wce.io.corpus import Corpus
from wce.io.files import write_faults

# The columns of a survey, which has a row for each sentence.
KEYS = slice(2)
LENGTH = 2
TAGGED = 3
VARIED = 4
_BYTES_IN_MEMORY = 1 << 24


class Piece(NamedTuple):
    """The words are as they are compared. `labels` is by tagging, and `"gaps"` has the gaps'."""

    survey: Indices
    values: Singles
    words: Texts
    labels: dict[str, Bools]


# Gives a shard's pieces, from a recipe's scales (all, one or none) and a number of threads.
Pieces: TypeAlias = Callable[[tuple[float, ...], int], Iterator[Piece]]


def read_pieces(
    corpus: Corpus, recipe: Recipe | None, taggings: Sequence[Tagging], gaps: bool = False
) -> Iterator[Piece]:
    """Without a recipe, they have no columns."""
    taggers: dict[str, Any] = {name: tagger_for(name).words for name in taggings}
    taggers |= {"gaps": tagger_for(taggings[0]).gaps} if gaps else {}
    nothing = np.empty((0, 0), np.float32)
    for batch, values in corpus.map(
        lambda it: (it, recipe.columns.compute(it)[0] if recipe else nothing)
    ):
        with corpus.naming():
            labels = {name: tagger(batch) for name, tagger in taggers.items()}
        yield Piece(batch.survey(), values, batch.compared_words(), labels)


class Kept:
    """Pieces that can be read only once, as from a pipe. All but a few wait on disk."""

    def __init__(self, pieces: Iterable[Piece], recipe: Recipe) -> None:
        self._places = dict(zip(recipe.scales, recipe.columns.places(), strict=True))
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._count = 0
        with write_faults("a temporary file"):
            for piece in pieces:
                pickle.dump(piece, self._file, pickle.HIGHEST_PROTOCOL)
                self._count += 1

    def __call__(self, scales: tuple[float, ...], threads: int) -> Iterator[Piece]:
        self._file.seek(0)
        for piece in (pickle.load(self._file) for _ in range(self._count)):
            if len(scales) == 1:
                piece = piece._replace(values=piece.values.take(self._places[scales[0]], axis=1))
            yield piece
