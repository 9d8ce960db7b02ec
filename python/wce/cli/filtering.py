"""The command that keeps or drops sentences by their confidence."""

import operator
import os
from contextlib import ExitStack
from typing import Annotated, Any

import numpy as np
from typer import Option

from wce.base.options import number
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import say
from wce.confidence.builtin import open_model
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import warn_of_line_breaks, writing
from wce.io.inputs import Inputs
from wce.triage.reviewer import Reviewer


@command(
    shared.Beside,
    shared.Pooling,
    shared.Checking,
    shared.TableColumns,
    shared.Meaning,
    *shared.INPUT,
    name="filter",
    example="wce filter a.nbest --min-confidence 0.7 --source a.en -o b.de --source-output b.en",
)
def filter_sentences(
    lists: shared.MaybeLists = None,
    min_confidence: Annotated[
        float | None, Option(help="Keep sentences whose words have at least this mean.")
    ] = None,
    min_word_confidence: Annotated[
        float | None, Option(help="Keep sentences with no word below this.")
    ] = None,
    max_risk: Annotated[
        float | None, Option(help="Keep segments whose risk is at most this.")
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(metavar="KINDS", help="Drop segments with such an issue, or with all, any."),
    ] = None,
    keep_low_evidence: Annotated[
        bool,
        Option("--keep-low-evidence", help="Also judge lists with no two different hypotheses."),
    ] = False,
    invert: Annotated[bool, Option("--invert", help="Write what would be dropped.")] = False,
    model: shared.ModelPath = None,
    output: shared.Output = None,
    source_output: Annotated[
        str | None, shared.file_option("Write the kept sentences' source lines here.")
    ] = None,
    **options: Any,
) -> None:
    """Write the translations that are confident enough, a line each."""
    reviews = max_risk is not None or fail_on is not None
    if min_confidence is None and min_word_confidence is None and not reviews:
        raise OptionError("give --min-confidence, --min-word-confidence, --max-risk or --fail-on")
    checks = {name: options.pop(name) for name in ("glossary", "skip") if name in options}
    if checks and not reviews:
        raise OptionError("the checks run only with --max-risk or --fail-on")
    wanted: dict[str, Any] = {
        "min_confidence": number("min_confidence", min_confidence or 0, 0, 1),
        "min_word_confidence": number("min_word_confidence", min_word_confidence or 0, 0, 1),
        "keep_low_evidence": keep_low_evidence or reviews,
        "max_risk": None if max_risk is None else number("max_risk", max_risk, 0, 1),
        "without": [],
        "invert": invert,
        "with_sources": bool(source_output),
    }
    if source_output and os.path.realpath(source_output) == os.path.realpath(output or "-"):
        raise OptionError("--source-output and the output must differ")
    inputs, counts, work = (
        Inputs(lists, **options),
        np.zeros(3, int),
        operator.methodcaller("filter", wanted),
    )
    if reviews:
        reviewer, wanted["without"] = Reviewer.of(model, **checks, options=options).gate(fail_on)
        kept = reviewer.map(reviewer.open(inputs), work)
    else:
        opened = open_model(model, options=options)
        kept = opened._map(Corpus(inputs, opened), work, None, False, False)
    flattened = 0
    with ExitStack() as stack:
        files = [stack.enter_context(writing(it)) for it in [output or "-", source_output] if it]
        for texts, more in kept:
            counts += more
            for file, text in zip(files, texts, strict=False):
                flattened += text.flattened
                file.write(text.content)
                file.flush()
    warn_of_line_breaks(flattened)
    seen, written, unjudged = counts
    note = f" {unjudged} had too few alternatives to pass; see --keep-low-evidence."
    say(f"Wrote {written} of {seen} sentences.{note if unjudged else ''}")
