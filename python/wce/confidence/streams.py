"""A corpus's results, as Python's objects or as a table."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from wce import _core
from wce.confidence.results import RESULT_CLASSES, ScoredSentence
from wce.errors import OptionError

Result = TypeVar("Result")


class _Judged(Protocol):
    def __call__(self, finish: Callable[[_core.Reports], Result], /) -> Iterator[Result]:
        """Judges a corpus, and gives each batch's reports to `finish` on the same thread."""


class SentenceStream(Iterator[ScoredSentence]):
    """Gives a `ScoredSentence` for each sentence, lazily. It can be read once.

    A library that reads Arrow takes it whole instead, with a row for each sentence.
    """

    def __init__(self, judged: _Judged) -> None:
        self._judged, self._is_begun = judged, False
        batches = judged(lambda reports: reports)
        self._sentences = (
            sentence for reports in batches for sentence in reports.sentences(RESULT_CLASSES)
        )

    def __next__(self) -> ScoredSentence:
        self._is_begun = True
        return next(self._sentences)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if "_table" not in vars(self):
            if self._is_begun:
                raise OptionError("some of these results have been taken; make the call again")
            self._is_begun = True
            self._sentences.close()
            self._table = _core.report_table(list(self._judged(lambda it: it.to_table(None))))
        return self._table.__arrow_c_stream__()
