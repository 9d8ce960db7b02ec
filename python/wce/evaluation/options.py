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
        Criterion | None, Option("Take the best threshold on these very labels: an upper bound.")
    ]


class CompareOptions(Measuring, Trials):
    """Of `evaluation.compare`."""


class EvaluateOptions(Measuring, Seed, total=False):
    ratings: Annotated[AnyInputs, File("Pools with people's ratings, or an MQM table.")]
    max_major_rate: Annotated[
        float | None, Share("Find the highest risk that keeps unread major errors this rare.")
    ]


class TestPart(TypedDict, total=False):
    test_lists: Annotated[AnyInputs, File("Test on these lists, and not on a share.")]
    test_source: Annotated[LineSource | None, File("The test part's source.")]
    test_translations: Annotated[LineSource | None, File("The test part's sentences to judge.")]
    test_references: Annotated[References | None, Files("The test part's references.")]
    test_tags: Annotated[LineSource | None, File("The test part's tags.")]
    test_word_features: Annotated[WordFeatures, Files("The test part's own columns.")]


class ExperimentOptions(Beside, Labels, Learning, TestPart, Trials, Options, total=False):
    tagging: Annotated[Tagging | None, Option("How references tag words. Else wer, per and perr.")]
    threshold_for: Annotated[Criterion | None, Option("Measure CER and MCC at its threshold.")]
    test_share: Annotated[float | None, Share("Test on this last share of the sentences, or 0.2.")]
    figure_format: Annotated[FigureFormat, Option("The format of the separate figures.", "svg")]
    estimators: Annotated[Mapping[str, Any], PythonOnly("More scikit-learn classifiers, by name.")]
    scores: Annotated["Mapping[str, ScoreSource]", PythonOnly("Other tools' scores, by name.")]
    output: Annotated[FilePath | None, PythonOnly("A folder for the report, tables and figures.")]


class CompareRerankersOptions(Tuning, Trials, total=False):
    learners: Annotated[Sequence[str], Names("The learners to compare, or all.", flag="--learner")]
    features: Annotated[Sequence[Iterable[str]], Names(f"{GROUPS_HELP} Each set is a rival.")]
    folds: Annotated[int, Option("The number of contiguous folds.", 5, (2, 100))]
