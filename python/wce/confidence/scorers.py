"""Trained classifiers as a model file keeps them: numbers only, and no scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Singles
from wce.classifiers.bayes import Counts
from wce.classifiers.word_rates import WordRates
from wce.storage.archive import pack_text, unpack_text


@dataclass(frozen=True, slots=True)
class Rows:
    """Words' features. `words` gives the words themselves, which few classifiers ask for."""

    values: Singles
    words: Callable[[], list[str]]

    def __getitem__(self, kept: Bools) -> "Rows":
        return Rows(self.values[kept], lambda: list(compress(self.words(), kept.tolist())))


class Predictor(Protocol):
    def __call__(self, rows: Rows, /) -> Floats:
        """An output for each row. Higher is more likely correct."""


class Scorer(Predictor, Protocol):
    KIND: ClassVar[str]

    def content(self) -> dict[str, Any]: ...

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self: ...


@dataclass(frozen=True)
class Linear:
    KIND: ClassVar[str] = "linear"

    weights: Floats
    intercept: float
    interactions: bool = False

    def __call__(self, rows: Rows) -> Floats:
        return _core.times(rows.values, self.weights, self.interactions) + self.intercept

    def content(self) -> dict[str, Any]:
        return vars(self) | {"weights": self.weights.tolist()}

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        weights = np.array(content["weights"], np.float64)
        return cls(weights, float(content["intercept"]), bool(content["interactions"]))


def _pack(vocabulary: dict[str, int]) -> dict[str, Any]:
    return {"vocabulary": pack_text("".join(f"{word}\n" for word in vocabulary))}


def _unpack(content: dict[str, Any]) -> dict[str, int]:
    words = unpack_text(content["vocabulary"]).split("\n")[:-1]
    return {word: number for number, word in enumerate(words, 1)}


@dataclass(frozen=True)
class Bayes:
    KIND: ClassVar[str] = "bayes"

    counts: Counts

    def __call__(self, rows: Rows) -> Floats:
        return self.counts.log_odds(rows.values, rows.words())

    def content(self) -> dict[str, Any]:
        return vars(self.counts) | _pack(self.counts.vocabulary)

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        edges = tuple(content["edges"])
        return cls(Counts(_unpack(content), content["counts"], edges, float(content["discount"])))


class Boosted:
    """The sum of the trees and a linear part."""

    KIND: ClassVar[str] = "boosted"

    def __init__(
        self, nodes: Floats, roots: list[int], width: int, rates: WordRates, linear: Linear
    ) -> None:
        self._arrays = {"nodes": nodes, "roots": roots, "width": width}
        self._forest, self._rates, self._linear = _core.Forest(nodes, roots, width), rates, linear

    def __call__(self, rows: Rows) -> Floats:
        values = np.hstack([rows.values, self._rates(rows.words())])
        return self._forest.predict(values) + self._linear(rows)

    def content(self) -> dict[str, Any]:
        rates = vars(self._rates) | _pack(self._rates.vocabulary)
        return self._arrays | rates | self._linear.content()

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        rates = WordRates(_unpack(content), content["counts"], content["base_rate"])
        linear = Linear.from_content(content)
        return cls(content["nodes"], content["roots"], content["width"], rates, linear)


_KINDS: list[type[Scorer]] = [Linear, Bayes, Boosted]
SCORERS = {kind.KIND: kind for kind in _KINDS}
