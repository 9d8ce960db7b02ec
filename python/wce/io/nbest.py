"""One sentence's list, in memory."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

from wce.errors import InputError
from wce.io.files import is_path, refuse_frame


@dataclass
class NBestList:
    """The alternatives that a decoder gave for one sentence.

    Parameters
    ----------
    hypotheses
        Their texts.
    scores
        Natural log-probabilities up to a constant. Without them, the order is the rank.
    source
        The source sentence.
    translation
        The text to judge, where it is not the best hypothesis.
    id
        Without it, the list's place in the corpus.
    tokens, token_logprobs
        A sequence for each hypothesis.
    features
        For each hypothesis, your own columns for reranking.
    ranked
        Whether the list is best first already. If not, it is sorted by score.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    reference, tags
        Labels for training.
    group
        Sentences of one group stay in one fold.
    details
        For each hypothesis, its other fields of JSON Lines, such as `finish_reason`, or your own.
    extra
        The sentence's other fields, likewise.

    Examples
    --------
    >>> wce.score(wce.NBestList(["das Haus", "ein Haus", "dieses Haus"], [-3.0, -0.5, -0.6])).text
    'ein Haus'
    """

    hypotheses: Sequence[str]
    scores: Sequence[float] | None = None
    source: str | None = None
    translation: str | None = None
    id: int | str | None = field(default=None, kw_only=True)
    tokens: Sequence[Sequence[str]] | None = field(default=None, kw_only=True)
    token_logprobs: Sequence[Sequence[float]] | None = field(default=None, kw_only=True)
    features: Sequence[Mapping[str, float]] | None = field(default=None, kw_only=True)
    ranked: bool = field(default=False, kw_only=True)
    samples: bool = field(default=False, kw_only=True)
    reference: str | Sequence[str] | None = field(default=None, kw_only=True)
    tags: str | Sequence[str] | None = field(default=None, kw_only=True)
    group: int | str | None = field(default=None, kw_only=True)
    details: Sequence[Mapping[str, Any]] | None = field(default=None, kw_only=True)
    extra: Mapping[str, Any] | None = field(default=None, kw_only=True)

    def __len__(self) -> int:
        return len(self.hypotheses)


# A mapping has the fields of a line of JSON Lines.
ListLike: TypeAlias = NBestList | Iterable[str] | Mapping[str, Any]


_DETAILS = ("tokens", "token_logprobs", "features", "details")


def plain(value: Any) -> Any:
    """Lists and numbers in place of NumPy's, pandas' or PyTorch's."""
    if isinstance(value, list | tuple) and value and hasattr(value[0], "tolist"):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def as_record(item: ListLike) -> dict[str, Any]:
    """The fields that the core reads, which are those of JSON Lines."""
    if isinstance(item, NBestList):
        given = {**(item.extra or {}), **vars(item), "extra": None}
    elif isinstance(item, Mapping):
        given = dict(item)
    elif is_path(item) or isinstance(item, bytes) or not isinstance(item, Iterable):
        kind = type(item).__name__
        raise InputError(f"a list must be an NBestList or a sequence of strings, not {kind}")
    else:
        refuse_frame(item, None)
        given = {"hypotheses": item if isinstance(item, list) else list(item)}
    record = {name: plain(value) for name, value in given.items() if value is not None}
    if isinstance(record.get("hypotheses"), str):
        raise InputError("the hypotheses must be a sequence of strings, not one string")
    own = _DETAILS if isinstance(item, NBestList) else _DETAILS[:-1]
    details: dict[str, Any] = {name: record.pop(name) for name in own if name in record}
    if details and "hypotheses" in record:
        record["hypotheses"] = _with_details(record["hypotheses"], details)
    return record


def _with_details(texts: Sequence[str], details: dict[str, Any]) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = [{"text": text} for text in texts]
    for name, values in details.items():
        if len(values) != len(texts):
            raise InputError(f"{len(values)} sequences of {name} for {len(texts)} hypotheses")
        for entry, value in zip(entries, values, strict=True):
            entry |= value if name == "details" else {name: plain(value)}
    return entries


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(record, default=str, skipkeys=True)


def from_record(record: dict[str, Any]) -> NBestList:
    """Undoes `as_record`."""
    entries = record.pop("hypotheses")
    texts, scores = [it.pop("text") for it in entries], None
    if all("score" in it for it in entries):
        scores = [-math.inf if (score := it.pop("score")) is None else score for it in entries]
    for name in _DETAILS[:-1]:
        if any(name in it for it in entries):
            record[name] = [it.pop(name, {} if name == "features" else []) for it in entries]
    known = {it.name: record.pop(it.name) for it in fields(NBestList)[2:-2] if it.name in record}
    return NBestList(texts, scores, **known, details=entries, extra=record or None)
