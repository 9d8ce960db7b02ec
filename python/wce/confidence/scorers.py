"""Trained classifiers as a model file keeps them: numbers only, and no scikit-learn."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from wce import _core
from wce.arrays import Floats, Singles


class Scorer(Protocol):
    KIND: ClassVar[str]

    def __call__(self, values: Singles) -> Floats:
        """An output for each row. Higher is more likely correct."""

    def content(self) -> dict[str, Any]: ...

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self: ...


@dataclass(frozen=True)
class Linear:
    KIND: ClassVar[str] = "linear"

    weights: Floats
    intercept: float
    interactions: bool = False

    def __call__(self, values: Singles) -> Floats:
        return _core.times(values, self.weights, self.interactions) + self.intercept

    def content(self) -> dict[str, Any]:
        return vars(self) | {"weights": self.weights.tolist()}

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        weights = np.array(content["weights"], np.float64)
        return cls(weights, float(content["intercept"]), bool(content["interactions"]))


SCORERS: dict[str, type[Scorer]] = {Linear.KIND: Linear}
