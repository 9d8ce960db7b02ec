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


class Meaning(TypedDict, total=False):
    meaning: Annotated[Switch, Option("Also compare meanings, with a neural encoder. Much slower.")]
    encoder: Annotated[FilePath | None, Name("Another encoder: its name on the hub, or folder.")]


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
    source_column: Annotated[
        str | None,
        Name("A table's column of sources, by name or by number from 1, or a TMX's language."),
    ]
    target_column: Annotated[str | None, Name("The same for the translations.")]
    system_column: Annotated[
        str | None, Name("A table's column of engines, where each output has its own row.")
    ]
    list_column: Annotated[
        str | None, Name("In a table with a row for each sample, the column that names its list.")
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
    source: Annotated[LineSource | None, File("The source sentences, a line each.")]


class Sentences(Source, total=False):
    translations: Annotated[LineSource | None, File("What to judge, if not each list's best.")]


class Beside(Sentences, total=False):
    word_features: Annotated[WordFeatures, Files("Your own columns, with a number a word.")]


class Pooling(TypedDict, total=False):
    others: Annotated[Others, Files("Other engines' translations, a file each.", flag="--with")]


class Referenced(TypedDict, total=False):
    references: Annotated[References | None, Files("References or post-edits, a line each.")]


class Labels(Referenced, total=False):
    tags: Annotated[LineSource | None, File("OK or BAD for each word, in place of references.")]


class Languages(TypedDict, total=False):
    source_language: Annotated[
        str | None, Tag("Such as en. Else the file's, or what the text seems to be in.")
    ]
    target_language: Annotated[str | None, Tag("The same for the translations, such as pt-BR.")]


class LanguageColumns(TypedDict, total=False):
    source_language_column: Annotated[
        str | None, Name("A table's column with the language of each row's source.")
    ]
    target_language_column: Annotated[str | None, Name("The same for the translations.")]


class VerdictColumn(TypedDict, total=False):
    verdict_column: Annotated[
        str | None, Name("Learn the risk from this column, which is true for the bad pairs.")
    ]


class WordTableOptions(TypedDict, total=False):
    reverse: Annotated[FilePath | None, File("The same tool's table of p(source | target).")]
    writer: Annotated[TableWriter | None, Option("The program that wrote it, if not recognized.")]
    source_vocabulary: Annotated[FilePath | None, File("GIZA++'s .vcb, if not beside the table.")]
    target_vocabulary: Annotated[FilePath | None, File("The same for the target.")]
