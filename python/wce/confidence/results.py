"""What scoring gives for a sentence."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Self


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


class _Handle:
    """The core sets only the report. Each field is made from that when it is first read."""

    __slots__ = ("_report",)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in self.__dataclass_fields__:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            setattr(self, name, value := self._report.field(name))
            return value


@dataclass(slots=True)
class ScoredSentence(_Handle):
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

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, it.name) for it in fields(self))
