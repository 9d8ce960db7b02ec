"""What scoring gives for a sentence."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from wce import _core


@dataclass(slots=True)
class Alternative:
    """What other hypotheses have in a word's place.

    Attributes
    ----------
    word
        The other word. It is empty where those hypotheses have no word there.
    posterior
        The share of the list's weight that has this word, from 0 to 1.

    Examples
    --------
    >>> beam = [f"Der Zug {verb} heute nicht" for verb in ("hält", "stoppt", "fährt")]
    >>> wce.score(beam, alternatives=True).words[2].alternatives[0]
    Alternative(word='stoppt', posterior=0.333333)
    """

    word: str
    posterior: float


@dataclass(slots=True)
class Gap:
    """A place between words, or at an end of the sentence.

    Attributes
    ----------
    confidence
        The probability that no word is missing here.
    ok
        Whether that reaches the threshold for gaps.

    Examples
    --------
    >>> len(wce.score(["das Haus", "ein Haus", "dieses Haus"], gaps=True).gaps)
    3
    """

    confidence: float
    ok: bool


@dataclass(slots=True)
class Word:
    """One word of a translation, with its confidence.

    Attributes
    ----------
    word
        The sentence's `text[start:end]`.
    start, end
        Where it is in the sentence's `text`, in characters.
    confidence
        The probability that it is correct.
    ok
        Whether that reaches the threshold.
    logprob
        The sum over its tokens, where the decoder gave their log-probabilities.
    alternatives
        What other hypotheses have in its place, if `alternatives=True` was given and the word is
        doubtful.

    Examples
    --------
    >>> word = wce.score(["das Haus", "ein Haus", "dieses Haus"]).words[1]
    >>> word.word, word.start, word.end
    ('Haus', 4, 8)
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
    """A run of doubtful words.

    Attributes
    ----------
    start, end
        Where it is in the sentence's `text`, in characters.
    confidence
        The confidence of its most doubtful word.
    severity
        In a review, `minor` or `major`.

    Examples
    --------
    >>> beam = [f"Der Zug {verb} heute nicht" for verb in ("hält", "stoppt", "fährt")]
    >>> [(it.start, it.end) for it in wce.score(beam).spans]
    [(8, 12)]
    """

    start: int
    end: int
    confidence: float
    severity: str | None = None


@dataclass(slots=True)
class Issue:
    """A fault that one of the checks found in a translation.

    Attributes
    ----------
    kind
        The check's name, such as `number` or `omission`.
    message
        A sentence that explains it to a reader.
    start, end
        Where it is in the translation, in characters, or `None` if it has no one place.
    source_start, source_end
        With `meaning`, the characters of the source that an omission leaves out.

    Examples
    --------
    >>> wce.review("Hallo!", source="Hello {name}!").issues[0].kind
    'placeholder'
    """

    kind: str
    message: str
    start: int | None = None
    end: int | None = None
    source_start: int | None = None
    source_end: int | None = None


@dataclass(slots=True)
class Suggestion:
    """Words that the other outputs agree on, in place of a stretch of the translation.

    Attributes
    ----------
    start, end
        The stretch, in characters. They are equal where words are only added.
    text
        What goes in its place, with any space that it needs.
    systems
        The outputs that have it. One with no name has its place in the list, from 1.
    message
        A sentence that explains it to a reader.

    Examples
    --------
    >>> wce.review("Nimm 40 mit.", ["Nimm 4 mit.", "Nimm 4 mit!"]).suggestions[0].message
    '2 of 2 others have “4” for “40”'
    """

    start: int
    end: int
    text: str
    systems: list[str]
    message: str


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
    """A translation with the confidence of each word, and in a review, its risk and issues.

    Attributes
    ----------
    id, text
        As they were in the input.
    words
        A `Word` for each word of the text, with its confidence.
    expected_error
        The expected share of wrong words, and 1 for an empty translation.
    spans
        A `Span` for each run of doubtful words.
    low_evidence
        Whether there was too little to judge by: no different hypothesis, and for the model of
        `score`, no log-probabilities either.
    gaps
        If asked for, a `Gap` before each word and one after the last.
    system
        In a review, the engine, where it is known.
    risk
        In a review, the probability that the segment holds a major error.
    expected_penalty
        In a review: 1 for each minor error to expect, and 5 for each major one, up to 25.
    issues
        In a review, what the checks found.
    suggestions
        In a review, a `Suggestion` for each stretch where the others agree on other words.

    Examples
    --------
    >>> result = wce.score(["das Haus", "ein Haus", "dieses Haus"])
    >>> result.text, len(result.words), result.low_evidence
    ('das Haus', 2, False)
    """

    id: int | str
    text: str
    words: list[Word]
    expected_error: float
    spans: list[Span]
    low_evidence: bool
    gaps: list[Gap] | None = None
    system: str | None = None
    risk: float | None = None
    expected_penalty: float | None = None
    issues: list[Issue] | None = None
    suggestions: list[Suggestion] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Gives the result as plain Python values.

        Returns
        -------
        dict
            The object that `wce score` or `wce review` writes as a line of JSON.

        Examples
        --------
        >>> wce.score(["das Haus", "ein Haus"]).to_dict()["text"]
        'das Haus'
        """
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None})

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, it.name) for it in fields(self))


# The core fills these classes' slots itself, since calling them would take longer than judging.
RESULT_CLASSES = _core.ResultClasses(
    sentence=ScoredSentence,
    word=Word,
    alternative=Alternative,
    span=Span,
    gap=Gap,
    issue=Issue,
    suggestion=Suggestion,
)
