"""A decoder's arrays of token ids, as lists."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.errors import InputError
from wce.io.vocabularies import speller_of, vocabulary_of_pieces

# A larger batch would leave the processor's cache between reading and aligning.
_BATCH_IDS = 1 << 16
# An id that is spelt out as text takes the memory of several that are read where they lie.
_SPELT_COST = 4
_CORE_TYPES = (np.int64, np.int32, np.uint32, np.uint16)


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


def _has_plain_rows(array: NDArray[Any]) -> bool:
    """The core reads a row where it lies, if its values are side by side."""
    return array.strides[-1] == array.itemsize and array.flags.aligned


def _sources(given: str | Sequence[str], count: int) -> list[str]:
    sources = [given] if isinstance(given, str) else list(given)
    if len(sources) != count or not all(isinstance(it, str) for it in sources):
        raise InputError(f"source must be a string for each of the {count} sentences")
    return sources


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
        The number of tokens in each hypothesis, sentences by hypotheses. Without them, every
        position counts, or with a vocabulary, all up to an end token.
        A hypothesis of length 0 and score minus infinity only pads its list.
    vocabulary
        A tokenizer, which decodes the ids by its own rules, or the piece of each id as text or
        bytes. Without it, each id is a word.
    token_logprobs
        Each token's natural log-probability, in the shape of `ids`.
    source
        A source sentence for each list.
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
        token_logprobs: Any = None,
        source: str | Sequence[str] | None = None,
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
        if token_logprobs is not None:
            token_logprobs = array_of(token_logprobs, "token_logprobs", "iuf")
            if token_logprobs.shape != ids.shape:
                shapes = f"the shape {token_logprobs.shape}, and ids has {ids.shape}"
                raise InputError(f"token_logprobs has {shapes}")
        for length in (lengths.min(initial=0), lengths.max(initial=0)):
            if not 0 <= length <= positions:
                raise InputError(f"a length is {length}, and ids has {positions} positions")
        if ids.dtype not in _CORE_TYPES or not _has_plain_rows(ids):
            ids = np.array(ids, np.int64, order="C")
        self.ids, self.vocabulary = ids if ids.ndim == 3 else ids[None], vocabulary
        self.lengths = np.atleast_2d(np.asarray(lengths, np.int64))
        self.scores = None if scores is None else np.atleast_2d(np.asarray(scores, np.float64))
        self._ranked, self._samples = bool(ranked), bool(samples)
        self.token_logprobs = None
        if token_logprobs is not None:
            if token_logprobs.dtype != np.float64 or not _has_plain_rows(token_logprobs):
                token_logprobs = np.array(token_logprobs, np.float64, order="C")
            self.token_logprobs = token_logprobs.reshape(self.ids.shape)
        self.source = None if source is None else _sources(source, len(self.ids))
        # What only an adapter knows: the end tokens, and which hypotheses came to their end.
        self._ends: list[int] | None = None
        self._finished: NDArray[np.bool_] | None = None
        self._pieces = self._listed_pieces()

    def _listed_pieces(self) -> _core.Vocabulary | None:
        is_listed = self.vocabulary is not None and not speller_of(self.vocabulary)
        return vocabulary_of_pieces(self.vocabulary) if is_listed else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pieces": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._pieces = self._listed_pieces()

    @property
    def _arrays(self) -> _core.TokenArrays:
        speller = None if self.vocabulary is None else speller_of(self.vocabulary)
        return _core.TokenArrays(
            self.ids,
            self.lengths,
            self.scores,
            logprobs=self.token_logprobs,
            finished=self._finished,
            sources=self.source,
            vocabulary=speller.vocabulary(self.ids, self._ends) if speller else self._pieces,
            ranked=self._ranked,
            samples=self._samples,
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<TokenLists: {len(self)} sentences of {self.ids.shape[1]} hypotheses>"

    def _chunks(self, settings: _core.Settings, holds_all: bool) -> Iterator[_core.Chunk]:
        """For a caller that `holds_all` its results, fewer and larger batches are quicker."""
        most = 2 * _BATCH_IDS if holds_all else _BATCH_IDS
        if self.vocabulary is not None or self.token_logprobs is not None:
            most //= _SPELT_COST
        arrays, start = self._arrays, 0
        while (end := arrays.end_of_batch(start, most)) > start:
            yield arrays.chunk(settings, start, end)
            start = end
