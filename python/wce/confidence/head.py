"""From features to verdicts. A model has one head for words, and may have one for gaps."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from wce.base.arrays import Floats
from wce.classifiers.calibration import Calibration
from wce.confidence.scorers import SCORERS, Rows, Scorer


@dataclass(frozen=True)
class Head:
    """`percentiles` has held-out confidences from 0 to 100%, of `all` words and `wrong` ones."""

    scorer: Scorer
    calibration: Calibration
    threshold: float
    percentiles: dict[str, list[float]]

    def __call__(self, rows: Rows) -> Floats:
        return self.calibration(self.scorer(rows))

    def content(self) -> dict[str, Any]:
        return {
            "scorer": {"kind": self.scorer.KIND, **self.scorer.content()},
            "calibration": asdict(self.calibration),
            "threshold": self.threshold,
            "percentiles": self.percentiles,
        }

    @classmethod
    def from_content(cls, content: dict[str, Any], width: int) -> Self:
        scorer = SCORERS[content["scorer"]["kind"]].from_content(content["scorer"])
        calibration = Calibration(**content["calibration"])
        head = cls(scorer, calibration, float(content["threshold"]), content["percentiles"])
        # A scorer that does not fit the features fails now, and not at its first sentence.
        head(Rows(np.zeros((1, width), np.float32), lambda: [""]))
        return head
