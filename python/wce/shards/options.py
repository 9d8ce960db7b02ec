"""The options of the calls that work on many files and write their results."""

from typing import Annotated, Literal, TypeAlias, TypedDict

from wce.base.options import Option
from wce.base.workers import Cluster
from wce.confidence.options import Featurizing, Scoring, TrainingChoices
from wce.io.options import Options
from wce.judging.options import FilterOptions, Queueing
from wce.lexicon import LexiconOptions
from wce.rerank.options import MbrChoice, RankingOutput

Offsets: TypeAlias = Literal["code-points", "utf-16"]
ScoreFormat: TypeAlias = Literal["jsonl", "tags", "text", "html", "csv", "tsv", "parquet"]
ReviewFormat: TypeAlias = Literal[
    "summary", ScoreFormat, "xlsx", "xliff", "xliff-notes", "po", "wmt"
]


class Sharding(TypedDict, total=False):
    client: Annotated[
        Cluster,
        Option("Run the shards on Dask's workers.", metavar="ADDRESS", flag="--scheduler"),
    ]


class Writing(Sharding, total=False):
    offsets: Annotated[Offsets, Option("What they count; JavaScript needs utf-16.", "code-points")]


class ScoreWriting(Scoring, Writing, Options, total=False):
    format: Annotated[ScoreFormat | None, Option("Else by -o's ending; text on a terminal; jsonl.")]


class ReviewWriting(Queueing, Writing, total=False):
    format: Annotated[ReviewFormat | None, Option("Else by -o's ending; a summary on a terminal.")]


class ShardFeaturizeOptions(Featurizing, Sharding):
    """Of `shards.featurize`."""


class ShardFilterOptions(FilterOptions, Sharding):
    """Of `shards.filter`."""


class ShardMbrOptions(MbrChoice, RankingOutput, Options, Sharding):
    """Of `shards.mbr`."""


class ShardTrainOptions(TrainingChoices, Sharding):
    """Of `shards.train`."""


class ShardLexiconOptions(LexiconOptions, Sharding):
    """Of `shards.train_lexicon`."""
