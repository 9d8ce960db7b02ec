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
    threshold: Annotated[float | None, Share("Doubt words below this, not below the model's own.")]


class Scoring(Threshold, total=False):
    alternatives: Annotated[Switch, Option("Add what the list has in each doubtful word's place.")]
    gaps: Annotated[Switch, Option("Also judge the gaps, where words may be missing.")]


class ScoreOptions(Scoring, OneSentence, total=False):
    translation: Annotated[Any, Option("The text to judge, if it is not the best hypothesis.")]
    word_features: Annotated[Any, Option("Your own columns, each with a number for each word.")]


class ScoreCorpusOptions(Scoring, Beside, Options):
    """Of `score_corpus`."""


class ColumnChoice(WithLexicon, total=False):
    features: Annotated[FeatureSet | None, Option("The paper's, unless there are no lists.")]
    without: Annotated[
        Collection[Input], Names("Leave these unused: lists, source, logprobs, labels.")
    ]


class TaggingChoice(TypedDict, total=False):
    tagging: Annotated[Tagging, Option("How references tag the words.", "wer")]


class Featurizing(ColumnChoice, TaggingChoice, Options, total=False):
    scale: Annotated[float, Option("Multiplies the scores before they become probabilities.", 1.0)]


class FeaturizeOptions(Beside, Labels, Featurizing):
    """Of `featurize`."""


class Learning(ColumnChoice, Seed, total=False):
    classifier: Annotated[Classifier, Option("The kind of model.", "pls")]
    interactions: Annotated[Switch, Option("Give PLS-DA the product of each pair of features too.")]


class TagOptions(TextOptions, total=False):
    gaps: Annotated[Switch, Option("Tag the gaps too, so that N words get 2N + 1 tags.")]


class TrainingChoices(Learning, TaggingChoice, CorpusOptions, total=False):
    ratings: Annotated[Switch, Option("Learn what reviewers mark, for `review`.")]
    gaps: Annotated[Switch, Option("Also learn where words are missing.")]
    threshold_for: Annotated[Criterion, Option("Pick the threshold for this measure.", "mcc")]
    scale: Annotated[float | None, Option("Multiplies the scores. Else, it is cross-validated.")]


class TrainOptions(Beside, Labels, TrainingChoices):
    """Of `train`."""
