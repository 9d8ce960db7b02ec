"""The model that needs no training."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Unpack

from wce.base.options import Options
from wce.confidence.model import Model
from wce.confidence.results import ScoredSentence
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import LineSource
from wce.io.nbest import ListLike


@cache
def builtin_model() -> Model:
    """The model behind `wce.score` and behind `wce score` without `--model`."""
    content = files("wce.confidence").joinpath("builtin.json").read_bytes()
    return Model._from_content(json.loads(content))


def score(
    hypotheses: ListLike,
    scores: Sequence[float] | None = None,
    *,
    source: str | None = None,
    translation: str | Mapping[str, Any] | None = None,
    threshold: float | None = None,
    alternatives: bool = False,
    gaps: bool = False,
    **options: Unpack[Options],
) -> ScoredSentence:
    """`Model.score` of the built-in model."""
    return builtin_model().score(
        hypotheses,
        scores,
        source=source,
        translation=translation,
        threshold=threshold,
        alternatives=alternatives,
        gaps=gaps,
        **options,
    )


def score_corpus(
    lists: AnyInputs,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    threshold: float | None = None,
    alternatives: bool = False,
    gaps: bool = False,
    **options: Unpack[Options],
) -> Iterator[ScoredSentence]:
    """`Model.score_corpus` of the built-in model."""
    inputs = inputs_of(lists, options, source, translations)
    return builtin_model().score_corpus(
        inputs, threshold=threshold, alternatives=alternatives, gaps=gaps
    )
