"""One matrix for the features of all of a corpus's batches."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from wce.base.arrays import Singles
from wce.errors import OptionError

Result = TypeVar("Result")

# Waiting is rare, so it is done in naps. A `Condition` would slow every batch, by 2% in all.
_NAP_SECONDS = 0.0001
# About as long as copying a batch's rows takes. An earlier batch that has failed never asks.
_NAPS_FOR_TURN = 6
# A matrix that is full grows this many times over. Each growth copies all its rows, whereas
# rows that are never written take no memory.
_GROWTH = 8


class GrowingMatrix:
    """Takes each batch's rows in turn. Most can be written where they belong, with no copy.

    `likely_sentences` gives the best guess so far of the whole input's, or 0 if there is none.
    """

    def __init__(
        self, width: int, likely_sentences: Callable[[], int], out: Singles | None
    ) -> None:
        self._values = np.empty((0, width), np.float32) if out is None else _checked(out, width)
        self._is_given, self._likely_sentences = out is not None, likely_sentences
        self._rows = 0
        # Of the batches that have asked for room, to guess the total from.
        self._seen_rows, self._seen_sentences = 0, 0
        # The first batch that has not asked for room, its first row, and the counts of later ones.
        self._next, self._next_row, self._counts = 0, 0, dict[int, int]()
        self._asking = threading.Lock()
        self._writing_threads, self._is_closed = set[int](), False

    def lend(
        self, number: int, count: int, sentences: int, write: Callable[[Singles | None], Result]
    ) -> Result:
        """Gives `write` the place for the `count` rows of the batch with this `number`.

        Any thread may ask. There is no place if an earlier batch is slow to ask, or stands in the
        way of growing.
        """
        self._writing_threads.add(thread := threading.get_ident())
        try:
            return write(None if self._is_closed else self._place(number, count, sentences))
        finally:
            self._writing_threads.discard(thread)

    def close(self) -> None:
        """Lends no more, and waits for the other threads that are writing into `out`.

        They may go on for a while after an error, when the caller has other uses for that memory.
        """
        self._is_closed = True
        while self._is_given and self._writing_threads - {threading.get_ident()}:
            time.sleep(_NAP_SECONDS)

    def _place(self, number: int, count: int, sentences: int) -> Singles | None:
        naps = 0
        while number != self._next and naps < _NAPS_FOR_TURN:
            time.sleep(_NAP_SECONDS)
            naps += 1
        with self._asking:
            self._seen_rows += count
            self._seen_sentences += sentences
            start, is_next = self._next_row, number == self._next
            self._counts[number] = count
            while self._next in self._counts:
                self._next_row += self._counts.pop(self._next)
                self._next += 1
        # Two empty places would have one address, which the core lends to one thread at a time.
        if not (is_next and count):
            return None
        # With all the earlier rows added, `add` has nothing to do until this batch is done.
        if start == self._rows and not self._is_given:
            self._grow_to(start + count)
        place = self._values[start : start + count]
        return place if len(place) == count else None

    def add(self, rows: Singles) -> None:
        """Takes the next batch's `rows`, wherever they were written."""
        self._grow_to(end := self._rows + len(rows))
        # NumPy copies nothing if they are there already.
        self._values[self._rows : end] = rows
        self._rows = end

    def _grow_to(self, least: int) -> None:
        held, width = self._values.shape
        if least <= held:
            return
        if self._is_given:
            raise OptionError(f"`out` has {held} rows, and there are more words than that")
        # Fresh memory is slow, so the matrix is given its likely size at once, with some to spare.
        # The system may refuse a guess that is far too high.
        words_in_sentence = self._seen_rows / max(self._seen_sentences, 1)
        likely = int(1.25 * words_in_sentence * self._likely_sentences())
        try:
            values = np.empty((max(likely, _GROWTH * held, least), width), np.float32)
        except (MemoryError, ValueError):
            values = np.empty((2 * least, width), np.float32)
        values[: self._rows] = self._values[: self._rows]
        self._values = values

    def finish(self) -> Singles:
        """Gives the rows that were added. No place that was lent may be used after this."""
        if not self._is_given:
            self._values.resize((self._rows, self._values.shape[1]), refcheck=False)
        return self._values[: self._rows]


def _checked(out: Singles, width: int) -> Singles:
    is_matrix = isinstance(out, np.ndarray) and out.shape[1:] == (width,)
    if not (is_matrix and out.dtype == np.float32 and out.flags.carray):
        raise OptionError(f"`out` must be a contiguous float32 matrix of {width} columns")
    return out
