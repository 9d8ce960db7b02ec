"""Scored sentences for a person to read."""

from wce import _core
from wce.arrays import Floats
from wce.cli.console import printable
from wce.confidence.results import ScoredSentence, scored_sentences

_RED_AND_UNDERLINED = ("\x1b[31;4m", "\x1b[0m")
_BRACKETED = ("⟦", "⟧")


def _line(sentence: ScoredSentence, marks: tuple[str, str]) -> str:
    text, parts, done = sentence.text, [], 0
    for span in sentence.spans:
        before, doubted = text[done : span.start], text[span.start : span.end]
        parts += [printable(before), marks[0], printable(doubted), marks[1]]
        done = span.end
    note = "  (too few alternatives to judge)" if sentence.low_evidence else ""
    head = f"{printable(str(sentence.id)):>4}  {sentence.expected_error:4.0%}  "
    return head + "".join(parts) + printable(text[done:]) + note + "\n"


def text_lines(batch: _core.Batch, confidences: Floats, threshold: float, colour: bool) -> bytes:
    """The id, the expected share of wrong words, and the text with its doubtful spans marked."""
    marks = _RED_AND_UNDERLINED if colour else _BRACKETED
    sentences = scored_sentences(batch, confidences, threshold)
    return "".join(_line(sentence, marks) for sentence in sentences).encode()
