"""Scored sentences for a person to read."""

from wce import _core
from wce.base.printing import printable
from wce.confidence.results import ScoredSentence, Verdicts, scored_sentences

_RED_AND_UNDERLINED = ("\x1b[31;4m", "\x1b[0m")
_BRACKETED = ("⟦", "⟧")


def _line(sentence: ScoredSentence, marks: tuple[str, str]) -> str:
    text, parts, done = sentence.text, [], 0
    for span in sentence.spans:
        before, doubted = text[done : span.start], text[span.start : span.end]
        parts += [printable(before), marks[0], printable(doubted), marks[1]]
        done = span.end
    note = "  (too few alternatives to judge)" if sentence.low_evidence else ""
    for word in (word for word in sentence.words if word.alternatives):
        others = (f"{it.word or '(no word)'} {it.posterior:.0%}" for it in word.alternatives or ())
        note += "\n" + printable(f"{'':14}{word.word}: {', '.join(others)}")
    for following, gap in zip([*sentence.words, None], sentence.gaps or (), strict=False):
        where = f"before {printable(following.word)}" if following else "at the end"
        note += "" if gap.ok else f"\n{'':14}a word may be missing {where}"
    head = f"{printable(str(sentence.id)):>4}  {sentence.expected_error:4.0%}  "
    return head + "".join(parts) + printable(text[done:]) + note + "\n"


def text_lines(batch: _core.Batch, verdicts: Verdicts, colour: bool) -> bytes:
    """The id, the expected share of wrong words, and the text with its doubtful spans marked."""
    marks = _RED_AND_UNDERLINED if colour else _BRACKETED
    sentences = scored_sentences(batch, verdicts)
    return "".join(_line(sentence, marks) for sentence in sentences).encode()
