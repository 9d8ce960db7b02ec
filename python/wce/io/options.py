"""The options that say what a corpus is made of, and how to read it."""

from collections.abc import Sequence
from math import inf
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

from wce import _core
from wce.base.options import Count, File, Files, Name, Names, Option, Switch, Tag, Threads
from wce.io.files import FilePath
from wce.io.lines import LineSource, Others, References, WordFeatures

TableWriter: TypeAlias = Literal["moses", "giza", "fast_align"]


class TextOptions(TypedDict, total=False):
    """How text becomes words."""

    tokenize: Annotated[
        Literal["whitespace", "unicode"] | None,
        Option(
            "How to split text into words. Use unicode for raw text, and whitespace for text "
            "that is already tokenized. The default is the model's own: unicode for review, "
            "and whitespace elsewhere."
        ),
    ]
    lowercase: Annotated[Switch, Option("Compare words without their case.")]
    subwords: Annotated[Switch, Option("Join BPE and SentencePiece pieces.")]
    unescape: Annotated[Switch, Option("Undo Moses' escapes, such as &apos;.")]
    factors: Annotated[Switch, Option("Keep only the first factor of word|tag|lemma.")]
    protect: Annotated[
        Switch,
        Option(
            "Keep each tag, variable or address whole, as one word. A review does so by default.",
            flag="--protect/--no-protect",
        ),
    ]


class Meaning(TypedDict, total=False):
    meaning: Annotated[
        Switch,
        Option(
            "Also compare meanings, with a multilingual neural encoder. This is much slower, "
            "and needs the meaning extra."
        ),
    ]
    encoder: Annotated[
        FilePath | None,
        Name("Another encoder for comparing meanings: its name on Hugging Face, or its folder."),
    ]


class ListReading(TextOptions, Threads, total=False):
    """How to read one list."""

    costs: Annotated[
        Switch,
        Option(
            "Whether the decoder's scores are costs, so that lower is better.",
            flag="--costs/--no-costs",
        ),
    ]
    samples: Annotated[
        Switch,
        Option("The hypotheses are random samples, so each counts the same whatever its score."),
    ]
    log_base: Annotated[
        float | None,
        Option(
            "The base of the logarithm in the decoder's scores, if it is not e.",
            bounds=(1.000001, inf),
        ),
    ]
    length_penalty: Annotated[
        float | None,
        Option("The decoder divided its scores by the length to this power.", bounds=(-10, 10)),
    ]
    first_id: Annotated[int | None, Option("The id of the first list, if it is not 0.")]


class ColumnNames(TypedDict, total=False):
    source_column: Annotated[
        str | None,
        Name(
            "The table's column of source sentences, by name or by number from 1. For TMX, "
            "the source language. The default is the column named source."
        ),
    ]
    target_column: Annotated[
        str | None,
        Name(
            "The table's column of translations, by name or by number from 1. For TMX, the "
            "target language. The default is the column named target."
        ),
    ]
    system_column: Annotated[
        str | None,
        Name(
            "The column that names the engine, in a table where each engine's output has its "
            "own row."
        ),
    ]
    list_column: Annotated[
        str | None,
        Name(
            "In a table with a row for each sample, the column whose value is the same for "
            "all the samples of one source."
        ),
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
    list_size: Annotated[
        int | None,
        Count("Read the input as plain lines, with this many hypotheses for each sentence."),
    ]
    with_columns: Annotated[
        Sequence[str] | None,
        Names("The table's columns that hold other engines' translations.", flag="--with-column"),
    ]


class OneList(ListReading, Meaning):
    """Of a call that reads one list."""


class OneSentence(OneList, total=False):
    source: Annotated[Any, Option("The source sentence.")]


class Options(Reading, Meaning):
    """Of a call that reads a corpus and computes features."""


class Source(TypedDict, total=False):
    source: Annotated[LineSource | None, File("The source sentences, one on each line.")]


class Sentences(Source, total=False):
    translations: Annotated[
        LineSource | None,
        File(
            "The translations to judge, one on each line. The default is the best hypothesis "
            "of each list."
        ),
    ]


class Beside(Sentences, total=False):
    word_features: Annotated[
        WordFeatures,
        Files("A feature of your own: a line for each sentence, with a number for each word."),
    ]


class Pooling(TypedDict, total=False):
    others: Annotated[
        Others,
        Files("Another engine's translations of the same text, to compare with.", flag="--with"),
    ]


class Referenced(TypedDict, total=False):
    references: Annotated[
        References | None,
        Files("Correct translations (references or post-edits), one on each line."),
    ]


class Labels(Referenced, total=False):
    tags: Annotated[
        LineSource | None,
        File("A line for each sentence with OK or BAD for each word, in place of references."),
    ]


class Languages(TypedDict, total=False):
    source_language: Annotated[
        str | None,
        Tag(
            "The language of the source, such as en. The default is what the file declares, "
            "or what the text seems to be in."
        ),
    ]
    target_language: Annotated[
        str | None, Tag("The language that the translations should be in, such as de or pt-BR.")
    ]


class LanguageColumns(TypedDict, total=False):
    source_language_column: Annotated[
        str | None, Name("The table's column that gives the language of each row's source.")
    ]
    target_language_column: Annotated[
        str | None, Name("The table's column that gives the language of each row's translation.")
    ]


class VerdictColumn(TypedDict, total=False):
    verdict_column: Annotated[
        str | None, Name("Learn the risk from this column, which is true for the bad pairs.")
    ]


class WordTableOptions(TypedDict, total=False):
    reverse: Annotated[
        FilePath | None, File("The same tool's table for the other direction, p(source | target).")
    ]
    writer: Annotated[
        TableWriter | None, Option("The program that wrote the table, if it is not recognized.")
    ]
    source_vocabulary: Annotated[
        FilePath | None, File("GIZA++'s .vcb file for the source, if it is not beside the table.")
    ]
    target_vocabulary: Annotated[
        FilePath | None, File("GIZA++'s .vcb file for the target, if it is not beside the table.")
    ]
