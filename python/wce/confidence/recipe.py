"""Which features to compute, and with what."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from wce import _core
from wce.arrays import Indices, Singles
from wce.io.files import FilePath
from wce.lexicon import Lexicon
from wce.options import choice, number

FeatureSet: TypeAlias = Literal["paper"]


class Recipe:
    """Each of `other_scales` adds the columns that depend on the scale again, as `name@scale`."""

    def __init__(
        self,
        features: FeatureSet,
        scale: float,
        lexicon: Lexicon | FilePath | None,
        other_scales: Sequence[float] = (),
    ) -> None:
        choice("features", features, FeatureSet)
        self.features = features
        self.scale = number("scale", scale, 0)
        self.lexicon = None if lexicon is None else Lexicon._coerce(lexicon)
        tables = self.lexicon._tables if self.lexicon else None
        self._core = _core.Recipe(self.scale, other_scales, tables)
        self.names = self._core.names()

    def compute(self, batch: _core.Batch) -> tuple[Singles, Indices]:
        """The values, and the first row of each sentence followed by the number of rows."""
        return self._core.compute(batch)
