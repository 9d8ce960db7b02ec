"""What reranking gives for a sentence."""

import json
import sys
from dataclasses import dataclass

from wce import _core
from wce.base.arrays import Floats
from wce.io.nbest import NBestList, from_record


class _WithRecord:
    """The list as a line of JSON, which is not one of the result's fields."""

    __slots__ = ("_record",)
    _record: bytes


@dataclass(slots=True)
class Reranked(_WithRecord):
    """A list in its new order, best first.

    Attributes
    ----------
    id
        As the input gave it.
    hypotheses
        Their texts.
    scores
        What they are sorted by.
    indices
        The places that they had in the input.

    Examples
    --------
    >>> wce.rerank.mbr(["das Heim", "das Haus", "ein Haus"]).indices
    [1, 0, 2]
    """

    id: int | str
    hypotheses: list[str]
    scores: list[float]
    indices: list[int]

    @property
    def text(self) -> str:
        """The best hypothesis, or `""` if there is none."""
        return self.hypotheses[0] if self.hypotheses else ""

    @property
    def index(self) -> int | None:
        return self.indices[0] if self.indices else None

    @property
    def system(self) -> str | None:
        """The engine of the best hypothesis, where it is known."""
        entries = json.loads(self._record)["hypotheses"] if hasattr(self, "_record") else []
        return entries[0].get("system") if entries else None

    def to_list(self) -> NBestList:
        """The list as it came, in the new order. Its `details` have each `rerank_score`."""
        if not hasattr(self, "_record"):
            return NBestList(self.hypotheses, id=self.id, ranked=True)
        return from_record(json.loads(self._record))


def reranked(batch: _core.Batch, scores: Floats | None, top: int = sys.maxsize) -> list[Reranked]:
    results = [Reranked(*fields) for fields in _core.rankings(batch, scores, top)]
    for result, record in zip(
        results, _core.ranking_lines(batch, scores, top).splitlines(), strict=True
    ):
        object.__setattr__(result, "_record", record)
    return results
