"""Which features to compute, and from which inputs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from wce import _core
from wce.base.arrays import Indices, Singles
from wce.base.options import choice, number
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.lexicon import Lexicon

FeatureSet: TypeAlias = Literal["paper", "extended"]
Input: TypeAlias = Literal["lists", "source", "logprobs"]

LISTS_ONLY = {"lists": True, "source": False, "logprobs": False, "word_features": 0}
_SENTENCES_TO_JUDGE_BY = 50


@dataclass(frozen=True)
class Recipe:
    """Each of `other_scales` adds the columns that depend on the scale again, as `name@scale`."""

    features: FeatureSet
    evidence: Mapping[str, Any]
    scale: float
    lexicon: Lexicon | None
    other_scales: Sequence[float] = ()
    names: list[str] = field(init=False)
    _kernel: _core.Recipe = field(init=False)

    def __post_init__(self) -> None:
        choice("features", self.features, FeatureSet)
        tables = self.lexicon._tables if self.lexicon else None
        scale = number("scale", self.scale, 0)
        core = _core.Recipe(
            self.features == "extended", self.evidence, scale, self.other_scales, tables
        )
        object.__setattr__(self, "_kernel", core)
        object.__setattr__(self, "names", core.names)
        if not self.names:
            raise OptionError(
                "the paper's features need lists or a lexicon; try --features extended"
            )

    def __reduce__(self) -> tuple[type["Recipe"], tuple[Any, ...]]:
        return Recipe, (self.features, self.evidence, self.scale, self.lexicon, self.other_scales)

    def compute(self, batch: _core.Batch) -> tuple[Singles, Indices]:
        """The values, and the first row of each sentence followed by the number of rows."""
        return self._kernel.compute(batch)

    def needs(self) -> list[str]:
        uses = {**self.evidence, "source": self.evidence["source"] or self.lexicon}
        return [name for name, used in uses.items() if used]


def recipe_for(
    corpus: Corpus,
    features: FeatureSet,
    scale: float,
    lexicon: Lexicon | None,
    without: Collection[Input],
) -> Recipe:
    """Uses what the corpus's first sentences have."""
    extended = features == "extended"
    evidence = _core.Recipe.evidence_in(corpus.peek(_SENTENCES_TO_JUDGE_BY if extended else 1))
    if not extended:
        evidence |= {"lists": corpus.has_lists, "source": False, "logprobs": False}
    for name in [without] if isinstance(without, str) else without:
        choice("without", name, Input)
        evidence[name] = False
    return Recipe(features, evidence, scale, lexicon)
