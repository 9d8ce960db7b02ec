"""What a model file keeps of a confidence model. No other module knows its keys.

Files that a release has written must open in every later one, so a key may never change its name
or its meaning. The order of the keys decides the names of the file's arrays.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Floats, Numbers
from wce.base.options import number
from wce.confidence.recipe import ColumnSet, Recipe
from wce.io.settings import Text
from wce.lexicon import Lexicon
from wce.storage.archive import pack_text, unpack_text

# Only mypy reads these types. Making them would add a millisecond to every start.
if TYPE_CHECKING:

    class _StoredEvidence(TypedDict):
        lists: bool
        source: bool
        logprobs: bool
        word_features: int
        meaning: NotRequired[bool]
        judges: NotRequired[bool]

    class _StoredLinear(TypedDict):
        kind: Literal["linear"]
        weights: list[float]
        intercept: float
        interactions: bool

    class _StoredBayes(TypedDict):
        kind: Literal["bayes"]
        vocabulary: NDArray[np.uint8]
        counts: Numbers
        # The number of bins, and each feature's lowest and highest value.
        edges: tuple[int, Floats, Floats]
        discount: float

    class _StoredBoosted(TypedDict):
        kind: Literal["boosted"]
        weights: list[float]
        intercept: float
        interactions: bool
        nodes: Floats
        roots: list[int]
        width: int
        vocabulary: NDArray[np.uint8]
        counts: Floats
        base_rate: float

    _StoredScorer: TypeAlias = _StoredLinear | _StoredBayes | _StoredBoosted

    class _StoredHead(TypedDict):
        scorer: _StoredScorer
        calibration: dict[Literal["slope", "intercept"], float]
        threshold: float
        percentiles: dict[Literal["all", "wrong"], list[float]]

    class _StoredLine(TypedDict):
        weights: dict[str, float]
        columns: NotRequired[list[tuple[int, float]]]
        intercept: float
        engines: dict[str, float]

    class _StoredPairs(TypedDict):
        columns: list[str]
        scorer: _StoredScorer
        typical: float
        cutoff: float

    class _StoredRaters(TypedDict):
        severity: _StoredScorer
        engines: dict[str, float]
        segments: dict[Literal["risk", "penalty"], _StoredLine]
        needs_evidence: NotRequired[bool]
        pairs: NotRequired[_StoredPairs]

    class _StoredModel(TypedDict):
        text: Text | None
        features: ColumnSet
        evidence: _StoredEvidence
        feature_names: list[str]
        scale: float
        lexicon: dict[str, Any] | None
        words: _StoredHead
        gaps: _StoredHead | None
        training: dict[str, Any]
        raters: NotRequired[_StoredRaters]
        encoder: NotRequired[dict[str, Any]]

    # The arguments of `Model`, in their order.
    _Parts: TypeAlias = tuple[
        Recipe, _core.Head, _core.Head | None, Text | None, dict[str, Any], _core.Raters | None
    ]


def stored_model(
    recipe: Recipe,
    words: _core.Head,
    gaps: _core.Head | None,
    text: Text | None,
    training: dict[str, Any],
    raters: _core.Raters | None,
) -> dict[str, Any]:
    """Gives the content of the file for a model that has these parts."""
    stored: _StoredModel = {
        "text": text,
        "features": recipe.features,
        "evidence": _stored_evidence(recipe.evidence),
        "feature_names": recipe.names,
        "scale": recipe.scales[0],
        "lexicon": recipe.lexicon._content() if recipe.lexicon else None,
        "words": _stored_head(words),
        "gaps": _stored_head(gaps) if gaps else None,
        "training": training,
    }
    if raters:
        stored["raters"] = _stored_raters(raters)
    if recipe.encoder:
        stored["encoder"] = recipe.encoder
    return dict(stored)


def read_model(content: dict[str, Any]) -> _Parts:
    """Gives a model's parts. The core's constructors refuse a value of the wrong type."""
    stored = cast("_StoredModel", content)
    recipe = Recipe(
        stored["features"],
        _read_evidence(stored["evidence"]),
        stored["feature_names"],
        (number("scale", stored["scale"], 0),),
        Lexicon._from_content(stored["lexicon"]) if stored["lexicon"] else None,
        stored.get("encoder"),
    )
    gaps, raters = stored["gaps"], stored.get("raters")
    return (
        recipe,
        _read_head(stored["words"]),
        None if gaps is None else _read_head(gaps),
        stored["text"],
        stored["training"],
        None if raters is None else _read_raters(raters),
    )


def _stored_evidence(evidence: _core.Evidence) -> _StoredEvidence:
    stored: _StoredEvidence = {
        "lists": evidence.lists,
        "source": evidence.source,
        "logprobs": evidence.logprobs,
        "word_features": evidence.word_features,
    }
    if evidence.meaning:
        stored["meaning"] = True
    if evidence.judges:
        stored["judges"] = True
    return stored


def _read_evidence(stored: _StoredEvidence) -> _core.Evidence:
    return _core.Evidence(
        lists=stored["lists"],
        source=stored["source"],
        logprobs=stored["logprobs"],
        word_features=stored["word_features"],
        meaning=stored.get("meaning", False),
        judges=stored.get("judges", False),
    )


def _stored_scorer(scorer: _core.Scorer) -> _StoredScorer:
    match scorer:
        case _core.Linear():
            return {
                "kind": "linear",
                "weights": scorer.weights,
                "intercept": scorer.intercept,
                "interactions": scorer.interactions,
            }
        case _core.Bayes():
            return {
                "kind": "bayes",
                "vocabulary": pack_text(scorer.vocabulary),
                "counts": scorer.counts,
                "edges": (scorer.bins, scorer.lows, scorer.highs),
                "discount": scorer.discount,
            }
        case _core.Boosted(linear=linear, forest=forest, rates=rates):
            return {
                "kind": "boosted",
                "weights": linear.weights,
                "intercept": linear.intercept,
                "interactions": linear.interactions,
                "nodes": forest.nodes,
                "roots": forest.roots,
                "width": forest.width,
                "vocabulary": pack_text(rates.vocabulary),
                "counts": rates.counts,
                "base_rate": rates.base_rate,
            }
    raise TypeError(f"a model file has no form for {type(scorer).__name__}")


def _read_scorer(stored: _StoredScorer) -> _core.Scorer:
    if stored["kind"] == "linear":
        return _read_linear(stored)
    if stored["kind"] == "bayes":
        vocabulary, (bins, lows, highs) = unpack_text(stored["vocabulary"]), stored["edges"]
        return _core.Bayes(vocabulary, stored["counts"], bins, lows, highs, stored["discount"])
    if stored["kind"] == "boosted":
        vocabulary = unpack_text(stored["vocabulary"])
        return _core.Boosted(
            _read_linear(stored),
            _core.Forest(stored["nodes"], stored["roots"], stored["width"]),
            _core.WordRates(vocabulary, stored["counts"], stored["base_rate"]),
        )
    raise KeyError(stored["kind"])


def _read_linear(stored: _StoredLinear | _StoredBoosted) -> _core.Linear:
    return _core.Linear(stored["weights"], stored["intercept"], stored["interactions"])


def _stored_head(head: _core.Head) -> _StoredHead:
    return {
        "scorer": _stored_scorer(head.scorer),
        "calibration": {"slope": head.calibration.slope, "intercept": head.calibration.intercept},
        "threshold": head.threshold,
        "percentiles": {"all": head.percentiles, "wrong": head.wrong_percentiles},
    }


def _read_head(stored: _StoredHead) -> _core.Head:
    return _core.Head(
        _read_scorer(stored["scorer"]),
        _core.Calibration(stored["calibration"]["slope"], stored["calibration"]["intercept"]),
        stored["threshold"],
        percentiles=stored["percentiles"]["all"],
        wrong_percentiles=stored["percentiles"]["wrong"],
    )


def _stored_line(line: _core.SegmentLine) -> _StoredLine:
    if line.columns is None:
        return {"weights": line.weights, "intercept": line.intercept, "engines": line.engines}
    return {
        "weights": line.weights,
        "columns": line.columns,
        "intercept": line.intercept,
        "engines": line.engines,
    }


def _read_line(stored: _StoredLine) -> _core.SegmentLine:
    columns = None
    if "columns" in stored:
        # JSON has turned each pair into a list.
        columns = [(place, weight) for place, weight in stored["columns"]]
    return _core.SegmentLine(stored["weights"], stored["intercept"], stored["engines"], columns)


def _stored_raters(raters: _core.Raters) -> _StoredRaters:
    stored: _StoredRaters = {
        "severity": _stored_scorer(raters.severity),
        "engines": raters.engines,
        "segments": {"risk": _stored_line(raters.risk), "penalty": _stored_line(raters.penalty)},
    }
    if raters.needs_evidence is not None:
        stored["needs_evidence"] = raters.needs_evidence
    if pairs := raters.pairs:
        stored["pairs"] = {
            "columns": pairs.names,
            "scorer": _stored_scorer(pairs.scorer),
            "typical": pairs.typical,
            "cutoff": pairs.cutoff,
        }
    return stored


def _read_pairs(stored: _StoredPairs) -> _core.PairModel:
    scorer = _read_scorer(stored["scorer"])
    return _core.PairModel(stored["columns"], scorer, stored["typical"], stored["cutoff"])


def _read_raters(stored: _StoredRaters) -> _core.Raters:
    severity = _read_scorer(stored["severity"])
    if not isinstance(severity, _core.Linear):
        raise ValueError("the classifier of severity does not fit the features")
    return _core.Raters(
        severity,
        stored["engines"],
        risk=_read_line(stored["segments"]["risk"]),
        penalty=_read_line(stored["segments"]["penalty"]),
        needs_evidence=stored.get("needs_evidence"),
        pairs=_read_pairs(stored["pairs"]) if "pairs" in stored else None,
    )
