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
        Option(
            "The address of a Dask scheduler, whose workers then process the files. In "
            "Python, also a Dask Client.",
            metavar="ADDRESS",
            flag="--scheduler",
        ),
    ]


class Writing(Sharding, total=False):
    offsets: Annotated[
        Offsets,
        Option(
            "What the start and end of a word count. JavaScript and Java need utf-16.",
            "code-points",
        ),
    ]


class ScoreWriting(Scoring, Writing, Options, total=False):
    format: Annotated[
        ScoreFormat | None,
        Option(
            "The format of the output. By default its name decides. A terminal gets text, and"
            " a pipe gets jsonl."
        ),
    ]


class ReviewWriting(Queueing, Writing, total=False):
    format: Annotated[
        ReviewFormat | None,
        Option(
            "The format of the output. By default its name decides. A terminal gets a "
            "summary, and a pipe gets jsonl."
        ),
    ]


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
