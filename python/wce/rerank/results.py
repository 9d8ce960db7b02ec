"""What reranking gives for a sentence."""

import sys
from dataclasses import dataclass

from wce import _core
from wce.base.arrays import Floats
from wce.io.nbest import NBestList


@dataclass(slots=True)
class Reranked:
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

    def to_list(self) -> NBestList:
        """For scoring the new best's words."""
        return NBestList(self.hypotheses, self.scores, id=self.id, ranked=True)


def reranked(batch: _core.Batch, scores: Floats | None, most: int = sys.maxsize) -> list[Reranked]:
    return [Reranked(*fields) for fields in _core.rankings(batch, scores, most)]
