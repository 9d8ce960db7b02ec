from . import classifiers, evaluation, io, rerank, shards
from .confidence.builtin import builtin_model, score, score_corpus
from .confidence.features import Features, featurize, iter_features
from .confidence.labels import tag
from .confidence.model import Model
from .confidence.results import Alternative, Gap, Issue, ScoredSentence, Span, Suggestion, Word
from .confidence.training import train
from .errors import (
    ClusterError,
    InputError,
    MissingExtraError,
    ModelError,
    OptionError,
    OutputError,
    WceError,
    WceWarning,
)
from .evaluation.scores import evaluate
from .io.inputs import Inputs
from .io.nbest import NBestList
from .io.tokens import TokenLists
from .judging.calls import review, review_corpus
from .judging.filtering import filter
from .lexicon import Lexicon
from .loading import load

__all__ = [
    "Alternative",
    "ClusterError",
    "Features",
    "Gap",
    "InputError",
    "Inputs",
    "Issue",
    "Lexicon",
    "MissingExtraError",
    "Model",
    "ModelError",
    "NBestList",
    "OptionError",
    "OutputError",
    "ScoredSentence",
    "Span",
    "Suggestion",
    "TokenLists",
    "WceError",
    "WceWarning",
    "Word",
    "builtin_model",
    "classifiers",
    "evaluate",
    "evaluation",
    "featurize",
    "filter",
    "io",
    "iter_features",
    "load",
    "rerank",
    "review",
    "review_corpus",
    "score",
    "score_corpus",
    "shards",
    "tag",
    "train",
]
__version__: str
