"""A segment's findings, as a reviewer's tool shows them."""

from itertools import groupby
from typing import NamedTuple

from wce.confidence.results import ScoredSentence


class Finding(NamedTuple):
    """`kind` is that of an issue, and `None` for doubtful words."""

    kind: str | None
    severity: str
    message: str


def stretches(result: ScoredSentence, text: str) -> list[tuple[int, int, Finding]]:
    """Places in `text`, which is the result's as the user's file has it. None overlaps another."""
    shift = text.find(result.text)
    if shift < 0 or not (result.spans or result.issues):
        return []
    found: list[Finding | None] = [None] * len(result.text)
    for span in result.spans:
        severity = span.severity or "minor"
        finding = Finding(None, severity, f"Doubtful; if it is wrong, the error is {severity}")
        found[span.start : span.end] = [finding] * (span.end - span.start)
    for it in result.issues or ():
        if it.start is not None and it.end is not None:
            found[it.start : it.end] = [Finding(it.kind, "major", it.message)] * (it.end - it.start)
    places = []
    for own, run in groupby(found):
        start, shift = shift, shift + len(list(run))
        if own:
            places.append((start, shift, own))
    return places


def issue_lines(result: ScoredSentence) -> list[str]:
    return [f"{it.kind}: {it.message}" for it in result.issues or ()]


def doubtful_words(result: ScoredSentence) -> str:
    return ", ".join(
        f"“{result.text[it.start : it.end]}”" + " (major)" * (it.severity == "major")
        for it in result.spans
    )
