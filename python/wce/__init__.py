"""Which words of a machine translation to doubt, from the alternatives that its decoder gave."""

from typing import TYPE_CHECKING

from wce.base.lazy import lazy_names

if TYPE_CHECKING:
    from wce import classifiers, evaluation, io, rerank, shards
    from wce.base.version import __version__ as __version__
    from wce.confidence.builtin import builtin_model, score, score_corpus
    from wce.confidence.features import Features, featurize, iter_features
    from wce.confidence.labels import tag
    from wce.confidence.model import Model
    from wce.confidence.results import Alternative, Gap, Issue, ScoredSentence, Span, Word
    from wce.confidence.training import train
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
    from wce.evaluation import evaluate
    from wce.io import Inputs, NBestList
    from wce.lexicon import Lexicon
    from wce.loading import load
    from wce.triage.calls import review, review_corpus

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
    "review",
    "review_corpus",
    "score",
    "score_corpus",
    "shards",
    "tag",
    "train",
]

# Nothing is imported until it is used, so the command can be stopped cleanly from its first moment.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "base.version": "__version__",
        "confidence.builtin": "builtin_model score score_corpus",
        "confidence.features": "Features featurize iter_features",
        "confidence.labels": "tag",
        "confidence.model": "Model",
        "confidence.results": "Alternative Gap Issue ScoredSentence Span Word",
        "confidence.training": "train",
        "errors": "ClusterError InputError MissingExtraError ModelError OptionError OutputError "
        "WceError WceWarning",
        "evaluation": "evaluate",
        "io": "Inputs NBestList",
        "lexicon": "Lexicon",
        "loading": "load",
        "triage.calls": "review review_corpus",
    },
)
