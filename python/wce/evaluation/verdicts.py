"""Reads what any system says of translations: a review, spans alone, or scores alone."""

import json
from collections.abc import Iterable, Iterator, Mapping
from math import isfinite
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from wce import _core
from wce.base.arrays import Floats
from wce.errors import InputError
from wce.evaluation.score_files import ScoreSource
from wce.io.chunks import read_lines
from wce.io.corpus import Corpus
from wce.io.files import TABLE_ENDINGS, content_suffix, is_path, name_of
from wce.io.formats.tables import wmt
from wce.io.inputs import Inputs
from wce.io.settings import RAW_TEXT

# What a system's own figure for a text is. Only a review's `risk` is what `--max-risk` bounds.
Unit: TypeAlias = Literal["risk", "expected_error", "score", "penalty"]
_IS_MAJOR = {None: False, "minor": False, "major": True, "critical": True}
_NAMES = "wce:names"
_EXPECTED = 'expected what `wce review` writes, or an object with "spans" or a "score"'


class ErrorSpan(NamedTuple):
    start: int
    end: int
    is_major: bool


class Verdict(NamedTuple):
    """What a system says of one text. `risk` and `expected` rise as it thinks worse of it."""

    line: int
    id: object
    system: str | None
    text: str | None
    spans: list[ErrorSpan] | None
    # A row for each: its start, its end, its doubt, and whether it is marked.
    words: Floats | None
    risk: float
    # The expected penalty, or `None` where the risk is one for each character.
    expected: float | None
    unit: Unit = "risk"
    # Where a submission's row has no text, the cells that name it.
    names: dict[str, str] | None = None


class Verdicts(NamedTuple):
    name: str
    all: list[Verdict]

    def has_marks(self) -> bool:
        return any(it.spans is not None or it.words is not None for it in self.all)


def _field(item: Any, name: str) -> Any:
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def spans_of(items: Iterable[Any]) -> list[ErrorSpan]:
    spans = [
        ErrorSpan(_field(it, "start"), _field(it, "end"), _IS_MAJOR[_field(it, "severity")])
        for it in items
    ]
    if not all(type(start) is type(end) is int and 0 <= start <= end for start, end, _ in spans):
        raise ValueError
    return spans


def _verdict(line: int, item: Any) -> Verdict:
    if _field(item, "offsets") == "utf-16":
        raise InputError(
            "its offsets are UTF-16 units, and ratings count characters; leave out --offsets"
        )
    given = (_field(item, name) for name in ("spans", "errors"))
    spans = next((spans_of(it) for it in given if it is not None), None)
    rows, score, expected = None, _field(item, "score"), None
    unit: Unit
    if (words := _field(item, "words")) is not None:
        fields = ("start", "end", "confidence", "ok")
        rows = np.array([[_field(it, name) for name in fields] for it in words], float)
        rows = rows.reshape(-1, 4)
        rows[:, 2:] = 1 - rows[:, 2:]
        risk, expected = _field(item, "risk"), _field(item, "expected_penalty")
        # What `score` writes has no risk, and its expected error stands in.
        unit = "expected_error" if risk is None else "risk"
        risk = _field(item, unit)
    elif score is not None:
        unit = "score"
        risk = expected = -float(score)
    elif spans is not None:
        unit = "penalty"
        risk = expected = min(sum(5 if it.is_major else 1 for it in spans), _core.MOST_PENALTY)
    else:
        raise ValueError
    text, system = _field(item, "text"), _field(item, "system")
    if not isfinite(risk) or not isinstance(text, str | None) or not isinstance(system, str | None):
        raise ValueError
    if rows is not None and not np.isfinite(rows).all():
        raise ValueError
    names = _field(item, _NAMES)
    return Verdict(line, _field(item, "id"), system, text, spans, rows, risk, expected, unit, names)


def _rows_of_table(path: Any) -> Iterator[dict[str, Any]]:
    """A submission has its spans where a gold table has people's."""
    if (bare := wmt.spans_without_texts(path)) is not None:
        for cells, spans in bare:
            names = {name: cells[name].strip() for name in wmt.ROW_KEYS if name in cells}
            yield {_NAMES: names, "spans": spans}
        return
    for batch in Corpus(Inputs(path, **RAW_TEXT), all=True).map(_core.Batch.rated):
        for it in batch:
            if not it.ratings:
                raise InputError("a row has no error_types; is it a submission?", name_of(path))
            yield {"id": it.id, "system": it.system, "text": it.text, "spans": it.ratings[0].errors}


def read_verdicts(given: ScoreSource) -> Verdicts:
    name, found = name_of(given) if is_path(given) else "scores", []
    items: Any = given
    if is_path(given):
        items = (
            _rows_of_table(given) if content_suffix(given) in TABLE_ENDINGS else read_lines(given)
        )
    for line, item in enumerate(items, 1):
        try:
            if not isinstance(item, str):
                found.append(_verdict(line, item))
            elif item.lstrip().startswith("{"):
                found.append(_verdict(line, json.loads(item)))
            elif item.strip():
                raise InputError("plain numbers have no places; give what `wce review` writes")
        except InputError as error:
            raise InputError(error.cause, name, line) from None
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise InputError(_EXPECTED, name, line) from None
    if not found:
        raise InputError("it is empty", name)
    return Verdicts(name, found)
