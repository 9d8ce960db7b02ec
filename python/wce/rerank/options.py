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
    source_syntax: Annotated[Any, File("Parses of the source sentences, in the same formats.")]


class RerankOptions(ParseFiles, OneSentence):
    """Of `Reranker.rerank`."""


class RerankCorpusOptions(Source, ParseFiles, Options, total=False):
    columns: Annotated[
        LineSource | None, File("Features of your own, with a line of numbers for each hypothesis.")
    ]


class Screening(Languages, total=False):
    fail_on: Annotated[
        Iterable[str],
        Names(
            "Rank a hypothesis last if it fails one of these checks, such as "
            "number,placeholder. Give all for every check."
        ),
    ]


class Top(TypedDict, total=False):
    top: Annotated[
        int | None, Count("Keep this many of the best hypotheses of each list.", metavar="N")
    ]


class RankingOutput(TypedDict, total=False):
    format: Annotated[
        RankingFormat | None,
        Option(
            "The format of the output. By default its name decides, and any other name gets "
            "the best hypotheses as plain lines."
        ),
    ]


class ApplyOptions(Top, Screening, RerankCorpusOptions):
    """Of `Reranker.rerank_corpus`."""


class Tuning(Referenced, WithLexicon, RerankCorpusOptions, Seed, total=False):
    setting: Annotated[
        float | None,
        Option(
            "The learner's one setting: its penalty, epochs or rounds. By default, "
            "cross-validation chooses it.",
            bounds=(0, 1e6),
        ),
    ]
    good: Annotated[
        float,
        Option(
            "The share or the number of each list's best hypotheses that count as good.",
            0.3,
            (1e-6, inf),
        ),
    ]
    bad: Annotated[
        float,
        Option(
            "The share or the number of each list's worst hypotheses that count as bad.",
            0.3,
            (1e-6, inf),
        ),
    ]
    min_lists: Annotated[
        int, Count("Drop the features that vary in fewer than this many lists.", 2)
    ]
    always_rerank: Annotated[Switch, Option("Rerank even if cross-validation shows no gain.")]


class RerankTrainOptions(Tuning, total=False):
    learner: Annotated[Learner, Option("The learning algorithm.", "log-linear")]
    features: Annotated[Iterable[str] | None, Names(GROUPS_HELP)]
    ratings: Annotated[Switch, Option("Learn from people's penalties, in place of references.")]


class Consensus(Top, total=False):
    metric: Annotated[Metric, Option("The metric by which two hypotheses are compared.", "chrf")]
    scale: Annotated[
        float,
        Option(
            "Weigh each hypothesis by exp(scale * score) where it serves as a reference. With"
            " 0, all count the same.",
            0.0,
        ),
    ]
    weights: Annotated[
        Mapping[str, float] | Iterable[str] | None,
        Option(
            "Add a column of the table to the score, multiplied by this number, as in "
            "comet=100. The MBR score is named consensus, runs from 0 to 100, and has the "
            "weight 1.",
            metavar="COLUMN=NUMBER",
            repeats=True,
            flag="--weight",
        ),
    ]
    utility: Annotated[
        Callable[..., Any] | None,
        PythonOnly(
            "A function to use in place of the metric. It takes a list of hypotheses and a "
            "list of references, and returns a matrix of scores with a row for each "
            "hypothesis."
        ),
    ]


class MbrOptions(Consensus, Languages, OneSentence, total=False):
    pseudo_references: Annotated[
        Sequence[str] | None,
        Option(
            "The texts to score the hypotheses against. By default they are scored against "
            "each other."
        ),
    ]


class MbrChoice(Consensus, Screening):
    """How to choose in each list of a corpus."""


class MbrCorpusOptions(MbrChoice, Source, Options):
    """Of `mbr_corpus`."""


class QualityOptions(Reading, Languages, total=False):
    metric: Annotated[
        Metric, Option("The metric that scores each hypothesis against its references.", "bleu")
    ]
