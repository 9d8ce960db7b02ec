"""What scoring gives for a sentence."""

from dataclasses import asdict, dataclass
from itertools import starmap
from typing import Any, NamedTuple

from wce import _core
from wce.base.arrays import Floats


class Verdicts(NamedTuple):
    """A model's output for a batch: confidences with their threshold, and what else to report."""

    words: tuple[Floats, float]
    gaps: tuple[Floats, float] | None
    alternatives: float | None
    uses_lists: bool


@dataclass(slots=True)
class Alternative:
    """What other hypotheses have in a word's place. `word` is empty where they have nothing."""

    word: str
    posterior: float


@dataclass(slots=True)
class Gap:
    """The confidence that no word is missing here."""

    confidence: float
    ok: bool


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
    alternatives: list[Alternative] | None = None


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
    `gaps`, if asked for, has one before each word and one after the last.
    """

    id: int | str
    text: str
    words: list[Word]
    expected_error: float
    spans: list[Span]
    low_evidence: bool
    gaps: list[Gap] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `wce score` writes as a line of JSON."""
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None})


def scored_sentences(batch: _core.Batch, verdicts: Verdicts) -> list[ScoredSentence]:
    sentences = []
    for id, text, fields, error, spans, low, gaps in _core.reports(batch, verdicts):
        words = [*starmap(Word, fields)]
        if verdicts.alternatives is not None:
            for word, (*_, others) in zip(words, fields, strict=True):
                word.alternatives = others and [*starmap(Alternative, others)]
        judged_gaps = gaps and [*starmap(Gap, gaps)]
        sentences.append(
            ScoredSentence(id, text, words, error, [*starmap(Span, spans)], low, judged_gaps)
        )
    return sentences


class Summary(NamedTuple):
    """A sentence without an object for each word."""

    id: int | str
    text: str
    expected_error: float
    least_confidence: float
    low_evidence: bool
    source: str | None


def summaries(batch: _core.Batch, verdicts: Verdicts, as_html: bool = False) -> list[Summary]:
    rows = zip(_core.summaries(batch, verdicts, as_html), batch.sources(), strict=True)
    return [Summary(*row, source) for row, source in rows]
