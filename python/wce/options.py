"""Every option, declared once. Each call and command takes the groups that it uses."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypedDict, get_args

from wce import _core
from wce.base.options import Option

if TYPE_CHECKING:
    from wce.base.workers import Cluster
    from wce.confidence.model import Model
    from wce.evaluation.score_files import ScoreSource
    from wce.io.files import FilePath
    from wce.io.glossary import Terms
    from wce.io.inputs import AnyInputs, Others
    from wce.io.lines import LineSource, References, WordFeatures
    from wce.lexicon import Lexicon

Tagging: TypeAlias = Literal["wer", "per", "perr", "wmt", "wmt22"]
Criterion: TypeAlias = Literal["mcc", "cer"]
FeatureSet: TypeAlias = Literal["paper", "extended"]
Input: TypeAlias = Literal["lists", "source", "logprobs"]
# Each is a module of `wce.confidence.learners`.
Classifier: TypeAlias = Literal["pls", "naive-bayes", "boosted"]
Metric: TypeAlias = Literal["bleu", "chrf"]
FigureFormat: TypeAlias = Literal["svg", "png"]
Offsets: TypeAlias = Literal["code-points", "utf-16"]
Order: TypeAlias = Literal["input", "risk"]
ScoreFormat: TypeAlias = Literal["jsonl", "tags", "text", "html", "csv", "tsv", "parquet"]
ReviewFormat: TypeAlias = Literal[
    "summary", ScoreFormat, "xlsx", "xliff", "xliff-notes", "po", "wmt"
]
TableWriter: TypeAlias = Literal["moses", "giza", "fast_align"]
Learner: TypeAlias = Literal[
    "log-linear", "svm", "boosting", "perceptron", "multi-bias", "splitting", "ordinal", "winnow"
]
SyntaxGroup: TypeAlias = Literal[
    "pos-ngrams", "pos-phrases", "chunks", "fragments", "elementary", "fragment-pairs"
]
WordGroup: TypeAlias = Literal["decoder", "length", "model1", "consensus", "words"]
Group: TypeAlias = Literal[WordGroup, "columns", "systems", "meaning", SyntaxGroup]
Switch: TypeAlias = bool | None

File = partial(Option, metavar="FILE")
Files = partial(Option, metavar="FILE", repeats=True)
Name = partial(Option, metavar="NAME")
Tag = partial(Option, metavar="TAG")
Names = partial(Option, metavar="NAMES", repeats=True)
Share = partial(Option, bounds=(0, 1))
Count = partial(Option, bounds=(1, inf))
PythonOnly = partial(Option, flag="")

_GROUPS = f"Groups of features, with commas between: {', '.join(get_args(Group))}."
_KINDS = ", ".join(_core.issue_kinds())


class TextOptions(TypedDict, total=False):
    """How text becomes words."""

    tokenize: Annotated[
        Literal["whitespace", "unicode"] | None,
        Option("Where words end. A model has its own way: unicode for review, else whitespace."),
    ]
    lowercase: Annotated[Switch, Option("Compare words without their case.")]
    subwords: Annotated[Switch, Option("Join BPE and SentencePiece pieces.")]
    unescape: Annotated[Switch, Option("Undo Moses' escapes, such as &apos;.")]
    factors: Annotated[Switch, Option("Keep only the first factor of word|tag|lemma.")]
    protect: Annotated[
        Switch,
        Option("Keep <b>, {name} and %s whole, as review does.", flag="--protect/--no-protect"),
    ]


class Threads(TypedDict, total=False):
    threads: Annotated[int | None, Option("How many cores to use; else all.", bounds=(1, 1024))]


class Seed(TypedDict, total=False):
    seed: Annotated[int, Option("Seeds all random choices.", 0, (0, 2**31 - 1))]


class Trials(Seed, total=False):
    trials: Annotated[int, Count("The number of trials of the randomization test.", 10_000)]


class Meaning(TypedDict, total=False):
    meaning: Annotated[Switch, Option("Also compare meanings, with a neural encoder. Much slower.")]
    encoder: Annotated["FilePath | None", Name("Another encoder: its name on the hub, or folder.")]


class ListReading(TextOptions, Threads, total=False):
    """How to read one list."""

    costs: Annotated[Switch, Option("Whether lower scores are better.", flag="--costs/--no-costs")]
    samples: Annotated[Switch, Option("The hypotheses were sampled, so each weighs the same.")]
    log_base: Annotated[float | None, Option("The scores' base, if not e.", bounds=(1.000001, inf))]
    length_penalty: Annotated[
        float | None,
        Option("The scores were divided by the length to this power.", bounds=(-10, 10)),
    ]
    first_id: Annotated[int | None, Option("The id of the first list, if it is not 0.")]


class ColumnNames(TypedDict, total=False):
    source_column: Annotated[str | None, Name("A table's column of sources, or a TMX's language.")]
    target_column: Annotated[str | None, Name("The same for the translations.")]
    system_column: Annotated[
        str | None, Name("A table's column of engines, where each output has its own row.")
    ]


class Reading(ListReading, ColumnNames, total=False):
    """How to read a corpus."""

    input_format: Annotated[
        str | None,
        Option(
            "The program that wrote the lists, if it is not recognized.",
            choices=_core.input_formats(),
        ),
    ]
    list_size: Annotated[int | None, Count("Read plain lines, this many for each sentence.")]
    with_columns: Annotated[
        Sequence[str] | None, Names("Other engines' columns in a table.", flag="--with-column")
    ]


class OneList(ListReading, Meaning):
    """Of a call that reads one list."""


class OneSentence(OneList, total=False):
    source: Annotated[Any, Option("The source sentence.")]


class Options(Reading, Meaning):
    """Of a call that reads a corpus and computes features."""


class Source(TypedDict, total=False):
    source: Annotated["LineSource | None", File("The source sentences, a line each.")]


class Sentences(Source, total=False):
    translations: Annotated["LineSource | None", File("What to judge, if not each list's best.")]


class Beside(Sentences, total=False):
    word_features: Annotated["WordFeatures", Files("Your own columns, with a number a word.")]


class Pooling(TypedDict, total=False):
    others: Annotated["Others", Files("Other engines' translations, a file each.", flag="--with")]


class Referenced(TypedDict, total=False):
    references: Annotated["References | None", Files("References or post-edits, a line each.")]


class Labels(Referenced, total=False):
    tags: Annotated["LineSource | None", File("OK or BAD for each word, in place of references.")]


class Languages(TypedDict, total=False):
    source_language: Annotated[
        str | None, Tag("Such as en. Else the file's, or what its opening is in.")
    ]
    target_language: Annotated[str | None, Tag("The same for the translations, such as pt-BR.")]


class Remembering(TypedDict, total=False):
    memory: Annotated[
        "AnyInputs", File("Past translations with their sources, or the input itself.")
    ]


class CorpusOptions(Options, Languages, Remembering):
    """What `Inputs` holds beside its files."""


class InputOptions(Beside, Labels, Pooling, CorpusOptions):
    """Of `Inputs`."""


class Sharding(TypedDict, total=False):
    client: Annotated[
        "Cluster",
        Option("Run the shards on Dask's workers.", metavar="ADDRESS", flag="--scheduler"),
    ]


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


class ModelChoice(TypedDict, total=False):
    model: Annotated["Model | FilePath | None", File("A trained model. Else, a built-in one.")]


class Checking(Languages, Remembering, total=False):
    glossary: Annotated["Terms | None", File("A table of terms and their translations.")]
    skip: Annotated[Iterable[str], Names(f"Turn these checks off: {_KINDS}.")]


class Reviewing(Threshold, Checking, total=False):
    budget: Annotated[float | None, Share("Mark this share of the words, the most doubtful.")]


class ReviewOptions(ModelChoice, Reviewing, OneSentence):
    """Of `review`."""


class Queueing(Reviewing, Options, total=False):
    all: Annotated[Switch, Option("Judge each output against the rest, with a result for each.")]
    sort: Annotated[Order | None, Option("risk: what finds the most for each word read is first.")]


class ReviewCorpusOptions(ModelChoice, Sentences, Pooling, Queueing):
    """Of `review_corpus`."""


class FailOn(TypedDict, total=False):
    fail_on: Annotated[Iterable[str], Names("A segment fails if it has such an issue; all is any.")]


class Failing(FailOn, total=False):
    fail_above: Annotated[float | None, Share("Exit with 3 above this risk, as --fail-on does.")]
    baseline: Annotated["FilePath | None", File("Accepted issues, which do not fail.")]
    update_baseline: Annotated[Switch, Option("Accept today's issues, in the --baseline file.")]


class FilterOptions(ModelChoice, Beside, Pooling, Checking, FailOn, Options, total=False):
    min_confidence: Annotated[float | None, Share("Keep sentences whose words have this mean.")]
    min_word_confidence: Annotated[float | None, Share("Keep sentences with no word below this.")]
    max_risk: Annotated[float | None, Share("Keep segments whose risk is at most this.")]
    keep_low_evidence: Annotated[Switch, Option("Also judge lists of only one hypothesis.")]
    invert: Annotated[Switch, Option("Give what would be dropped.")]


class Writing(Sharding, total=False):
    offsets: Annotated[Offsets, Option("What they count; JavaScript needs utf-16.", "code-points")]


class ScoreWriting(Scoring, Writing, Options, total=False):
    format: Annotated[ScoreFormat | None, Option("Else by -o's ending; text on a terminal; jsonl.")]


class ReviewWriting(Queueing, Writing, total=False):
    format: Annotated[ReviewFormat | None, Option("Else by -o's ending; a summary on a terminal.")]


class WithLexicon(TypedDict, total=False):
    lexicon: Annotated["Lexicon | FilePath | None", File("A lexicon. It needs the source.")]


class ColumnChoice(WithLexicon, total=False):
    features: Annotated[FeatureSet | None, Option("The paper's, unless there are no lists.")]
    without: Annotated[Collection[Input], Names("Leave these unused: lists, source, logprobs.")]


class Featurizing(ColumnChoice, Options, total=False):
    scale: Annotated[float, Option("Multiplies the scores before they become probabilities.", 1.0)]


class FeaturizeOptions(Beside, Featurizing):
    """Of `featurize`."""


class ShardFeaturizeOptions(Featurizing, Sharding):
    """Of `shards.featurize`."""


class Learning(ColumnChoice, Seed, total=False):
    classifier: Annotated[Classifier, Option("The kind of model.", "pls")]
    interactions: Annotated[Switch, Option("Give PLS-DA the product of each pair of features too.")]


class TaggingChoice(TypedDict, total=False):
    tagging: Annotated[Tagging, Option("How references tag the words.", "wer")]


class TagOptions(TextOptions, total=False):
    gaps: Annotated[Switch, Option("Tag the gaps too, so that N words get 2N + 1 tags.")]


class TrainingChoices(Learning, TaggingChoice, CorpusOptions, total=False):
    ratings: Annotated[Switch, Option("Learn what reviewers mark, for `review`.")]
    gaps: Annotated[Switch, Option("Also learn where words are missing.")]
    threshold_for: Annotated[Criterion, Option("Pick the threshold for this measure.", "mcc")]
    scale: Annotated[float | None, Option("Multiplies the scores. Else, it is cross-validated.")]


class TrainOptions(Beside, Labels, TrainingChoices):
    """Of `train`."""


class ShardTrainOptions(TrainingChoices, Sharding):
    """Of `shards.train`."""


class LexiconOptions(TextOptions, Threads, total=False):
    iterations: Annotated[int, Option("Rounds of EM.", 5, (1, 1000))]


class ShardLexiconOptions(LexiconOptions, Sharding):
    """Of `shards.train_lexicon`."""


class WordTableOptions(TypedDict, total=False):
    reverse: Annotated["FilePath | None", File("The same tool's table of p(source | target).")]
    writer: Annotated[TableWriter | None, Option("The program that wrote it, if not recognized.")]
    source_vocabulary: Annotated["FilePath | None", File("GIZA++'s .vcb, if not beside the table.")]
    target_vocabulary: Annotated["FilePath | None", File("The same for the target.")]


class Measuring(Labels, TaggingChoice, TextOptions, total=False):
    threshold_for: Annotated[
        Criterion | None, Option("Take the best threshold on these very labels: an upper bound.")
    ]


class CompareOptions(Measuring, Trials):
    """Of `evaluation.compare`."""


class EvaluateOptions(Measuring, Seed, total=False):
    ratings: Annotated["AnyInputs", File("Pools with people's ratings, or an MQM table.")]
    max_major_rate: Annotated[
        float | None, Share("Find the highest risk that keeps unread major errors this rare.")
    ]


class TestPart(TypedDict, total=False):
    test_lists: Annotated["AnyInputs", File("Test on these lists, and not on a share.")]
    test_source: Annotated["LineSource | None", File("The test part's source.")]
    test_translations: Annotated["LineSource | None", File("The test part's sentences to judge.")]
    test_references: Annotated["References | None", Files("The test part's references.")]
    test_tags: Annotated["LineSource | None", File("The test part's tags.")]
    test_word_features: Annotated["WordFeatures", Files("The test part's own columns.")]


class ExperimentOptions(Beside, Labels, Learning, TestPart, Trials, Options, total=False):
    tagging: Annotated[Tagging | None, Option("How references tag words. Else wer, per and perr.")]
    threshold_for: Annotated[Criterion | None, Option("Measure CER and MCC at its threshold.")]
    test_share: Annotated[float | None, Share("Test on this last share of the sentences, or 0.2.")]
    figure_format: Annotated[FigureFormat, Option("The format of the separate figures.", "svg")]
    estimators: Annotated[Mapping[str, Any], PythonOnly("More scikit-learn classifiers, by name.")]
    scores: Annotated["Mapping[str, ScoreSource]", PythonOnly("Other tools' scores, by name.")]
    output: Annotated["FilePath | None", PythonOnly("A folder for the report, tables and figures.")]


class ParseFiles(TypedDict, total=False):
    syntax: Annotated[Any, File("Parses of the hypotheses: CoNLL-U, brackets, or spacy:NAME.")]
    source_syntax: Annotated[Any, File("Parses of the source, likewise.")]


class RerankOptions(ParseFiles, OneSentence):
    """Of `Reranker.rerank`."""


class RerankCorpusOptions(Source, ParseFiles, Options, total=False):
    columns: Annotated["LineSource | None", File("Your own features, a line for each hypothesis.")]


class Screening(Languages, total=False):
    fail_on: Annotated[Iterable[str], Names("Rank last what has such an issue; all is any.")]


class ApplyOptions(Screening, RerankCorpusOptions):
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
    features: Annotated[Iterable[str] | None, Names(_GROUPS)]
    ratings: Annotated[Switch, Option("Learn from people's penalties, in place of references.")]


class CompareRerankersOptions(Tuning, Trials, total=False):
    learners: Annotated[Sequence[str], Names("The learners to compare, or all.", flag="--learner")]
    features: Annotated[Sequence[Iterable[str]], Names(f"{_GROUPS} Each set is a rival.")]
    folds: Annotated[int, Option("The number of contiguous folds.", 5, (2, 100))]


class Consensus(TypedDict, total=False):
    metric: Annotated[Metric, Option("How to compare two hypotheses.", "chrf")]
    scale: Annotated[float, Option("As a reference, each weighs exp(scale * score).", 0.0)]


class MbrOptions(Consensus, OneList):
    """Of `mbr`."""


class MbrCorpusOptions(Consensus, Source, Screening, Options):
    """Of `mbr_corpus`."""


class QualityOptions(Reading, total=False):
    metric: Annotated[Metric, Option("The measure of each hypothesis.", "bleu")]
