"""A corpus as pieces of features and labels, which training reads again and again."""

import pickle
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Singles, Texts
from wce.confidence.labels import map_with_tagger
from wce.confidence.options import Tagging
from wce.confidence.recipe import Recipe
from wce.io.corpus import Corpus
from wce.io.files import write_faults

_BYTES_IN_MEMORY = 1 << 24


class Piece(NamedTuple):
    """Some sentences' words, as they are compared, with their features and labels.

    `labels` has each word's by each tagging, and the `gaps`'. From ratings, it has each word's
    `marks`, and each sentence's `rating_sums`, `verdicts` and `systems`, and the features of its
    risk and its pair, as `segments` and `pairs`.
    """

    survey: _core.SentenceFacts
    values: Singles
    words: Texts
    labels: dict[str, NDArray[Any]]


# Gives a shard's pieces, from a recipe's scales (all, one or none) and a number of threads.
Pieces: TypeAlias = Callable[[tuple[float, ...], int], Iterator[Piece]]
# A batch, its words' features, and its ratings by name.
_Computed: TypeAlias = tuple[_core.Batch, Singles, dict[str, Any]]


def read_pieces(
    corpus: Corpus,
    recipe: Recipe | None,
    labels: Sequence[str],
    pairs: _core.PairModel | None = None,
    glossary: Sequence[tuple[str, str]] = (),
) -> Iterator[Piece]:
    """Reads these `labels`: `ratings`, or taggings and perhaps `gaps`. No recipe, no columns.

    With ratings, the checks run too. They need a model of `pairs` to find a mismatch.
    """
    checks = _core.Checks([], list(glossary))
    taggings = [cast(Tagging, name) for name in labels if name not in ("ratings", "gaps")]

    def computed(_: int, batch: _core.Batch) -> _Computed:
        if recipe is None:
            return batch, np.empty((0, 0), np.float32), {}
        if "ratings" not in labels:
            return batch, recipe.columns.compute(batch)[0], {}
        values, segments, columns = recipe.columns.compute_with_segments(batch, checks, pairs)
        systems = np.array([system or "" for system in batch.systems()], object)
        rated = {"marks": batch.word_marks(), "rating_sums": batch.rating_sums()}
        rated |= {"systems": systems, "verdicts": batch.verdicts()}
        return batch, values, rated | {"segments": segments, "pairs": columns}

    def tagged(part: _Computed, tagger: _core.Tagger) -> Piece:
        batch, values, found = part
        found |= {tagging: tagger.words(batch, tagging) for tagging in taggings}
        if "gaps" in labels:
            found["gaps"] = tagger.gaps(batch, taggings[0])
        return Piece(batch.survey(), values, batch.compared_words(), found)

    return map_with_tagger(corpus, computed, tagged)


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
