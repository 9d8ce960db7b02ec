"""One sentence's list, in memory."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

from wce.io.tokens import TokenLists


@dataclass
class NBestList:
    """The alternatives that a decoder gave for one sentence.

    Parameters
    ----------
    hypotheses
        The text of each hypothesis.
    scores
        Natural log-probabilities up to a constant. Without them, the order is the rank.
    source
        The source sentence.
    translation
        The text to judge, where it is not the best hypothesis.
    id
        A number or a name for the sentence. The default is its place in the corpus, from 0.
    tokens, token_logprobs
        For each hypothesis, the decoder's tokens and the natural log-probability of each.
    features
        For each hypothesis, your own columns for reranking.
    ranked
        Whether the list is best first already. If not, it is sorted by score.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    reference, tags
        For training, a correct translation, or `OK` or `BAD` for each word.
    pseudo_references
        The texts that `wce.rerank.mbr` scores the hypotheses against, in place of each other.
    group
        A name such as that of the document. Cross-validation keeps the sentences of a group
        together.
    details
        For each hypothesis, its other fields of JSON Lines, such as `finish_reason`, or your own.
    extra
        Any other fields of the sentence, which are kept as they are.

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
    pseudo_references: Sequence[str] | None = field(default=None, kw_only=True)
    group: int | str | None = field(default=None, kw_only=True)
    details: Sequence[Mapping[str, Any]] | None = field(default=None, kw_only=True)
    extra: Mapping[str, Any] | None = field(default=None, kw_only=True)

    def __len__(self) -> int:
        return len(self.hypotheses)


# A mapping has the fields of a line of JSON Lines.
ListLike: TypeAlias = NBestList | Iterable[str] | Mapping[str, Any] | TokenLists


def from_record(record: dict[str, Any]) -> NBestList:
    """Makes a list from the fields of a line of JSON Lines."""
    entries = record.pop("hypotheses")
    texts, scores = [it.pop("text") for it in entries], None
    if all("score" in it for it in entries):
        scores = [-math.inf if (score := it.pop("score")) is None else score for it in entries]
    for name in ("tokens", "token_logprobs", "features"):
        if any(name in it for it in entries):
            record[name] = [it.pop(name, {} if name == "features" else []) for it in entries]
    known = {it.name: record.pop(it.name) for it in fields(NBestList)[2:-2] if it.name in record}
    return NBestList(texts, scores, **known, details=entries, extra=record or None)
