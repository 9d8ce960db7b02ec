"""The options for choosing among hypotheses, and for training a reranker."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Annotated, Any, Literal, TypeAlias, TypedDict, get_args

from wce.base.options import Count, File, Names, Option, PythonOnly, Seed, Switch
from wce.io.lines import LineSource
from wce.io.options import Languages, OneSentence, Options, Reading, Referenced, Source
from wce.lexicon import WithLexicon

Metric: TypeAlias = Literal["bleu", "chrf", "chrf++"]
RankingFormat: TypeAlias = Literal["text", "jsonl", "parquet"]
Learner: TypeAlias = Literal[
    "log-linear", "svm", "boosting", "perceptron", "multi-bias", "splitting", "ordinal", "winnow"
]
SyntaxGroup: TypeAlias = Literal[
    "pos-ngrams", "pos-phrases", "chunks", "fragments", "elementary", "fragment-pairs"
]
WordGroup: TypeAlias = Literal["decoder", "length", "model1", "consensus", "words"]
Group: TypeAlias = Literal[WordGroup, "columns", "systems", "meaning", SyntaxGroup]

GROUPS_HELP = f"Groups of features, with commas between: {', '.join(get_args(Group))}."


class ParseFiles(TypedDict, total=False):
    syntax: Annotated[Any, File("Parses of the hypotheses: CoNLL-U, brackets, or spacy:NAME.")]
    source_syntax: Annotated[Any, File("Parses of the source, likewise.")]


class RerankOptions(ParseFiles, OneSentence):
    """Of `Reranker.rerank`."""


class RerankCorpusOptions(Source, ParseFiles, Options, total=False):
    columns: Annotated[LineSource | None, File("Your own features, a line for each hypothesis.")]


class Screening(Languages, total=False):
    fail_on: Annotated[Iterable[str], Names("Rank last what has such an issue; all is any.")]


class Top(TypedDict, total=False):
    top: Annotated[int | None, Count("Keep this many of the best of each list.", metavar="N")]


class RankingOutput(TypedDict, total=False):
    format: Annotated[
        RankingFormat | None, Option("Else by -o's ending; else a line for each list's best.")
    ]


class ApplyOptions(Top, Screening, RerankCorpusOptions):
    """Of `Reranker.rerank_corpus`."""


class Tuning(Referenced, WithLexicon, RerankCorpusOptions, Seed, total=False):
    setting: Annotated[
        float | None, Option("The learner's penalty, epochs or rounds.", bounds=(0, 1e6))
    ]
    good: Annotated[float, Option("The share or number that count as good.", 0.3, (1e-6, inf))]
    bad: Annotated[float, Option("The share or number that count as bad.", 0.3, (1e-6, inf))]
    min_lists: Annotated[int, Count("Prune features that vary in fewer lists.", 2)]
    always_rerank: Annotated[Switch, Option("Rerank even if cross-validation shows no gain.")]


class RerankTrainOptions(Tuning, total=False):
    learner: Annotated[Learner, Option("How to learn.", "log-linear")]
    features: Annotated[Iterable[str] | None, Names(GROUPS_HELP)]
    ratings: Annotated[Switch, Option("Learn from people's penalties, in place of references.")]


class Consensus(Top, total=False):
    metric: Annotated[Metric, Option("How to compare two hypotheses.", "chrf")]
    scale: Annotated[float, Option("As a reference, each weighs exp(scale * score).", 0.0)]
    weights: Annotated[
        Mapping[str, float] | Iterable[str] | None,
        Option(
            "Add a column of scores, times this number. The MBR score is consensus, with weight 1.",
            metavar="COLUMN=NUMBER",
            repeats=True,
            flag="--weight",
        ),
    ]
    utility: Annotated[
        Callable[..., Any] | None,
        PythonOnly("In place of a metric: from hypotheses and references to a matrix of scores."),
    ]


class MbrOptions(Consensus, Languages, OneSentence, total=False):
    pseudo_references: Annotated[
        Sequence[str] | None,
        Option("What to score the hypotheses against, in place of each other."),
    ]


class MbrChoice(Consensus, Screening):
    """How to choose in each list of a corpus."""


class MbrCorpusOptions(MbrChoice, Source, Options):
    """Of `mbr_corpus`."""


class QualityOptions(Reading, Languages, total=False):
    metric: Annotated[Metric, Option("The measure of each hypothesis.", "bleu")]
