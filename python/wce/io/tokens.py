"""A decoder's arrays of token ids, as lists."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.errors import InputError

# A larger batch would leave the processor's cache between reading and aligning.
_BATCH_IDS = 1 << 16
_CORE_TYPES = (np.int64, np.int32, np.uint32, np.uint16)
# Listing a tokenizer's pieces takes longer than scoring a batch.
_vocabularies = WeakKeyDictionary[Any, _core.Vocabulary]()


def array_of(given: Any, name: str, kinds: str) -> NDArray[Any]:
    """Views a NumPy array or a tensor, whose type must be one of NumPy's `kinds`."""
    try:
        if hasattr(given, "detach"):
            given = given.detach().double() if given.is_floating_point() else given
        array = np.asarray(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a padded array on the CPU: {error}") from None
    if array.dtype.kind not in kinds and array.size:
        wanted = "numbers" if "f" in kinds else "whole numbers"
        raise InputError(f"{name} must be {wanted}, not {array.dtype}")
    return array


def pieces_of(vocabulary: Any) -> list[str]:
    """Lists the pieces by id, of a sequence, a mapping either way, or a tokenizer."""
    if hasattr(vocabulary, "id_to_piece"):
        vocabulary = vocabulary.id_to_piece(list(range(len(vocabulary))))
    elif hasattr(vocabulary, "convert_ids_to_tokens"):
        vocabulary = vocabulary.convert_ids_to_tokens(list(range(len(vocabulary))))
    elif hasattr(vocabulary, "get_vocab"):
        vocabulary = vocabulary.get_vocab()
    if isinstance(vocabulary, Mapping):
        by_id = dict(
            pair[::-1] if isinstance(pair[0], str) else pair for pair in vocabulary.items()
        )
        vocabulary = [by_id.get(id) for id in range(max(by_id, default=-1) + 1)]
    if isinstance(vocabulary, str) or not isinstance(vocabulary, Sequence | np.ndarray):
        raise InputError("the vocabulary must be the piece of each id, or a tokenizer")
    return [str(piece or "") for piece in vocabulary]


def _core_vocabulary(given: Any) -> _core.Vocabulary:
    with suppress(KeyError, TypeError):
        return _vocabularies[given]
    made = _core.Vocabulary(pieces_of(given), getattr(given, "all_special_ids", []))
    with suppress(TypeError):
        _vocabularies[given] = made
    return made


class TokenLists:
    """A decoder's padded arrays, which stand in for lists in any call. They are not copied.

    Parameters
    ----------
    ids
        Sentences by hypotheses by positions, as a NumPy array or a CPU tensor. One sentence may
        leave out the first axis.
    scores
        Natural log-probabilities, sentences by hypotheses. Without them, the order is the rank.
    lengths
        Likewise. Without them, every position counts, or with a vocabulary, all up to an end token.
        A hypothesis of length 0 and score minus infinity only pads its list.
    vocabulary
        The piece of each id, or a tokenizer. Pieces then join into words. Without it, each id is
        a word.
    ranked, samples
        As in `NBestList`.

    Examples
    --------
    >>> lists = wce.TokenLists([[[0, 2, 3], [1, 2, 3]]], vocabulary=["▁das", "▁ein", "▁Ha", "us"])
    >>> wce.featurize(lists).words
    ['das', 'Haus']
    """

    def __init__(
        self,
        ids: Any,
        scores: Any = None,
        lengths: Any = None,
        vocabulary: Any = None,
        *,
        ranked: bool = False,
        samples: bool = False,
    ) -> None:
        ids = array_of(ids, "ids", "iu")
        if ids.ndim not in (2, 3):
            raise InputError(f"ids must be sentences by hypotheses by positions, not {ids.shape}")
        shape, positions = ids.shape[:-1], ids.shape[-1]
        lengths = (
            np.full(shape, positions) if lengths is None else array_of(lengths, "lengths", "iu")
        )
        scores = None if scores is None else array_of(scores, "scores", "iuf")
        for name, array in {"lengths": lengths, "scores": scores}.items():
            if array is not None and array.shape != shape:
                raise InputError(f"{name} has the shape {array.shape}, and ids needs {shape}")
        for length in (lengths.min(initial=0), lengths.max(initial=0)):
            if not 0 <= length <= positions:
                raise InputError(f"a length is {length}, and ids has {positions} positions")
        if ids.dtype not in _CORE_TYPES or ids.strides[-1] != ids.itemsize or not ids.flags.aligned:
            ids = np.array(ids, np.int64, order="C")
        self.ids, self.vocabulary = ids if ids.ndim == 3 else ids[None], vocabulary
        self.lengths = np.atleast_2d(np.asarray(lengths, np.int64))
        self.scores = None if scores is None else np.atleast_2d(np.asarray(scores, np.float64))
        self._ranked, self._samples = bool(ranked), bool(samples)
        self._pieces = None if vocabulary is None else _core_vocabulary(vocabulary)

    @property
    def _arrays(self) -> _core.TokenArrays:
        arrays = self.ids, self.lengths, self.scores
        return _core.TokenArrays(*arrays, self._pieces, ranked=self._ranked, samples=self._samples)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<TokenLists: {len(self)} sentences of {self.ids.shape[1]} hypotheses>"

    def _chunks(self, settings: _core.Settings) -> Iterator[_core.Chunk]:
        arrays, sizes = self._arrays, (self.lengths.sum(axis=1) + self.lengths.shape[1]).cumsum()
        cuts = np.flatnonzero(np.diff(sizes // _BATCH_IDS)) + 1
        ends = sorted({*cuts.tolist(), len(self)} - {0})
        for start, end in zip([0, *ends], ends, strict=False):
            yield arrays.chunk(settings, start, end)
