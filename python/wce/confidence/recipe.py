"""Which features to compute, and from which inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, TypeAlias

from wce import _core
from wce.base.options import choice, listed
from wce.confidence.options import Input
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.inputs import Inputs
from wce.lexicon import Lexicon, open_lexicon

ColumnSet: TypeAlias = Literal["paper", "extended", "mixed", "review"]
# The inputs that a model asks its user for. It holds its own lexicon, so that is not among them.
_INPUTS = ("lists", "source", "logprobs", "word_features", "meaning", "judges")


@dataclass(frozen=True)
class Recipe:
    """Each of the `scales` after the first adds the columns that depend on the scale again."""

    features: ColumnSet
    evidence: _core.Evidence
    names: list[str]
    scales: tuple[float, ...]
    lexicon: Lexicon | None
    encoder: dict[str, Any] | None = None

    @property
    def is_mixed(self) -> bool:
        """Whether each sentence may have a list, a source and log-probabilities, or lack any."""
        return self.features == "mixed"

    @cached_property
    def columns(self) -> _core.Columns:
        tables = self.lexicon._tables if self.lexicon else None
        own = self.evidence.word_features
        return _core.Columns(self.names, self.scales, own, tables, self.is_mixed)

    def __reduce__(self) -> tuple[type["Recipe"], tuple[Any, ...]]:
        return Recipe, tuple(getattr(self, it.name) for it in fields(self))

    def needs(self) -> list[str]:
        needed = {need for column in self.columns.declarations() for need in column.needs}
        needed -= {"lists", "source"} if self.is_mixed else set()
        return [name for name in _INPUTS if name in needed]

    def paper_names(self) -> list[str]:
        return [it.name for it in self.columns.declarations() if it.set == "paper"]


def open_corpus(
    inputs: Inputs, options: Mapping[str, Any], trains: bool = False, holds_all: bool = False
) -> tuple[Corpus, Recipe]:
    """Opens a corpus, and picks the columns that its opening allows."""
    features: ColumnSet = options.get("features") or (
        "extended" if inputs.lists is None and trains else "paper"
    )
    opened, is_paper = open_lexicon(options.get("lexicon"), inputs._options()), features == "paper"
    without = listed(options.get("without", ()))
    for name in without:
        choice("without", name, Input)
    if trains and "labels" in without:
        raise OptionError("training cannot do without labels")
    if features == "mixed" and set(without) - {"labels"}:
        raise OptionError("mixed features take whatever inputs a sentence has, and no --without")
    corpus = Corpus(inputs, opened, labelled="labels" not in without, holds_all=holds_all)
    found = corpus.opening(is_paper).evidence()
    evidence = _core.Evidence(
        lists=(corpus.has_lists if is_paper else found.lists) and "lists" not in without,
        source=found.source and not is_paper and "source" not in without,
        logprobs=found.logprobs and not is_paper and "logprobs" not in without,
        word_features=found.word_features,
        meaning=bool(corpus.encoder),
    )
    if not (names := _core.Columns.allowed(features, evidence, opened is not None)):
        raise OptionError("the paper's features need lists or a lexicon; try --features extended")
    encoder = corpus.encoder.record if corpus.encoder else None
    return corpus, Recipe(features, evidence, names, (options.get("scale", 1.0),), opened, encoder)
