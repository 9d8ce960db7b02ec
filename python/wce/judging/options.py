"""The options for reviewing and filtering translations, and for failing a run."""

from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias, TypedDict

from wce import _core
from wce.base.options import File, Names, Option, Share, Switch
from wce.confidence.model import Model
from wce.confidence.options import Threshold
from wce.io.files import FilePath
from wce.io.glossary import Terms
from wce.io.inputs import Remembering
from wce.io.options import (
    Beside,
    ColumnNames,
    LanguageColumns,
    Languages,
    OneSentence,
    Options,
    Pooling,
    Sentences,
)

Order: TypeAlias = Literal["input", "risk"]

_KINDS = ", ".join(_core.issue_kinds())


class ModelChoice(TypedDict, total=False):
    model: Annotated[
        Model | FilePath | None,
        File("A model that you have trained. The default is the built-in one."),
    ]


class Checking(Languages, Remembering, total=False):
    glossary: Annotated[
        Terms | None, File("A table of terms and the translations that they must have.")
    ]
    skip: Annotated[Iterable[str], Names(f"Turn these checks off: {_KINDS}.")]


class Reviewing(Threshold, Checking, total=False):
    budget: Annotated[
        float | None,
        Share("Mark only the most doubtful words, up to this share of all words, such as 0.05."),
    ]


class ReviewOptions(ModelChoice, Reviewing, OneSentence):
    """Of `review`."""


class Queueing(Reviewing, LanguageColumns, Options, total=False):
    all: Annotated[
        Switch, Option("Judge every engine's output against the others, and not only the first.")
    ]
    sort: Annotated[
        Order | None,
        Option(
            "The order of the segments. With risk, those that are most worth reading come first."
        ),
    ]


class ReviewCorpusOptions(ModelChoice, Sentences, Pooling, Queueing):
    """Of `review_corpus`."""


class FailOn(TypedDict, total=False):
    fail_on: Annotated[
        Iterable[str],
        Names(
            "The kinds of check that a segment must pass, with commas between, such as "
            "number,placeholder. Give all for every check."
        ),
    ]


class Failing(FailOn, total=False):
    fail_above: Annotated[
        float | None,
        Share("Exit with status 3 if any segment's risk of a major error is above this."),
    ]
    baseline: Annotated[
        FilePath | None,
        File("A file of issues that you have accepted. Any other issue makes the exit status 3."),
    ]
    update_baseline: Annotated[
        Switch,
        Option("Accept all the issues that are found, and write them to the --baseline file."),
    ]


class FilterOptions(
    ModelChoice, Beside, Pooling, Checking, LanguageColumns, FailOn, Options, total=False
):
    min_confidence: Annotated[
        float | None, Share("Keep only sentences whose words have at least this mean confidence.")
    ]
    min_word_confidence: Annotated[
        float | None, Share("Keep only sentences in which every word has at least this confidence.")
    ]
    max_risk: Annotated[
        float | None, Share("Keep only segments whose risk of a major error is at most this.")
    ]
    keep_low_evidence: Annotated[
        Switch,
        Option(
            "Let a sentence pass though it has no log-probabilities and no other hypothesis "
            "to be compared with."
        ),
    ]
    deduplicate: Annotated[
        Switch, Option("Keep only the first of the rows with the same source and translation.")
    ]
    rejected: Annotated[
        FilePath | None, File("Write the rows that fail to this file, each with its reasons.")
    ]
    invert: Annotated[Switch, Option("Give the rows that fail, in place of those that pass.")]


class Applying(ColumnNames, total=False):
    partial: Annotated[Switch, Option("Write the edits that can be applied, and name the rest.")]
    force: Annotated[Switch, Option("Write an edit though it brings a new issue.")]
