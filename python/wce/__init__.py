"""Which words of a machine translation to doubt, from the alternatives that its decoder gave."""

from typing import TYPE_CHECKING

from wce import _core, classifiers, io, rerank, shards
from wce.base.lazy import lazy_names
from wce.confidence.builtin import builtin_model, score, score_corpus
from wce.confidence.features import Features, featurize, iter_features
from wce.confidence.labels import tag
from wce.confidence.model import Model
from wce.confidence.results import Alternative, Gap, ScoredSentence, Span, Word
from wce.errors import (
    ClusterError,
    InputError,
    MissingExtraError,
    ModelError,
    OptionError,
    OutputError,
    WceError,
    WceWarning,
)
from wce.io import Inputs, NBestList
from wce.lexicon import Lexicon
from wce.storage.stored import load

if TYPE_CHECKING:
    from wce import evaluation
    from wce.confidence.training import train
    from wce.evaluation import evaluate

__version__ = _core.VERSION

__all__ = [
    "Alternative",
    "ClusterError",
    "Features",
    "Gap",
    "InputError",
    "Inputs",
    "Lexicon",
    "MissingExtraError",
    "Model",
    "ModelError",
    "NBestList",
    "OptionError",
    "OutputError",
    "ScoredSentence",
    "Span",
    "WceError",
    "WceWarning",
    "Word",
    "builtin_model",
    "classifiers",
    "evaluate",
    "evaluation",
    "featurize",
    "io",
    "iter_features",
    "load",
    "rerank",
    "score",
    "score_corpus",
    "shards",
    "tag",
    "train",
]

__getattr__ = lazy_names(
    __name__, {"train": "confidence.training", "evaluate": "evaluation"}, ["evaluation"]
)
