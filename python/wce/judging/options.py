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
    model: Annotated[Model | FilePath | None, File("A trained model. Else, a built-in one.")]


class Checking(Languages, Remembering, total=False):
    glossary: Annotated[Terms | None, File("A table of terms and their translations.")]
    skip: Annotated[Iterable[str], Names(f"Turn these checks off: {_KINDS}.")]


class Reviewing(Threshold, Checking, total=False):
    budget: Annotated[float | None, Share("Mark this share of the words, the most doubtful.")]


class ReviewOptions(ModelChoice, Reviewing, OneSentence):
    """Of `review`."""


class Queueing(Reviewing, LanguageColumns, Options, total=False):
    all: Annotated[Switch, Option("Judge each output against the rest, with a result for each.")]
    sort: Annotated[Order | None, Option("risk: what finds the most for each word read is first.")]


class ReviewCorpusOptions(ModelChoice, Sentences, Pooling, Queueing):
    """Of `review_corpus`."""


class FailOn(TypedDict, total=False):
    fail_on: Annotated[Iterable[str], Names("A segment fails if it has such an issue; all is any.")]


class Failing(FailOn, total=False):
    fail_above: Annotated[float | None, Share("Exit with 3 above this risk, as --fail-on does.")]
    baseline: Annotated[FilePath | None, File("Accepted issues, which do not fail.")]
    update_baseline: Annotated[Switch, Option("Accept today's issues, in the --baseline file.")]


class FilterOptions(
    ModelChoice, Beside, Pooling, Checking, LanguageColumns, FailOn, Options, total=False
):
    min_confidence: Annotated[float | None, Share("Keep sentences whose words have this mean.")]
    min_word_confidence: Annotated[float | None, Share("Keep sentences with no word below this.")]
    max_risk: Annotated[float | None, Share("Keep segments whose risk is at most this.")]
    keep_low_evidence: Annotated[Switch, Option("Also judge lists of only one hypothesis.")]
    deduplicate: Annotated[
        Switch, Option("Keep only the first of the rows with the same source and translation.")
    ]
    rejected: Annotated[FilePath | None, File("Write the other rows here, with their reasons.")]
    invert: Annotated[Switch, Option("Give what would be dropped.")]


class Applying(ColumnNames, total=False):
    partial: Annotated[Switch, Option("Write the edits that can be applied, and name the rest.")]
    force: Annotated[Switch, Option("Write an edit though it brings a new issue.")]
