"""What scoring gives for a sentence."""

from dataclasses import asdict, dataclass
from itertools import starmap
from typing import Any, NamedTuple

from wce import _core
from wce.arrays import Floats


@dataclass(slots=True)
class Word:
    """`text[start:end]` is the word. `ok` says whether its confidence reaches the threshold.

    `logprob` is the sum over the word's tokens, where the decoder gave their log-probabilities.
    """

    word: str
    start: int
    end: int
    confidence: float
    ok: bool
    logprob: float | None = None


@dataclass(slots=True)
class Span:
    """A run of doubtful words, with the confidence of the most doubtful."""

    start: int
    end: int
    confidence: float


@dataclass(slots=True)
class ScoredSentence:
    """`expected_error` is the expected share of wrong words, and 1 for an empty translation.

    `low_evidence` says that the list has fewer than two different hypotheses to compare.
    """

    id: int | str
    text: str
    words: list[Word]
    expected_error: float
    spans: list[Span]
    low_evidence: bool

    def to_dict(self) -> dict[str, Any]:
        """The object that `wce score` writes as a line of JSON."""
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None})


def scored_sentences(
    batch: _core.Batch, confidences: Floats, threshold: float
) -> list[ScoredSentence]:
    return [
        ScoredSentence(id, text, [*starmap(Word, words)], error, [*starmap(Span, spans)], low)
        for id, text, words, error, spans, low in batch.reports(confidences, threshold)
    ]


class Summary(NamedTuple):
    """A sentence without an object for each word."""

    id: int | str
    text: str
    expected_error: float
    least_confidence: float
    low_evidence: bool
    source: str | None


def summaries(
    batch: _core.Batch, confidences: Floats, threshold: float, as_html: bool = False
) -> list[Summary]:
    rows = zip(batch.summaries(confidences, threshold, as_html), batch.sources(), strict=True)
    return [Summary(*row, source) for row, source in rows]
