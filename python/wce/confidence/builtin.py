"""The model that needs no training."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Unpack

import numpy as np

from wce.classifiers.calibration import Calibration
from wce.confidence.model import Model
from wce.confidence.recipe import Recipe
from wce.confidence.results import ScoredSentence
from wce.confidence.scorers import Linear
from wce.io.corpus import Lists
from wce.io.lines import LineSource
from wce.io.nbest import ListLike
from wce.options import Options

# None of these depends on the scores, whose scale is unknown.
_BLEND = ("0-RankLev", "0-FreqLev", "1-FreqLev", "0-FreqAny")


@cache
def builtin_model() -> Model:
    """The model behind `wce.score` and behind `wce score` without `--model`."""
    recipe = Recipe("paper", 1.0, None)
    scorer = Linear(np.isin(recipe.names, _BLEND) / len(_BLEND), 0.0)
    return Model(recipe, scorer, Calibration(4.0, -3.0), 0.5, None, {"classifier": "fixed blend"})


def score(
    hypotheses: ListLike,
    scores: Sequence[float] | None = None,
    *,
    source: str | None = None,
    translation: str | None = None,
    threshold: float | None = None,
    **options: Unpack[Options],
) -> ScoredSentence:
    """`Model.score` of the built-in model."""
    return builtin_model().score(
        hypotheses, scores, source=source, translation=translation, threshold=threshold, **options
    )


def score_corpus(
    lists: Lists,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    threshold: float | None = None,
    **options: Unpack[Options],
) -> Iterator[ScoredSentence]:
    """`Model.score_corpus` of the built-in model."""
    return builtin_model().score_corpus(
        lists, source=source, translations=translations, threshold=threshold, **options
    )
