"""The options for scoring words, computing features, tagging and training."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

from wce.base.options import Names, Option, Seed, Share, Switch
from wce.io.inputs import CorpusOptions
from wce.io.options import Beside, Labels, OneSentence, Options, TextOptions
from wce.lexicon import WithLexicon

Tagging: TypeAlias = Literal["wer", "per", "perr", "wmt", "wmt22"]
Criterion: TypeAlias = Literal["mcc", "cer"]
FeatureSet: TypeAlias = Literal["paper", "extended", "mixed"]
Input: TypeAlias = Literal["lists", "source", "logprobs", "labels"]
# Each is a module of `wce.confidence.learners`.
Classifier: TypeAlias = Literal["pls", "naive-bayes", "boosted", "logistic"]


class Threshold(TypedDict, total=False):
    threshold: Annotated[
        float | None,
        Share(
            "Mark the words whose confidence is below this. The default is the model's own "
            "threshold."
        ),
    ]


class Scoring(Threshold, total=False):
    alternatives: Annotated[
        Switch,
        Option(
            "For each doubtful word, also give the words that the other hypotheses have in "
            "its place."
        ),
    ]
    gaps: Annotated[Switch, Option("Also judge the gaps, where words may be missing.")]


class ScoreOptions(Scoring, OneSentence, total=False):
    translation: Annotated[Any, Option("The text to judge, if it is not the best hypothesis.")]
    word_features: Annotated[Any, Option("Features of your own, each with a number for each word.")]


class ScoreCorpusOptions(Scoring, Beside, Options):
    """Of `score_corpus`."""


class ColumnChoice(WithLexicon, total=False):
    features: Annotated[
        FeatureSet | None,
        Option(
            "The set of features. The default is paper, or extended if there are no n-best lists."
        ),
    ]
    without: Annotated[
        Collection[Input], Names("Inputs to leave unused: lists, source, logprobs or labels.")
    ]


class TaggingChoice(TypedDict, total=False):
    tagging: Annotated[
        Tagging, Option("The rule by which a reference decides whether a word is OK or BAD.", "wer")
    ]


class Featurizing(ColumnChoice, TaggingChoice, Options, total=False):
    scale: Annotated[
        float,
        Option("Multiply the decoder's scores by this before they become probabilities.", 1.0),
    ]


class FeaturizeOptions(Beside, Labels, Featurizing):
    """Of `featurize`."""


class Learning(ColumnChoice, Seed, total=False):
    classifier: Annotated[
        Classifier,
        Option("The kind of classifier. boosted is the most accurate, and pls the fastest.", "pls"),
    ]
    interactions: Annotated[Switch, Option("Give PLS-DA the product of each pair of features too.")]


class TagOptions(TextOptions, total=False):
    gaps: Annotated[Switch, Option("Tag the gaps too, so that N words get 2N + 1 tags.")]


class TrainingChoices(Learning, TaggingChoice, CorpusOptions, total=False):
    ratings: Annotated[
        Switch,
        Option(
            "Learn from the errors that reviewers have marked in the input, and make a model "
            "for review."
        ),
    ]
    gaps: Annotated[Switch, Option("Also learn where words are missing.")]
    threshold_for: Annotated[
        Criterion, Option("Pick the threshold that is best by this measure.", "mcc")
    ]
    scale: Annotated[
        float | None,
        Option(
            "Multiply the decoder's scores by this before they become probabilities. By "
            "default, cross-validation chooses it."
        ),
    ]


class TrainOptions(Beside, Labels, TrainingChoices):
    """Of `train`."""
