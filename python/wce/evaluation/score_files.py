"""Reads confidences: the output of `wce score`, another tool's numbers, or results in memory."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Indices
from wce.confidence.results import ScoredSentence
from wce.errors import InputError
from wce.io.chunks import read_lines
from wce.io.files import FilePath, is_path, name_of

ScoreSource: TypeAlias = FilePath | Iterable[ScoredSentence | Mapping[str, Any] | Sequence[float]]


@dataclass(frozen=True)
class ScoreLine:
    """Plain numbers have no id and no text, and their verdicts part at 0.5."""

    line: int
    id: object
    text: str | None
    confidences: Floats
    ok: Bools
    # All that the line holds, where it is more than numbers.
    item: ScoredSentence | Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Scores:
    name: str
    lines: list[ScoreLine]

    def confidences(self) -> Floats:
        return np.concatenate([line.confidences for line in self.lines])

    def ok(self) -> Bools:
        return np.concatenate([line.ok for line in self.lines])

    def lengths(self) -> Indices:
        return np.array([len(line.ok) for line in self.lines])

    def matching(self, lengths: Indices, other: str) -> "Scores":
        """These scores, if they are for sentences of just those lengths."""
        spare = [ScoreLine(0, None, "", np.empty(0), np.empty(0, bool))] * len(lengths)
        lines = (self.lines + spare)[: len(lengths)]
        if len(self.lines) > len(lengths) or lengths[len(self.lines) :].any():
            cause = f"it has {len(self.lines)} sentences, but {other} has {len(lengths)}"
            raise InputError(cause, self.name)
        for line, length in zip(lines, lengths, strict=True):
            if len(line.ok) != length:
                cause = f"{len(line.ok)} scores, where {other} has {length} words"
                cause += "; the `words` that `wce score` writes show how the text is split"
                raise InputError(cause, self.name, line.line)
        return Scores(self.name, lines)


def _parsed(number: int, item: Any, most_words: int) -> ScoreLine:
    id: object
    text: str | None
    if isinstance(item, str):
        item = json.loads(item) if item.lstrip().startswith("{") else item.split(None, most_words)
        _core.check_limit("words", len(item))
    if isinstance(item, ScoredSentence):
        id, text, pairs = item.id, item.text, [(it.confidence, it.ok) for it in item.words]
    elif isinstance(item, Mapping):
        pairs = [(word["confidence"], word["ok"]) for word in item["words"]]
        id, text = item.get("id"), item["text"]
    else:
        id, text, pairs = None, None, [(float(it), float(it) >= 0.5) for it in item]
    confidences, ok = np.array(pairs, np.float64).reshape(len(pairs), 2).T
    if not isinstance(text, str | None) or not np.isfinite([confidences, ok]).all():
        raise ValueError
    return ScoreLine(number, id, text, confidences, ok > 0, None if text is None else item)


def read_scores(scores: ScoreSource, role: str = "scores") -> Scores:
    name = name_of(scores) if is_path(scores) else role
    items: Any = read_lines(scores) if is_path(scores) else scores
    lines, most_words = [], _core.limit("words")
    for number, item in enumerate(items, 1):
        try:
            lines.append(_parsed(number, item, most_words))
        except InputError as error:
            raise InputError(error.cause, name, number) from None
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            cause = "expected what `wce score` writes, or a finite number for each word"
            raise InputError(cause, name, number) from None
    # Among plain numbers, a blank line is an empty sentence. Elsewhere it is nothing.
    blank = [line.text is None and not len(line.ok) for line in lines]
    if any(line.text is not None for line in lines):
        lines = [line for line, is_blank in zip(lines, blank, strict=True) if not is_blank]
    elif is_path(scores):
        lines = lines[: max((at + 1 for at, it in enumerate(blank) if not it), default=0)]
    if not lines:
        raise InputError("it is empty", name)
    return Scores(name, lines)
