"""Each shared argument and option group, declared once."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from wce import _core
from wce.base.options import Classifier, Criterion, Offsets, Tagging, Tokenize
from wce.confidence.recipe import FeatureSet


def file_option(help: str, *names: str, **settings: Any) -> Any:
    return Option(*names, help=help, metavar="FILE", show_default=False, **settings)


def switch(name: str, help: str) -> Any:
    return Option(name, help=help, show_default=False)


Lists = Annotated[
    str, Argument(metavar="LISTS", help="N-best lists, plain or compressed; - is standard input.")
]
MaybeLists = Annotated[
    str | None,
    Argument(metavar="LISTS", help="N-best lists; - is standard input. Or only --translations."),
]
Shards = Annotated[
    list[str] | None,
    Argument(
        metavar="LISTS...",
        help="N-best lists; - is standard input. Or only --translations. Several files are shards, "
        "and {dir} and {name} in the other files' names stand for each one's own.",
    ),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run the shards on this Dask scheduler's workers.")
]
Output = Annotated[str | None, file_option("Write here, whole or not at all.", "--output", "-o")]
ModelOutput = Annotated[str, file_option("The file to write.", "--output", "-o")]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
OffsetUnit = Annotated[
    Offsets, Option(help="What offsets count in JSON Lines. JavaScript and Java need utf-16.")
]
Seed = Annotated[int, Option(help="Seeds all random choices.")]
Trials = Annotated[int, Option(help="Of the randomization test.")]
Source = Annotated[str | None, file_option("The source sentences, a line each.")]
Translations = Annotated[
    str | None, file_option("The sentences to judge, where they are not the top of each list.")
]
LexiconPath = Annotated[str | None, file_option("A lexicon; it needs the source.", "--lexicon")]
ModelPath = Annotated[
    str | None,
    file_option("A trained model, or `errors` for the one that review uses.", "--model"),
]
FeatureSetName = Annotated[FeatureSet, Option(help="The set of features.")]
TaggingName = Annotated[Tagging, Option(help="How references tag the words.")]
ThresholdFor = Annotated[Criterion | None, Option(help="Pick the threshold for this measure.")]
# In Python, several files are `Path`s, since strings would be lines.
References = Annotated[
    list[Any] | None,
    file_option("References or post-edits, a line each. Repeat for several.", parser=Path),
]
WordFeatures = Annotated[
    list[Any] | None,
    file_option("Your own column: a line a sentence, a number a word. Repeatable.", parser=Path),
]


class Beside:
    source: Source
    translations: Translations
    word_features: WordFeatures


class Pooling:
    others: Annotated[
        list[str] | None,
        file_option(
            "Another engine's translations: lines, XLIFF or a table. Repeatable.", "--with"
        ),
    ]


class TableColumns:
    source_column: Annotated[
        str | None,
        Option(metavar="NAME", help="A table's column of sources, or a TMX's source language."),
    ]
    target_column: Annotated[
        str | None,
        Option(metavar="NAME", help="A table's column of translations, or a TMX's language."),
    ]
    with_columns: Annotated[
        list[str] | None,
        Option("--with-column", metavar="NAME", help="Another engine's column. Repeatable."),
    ]


class Checking:
    glossary: Annotated[str | None, file_option("A table of terms and their translations.")]
    skip: Annotated[
        list[str] | None,
        Option(metavar="KINDS", help=f"Turn these checks off: {', '.join(_core.issue_kinds())}."),
    ]


class Meaning:
    meaning: Annotated[
        bool | None,
        switch("--meaning", "Also compare meanings, with a small neural encoder. Much slower."),
    ]
    encoder: Annotated[
        str | None,
        Option(metavar="NAME_OR_FOLDER", help="The encoder: a name on Hugging Face, or a folder."),
    ]


class Labels:
    references: References
    tags: Annotated[str | None, file_option("OK and BAD tags, in place of references.")]


class ColumnChoice:
    lexicon: LexiconPath
    without: Annotated[
        list[Any] | None,
        Option(
            help="Leave this input unused. Repeatable.", metavar="lists|source|logprobs", parser=str
        ),
    ]


class Learning:
    classifier: Annotated[Classifier, Option(help="The kind of model.")] = "pls"
    interactions: Annotated[
        bool | None,
        switch("--interactions", "Give PLS-DA the product of each pair of features too."),
    ]
    seed: Seed = 0


class Threads:
    threads: Annotated[int | None, Option(help="How many cores to use. All, unless given.")]


class Reading:
    input_format: Annotated[
        Literal[*_core.input_formats()] | None,  # type: ignore[valid-type]
        Option(help="The program that wrote the lists. Only needed if it is not recognized."),
    ]
    costs: Annotated[bool | None, switch("--costs/--no-costs", "Whether lower scores are better.")]
    samples: Annotated[
        bool | None,
        switch("--samples", "The hypotheses were sampled, so each draw weighs the same."),
    ]
    log_base: Annotated[float | None, Option(help="The base of the scores, if it is not e.")]
    length_penalty: Annotated[
        float | None, Option(help="The scores were divided by the length to this power.")
    ]
    first_id: Annotated[int | None, Option(help="The id of the first list, if it is not 0.")]
    list_size: Annotated[int | None, Option(help="Read plain lines, this many for each sentence.")]


class Splitting:
    tokenize: Annotated[
        Tokenize | None, Option(help="Split at spaces (the default), or at Unicode's word breaks.")
    ]
    lowercase: Annotated[bool | None, switch("--lowercase", "Compare words without their case.")]
    subwords: Annotated[bool | None, switch("--subwords", "Join BPE and SentencePiece pieces.")]
    unescape: Annotated[bool | None, switch("--unescape", "Undo Moses' escapes, such as &apos;.")]
    factors: Annotated[
        bool | None, switch("--factors", "Keep only the first factor of word|tag|lemma.")
    ]
    protect: Annotated[
        bool | None,
        switch("--protect/--no-protect", "Keep markup and placeholders whole: <b>, {name}, %s."),
    ]


class Quiet:
    quiet: Annotated[bool | None, Option("--quiet", "-q", help="Show errors only.")]


# What every command that reads lists takes.
INPUT = (Threads, Reading, Splitting)
