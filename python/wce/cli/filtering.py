"""The command that keeps or drops sentences by their confidence."""

import os
from contextlib import ExitStack
from typing import Annotated, Any

import numpy as np
from typer import Option

from wce.base.options import number
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.confidence import open_model
from wce.cli.console import say
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import writing
from wce.io.inputs import Inputs


@command(
    shared.Beside,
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
    if min_confidence is None and min_word_confidence is None:
        raise OptionError("give --min-confidence or --min-word-confidence")
    wanted = {
        "min_confidence": number("min_confidence", min_confidence or 0, 0, 1),
        "min_word_confidence": number("min_word_confidence", min_word_confidence or 0, 0, 1),
        "keep_low_evidence": keep_low_evidence,
        "invert": invert,
        "with_sources": bool(source_output),
    }
    if source_output and os.path.realpath(source_output) == os.path.realpath(output or "-"):
        raise OptionError("--source-output and the output must differ")
    opened, counts = open_model(model), np.zeros(3, int)
    corpus = Corpus(Inputs(lists, **options), opened)
    with ExitStack() as stack:
        files = [stack.enter_context(writing(it)) for it in [output or "-", source_output] if it]
        for texts, more in opened._map(corpus, lambda it: it.filter(wanted), None, False, False):
            counts += more
            for file, text in zip(files, texts, strict=False):
                file.write(text)
                file.flush()
    seen, written, unjudged = counts
    note = f" {unjudged} had too few alternatives to pass; see --keep-low-evidence."
    say(f"Wrote {written} of {seen} sentences.{note if unjudged else ''}")
