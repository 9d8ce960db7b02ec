"""Reads confidences back: the output of `wce score`, or scored sentences in memory."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from wce.arrays import Bools, Floats
from wce.confidence.results import ScoredSentence
from wce.errors import InputError
from wce.io.files import FilePath, is_path, name_of
from wce.io.lines import read_lines

ScoreSource: TypeAlias = FilePath | Iterable[ScoredSentence | Mapping[str, Any]]


@dataclass(frozen=True)
class ScoreLine:
    line: int
    id: object
    text: str
    confidences: Floats
    ok: Bools


def _parsed(number: int, item: Any) -> ScoreLine:
    if isinstance(item, ScoredSentence):
        id, text, pairs = item.id, item.text, [(it.confidence, it.ok) for it in item.words]
    else:
        fields = json.loads(item) if isinstance(item, str) else item
        pairs = [(word["confidence"], word["ok"]) for word in fields["words"]]
        id, text = fields.get("id"), fields["text"]
    confidences, ok = np.array(pairs, np.float64).reshape(len(pairs), 2).T
    if not isinstance(text, str) or not np.isfinite([confidences, ok]).all():
        raise ValueError
    return ScoreLine(number, id, text, confidences, ok > 0)


def read_scores(scores: ScoreSource) -> tuple[str, list[ScoreLine]]:
    """A name for messages, and the sentences."""
    name = name_of(scores) if is_path(scores) else "scores"
    items: Iterator[Any] = read_lines(scores) if is_path(scores) else iter(scores)  # type: ignore[arg-type]
    lines = []
    for number, item in enumerate(items, 1):
        if isinstance(item, str) and not item.strip():
            continue
        try:
            lines.append(_parsed(number, item))
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            cause = 'expected what `wce score` writes: "text", and "words" with finite confidences'
            raise InputError(cause, name, number) from None
    if not lines:
        raise InputError("it is empty", name)
    return name, lines
