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
        As they were in the input.
    hypotheses
        The text of each hypothesis.
    scores
        The new score of each hypothesis, by which they are sorted.
    indices
        The place that each hypothesis had in the input list, from 0.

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
        """The place that the best hypothesis had in the input list, or `None` if there is none."""
        return self.indices[0] if self.indices else None

    @property
    def system(self) -> str | None:
        """The engine of the best hypothesis, where it is known."""
        entries = json.loads(self._record)["hypotheses"] if hasattr(self, "_record") else []
        return entries[0].get("system") if entries else None

    def to_list(self) -> NBestList:
        """Gives the list in its new order, in a form that other calls take.

        Returns
        -------
        NBestList
            It has all that the input had, and each `rerank_score` in its `details`.

        Examples
        --------
        >>> beam = ["das Heim", "das Haus", "ein Haus"]
        >>> wce.rerank.mbr(beam).to_list().hypotheses[0]
        'das Haus'
        """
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
