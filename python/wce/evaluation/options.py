"""The options for measuring and comparing models, and for running experiments."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypedDict

from wce.base.options import File, Files, Names, Option, PythonOnly, Seed, Share, Trials
from wce.confidence.options import Criterion, Learning, Tagging, TaggingChoice
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs
from wce.io.lines import LineSource, References, WordFeatures
from wce.io.options import Beside, Labels, Options, TextOptions
from wce.rerank.options import GROUPS_HELP, Tuning

# The command reads these options at every start, and seldom needs this module.
if TYPE_CHECKING:
    from wce.evaluation.score_files import ScoreSource

FigureFormat: TypeAlias = Literal["svg", "png"]


class Measuring(Labels, TaggingChoice, TextOptions, total=False):
    threshold_for: Annotated[
        Criterion | None,
        Option(
            "Use the threshold that is best by this measure on these very labels. That gives "
            "an upper bound, and no fair result."
        ),
    ]


class CompareOptions(Measuring, Trials):
    """Of `evaluation.compare`."""


class EvaluateOptions(Measuring, Seed, total=False):
    ratings: Annotated[
        AnyInputs, File("The errors that people have marked, as JSON Lines or an MQM table.")
    ]
    max_major_rate: Annotated[
        float | None,
        Share(
            "Find the highest risk up to which segments can go unread, if at most this share "
            "of them may have a major error."
        ),
    ]


class TestPart(TypedDict, total=False):
    test_lists: Annotated[
        AnyInputs,
        File(
            "The n-best lists to test on. By default, the last part of the input is the test set."
        ),
    ]
    test_source: Annotated[LineSource | None, File("The source sentences of the test set.")]
    test_translations: Annotated[
        LineSource | None, File("The translations to judge in the test set.")
    ]
    test_references: Annotated[References | None, Files("The references of the test set.")]
    test_tags: Annotated[LineSource | None, File("The OK and BAD tags of the test set.")]
    test_word_features: Annotated[WordFeatures, Files("Your own features for the test set.")]


class ExperimentOptions(Beside, Labels, Learning, TestPart, Trials, Options, total=False):
    tagging: Annotated[
        Tagging | None,
        Option(
            "The rule by which a reference decides whether a word is OK or BAD. By default "
            "wer, per and perr are each tried."
        ),
    ]
    threshold_for: Annotated[
        Criterion | None,
        Option(
            "Measure both CER and MCC at the threshold that is best for this one. By default "
            "each has its own."
        ),
    ]
    test_share: Annotated[
        float | None,
        Share(
            "The share of the sentences, at the end of the input, to test on. The default is 0.2."
        ),
    ]
    figure_format: Annotated[FigureFormat, Option("The format of the separate figures.", "svg")]
    estimators: Annotated[Mapping[str, Any], PythonOnly("More scikit-learn classifiers, by name.")]
    scores: Annotated["Mapping[str, ScoreSource]", PythonOnly("Other tools' scores, by name.")]
    output: Annotated[FilePath | None, PythonOnly("A folder for the report, tables and figures.")]


class CompareRerankersOptions(Tuning, Trials, total=False):
    learners: Annotated[Sequence[str], Names("The learners to compare, or all.", flag="--learner")]
    features: Annotated[Sequence[Iterable[str]], Names(f"{GROUPS_HELP} Each set is a rival.")]
    folds: Annotated[int, Option("The number of contiguous folds.", 5, (2, 100))]
