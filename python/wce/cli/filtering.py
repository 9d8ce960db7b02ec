"""The command that keeps or drops sentences by their confidence."""

import os
from contextlib import ExitStack
from typing import Annotated, Any

import numpy as np

from wce.base.options import only
from wce.cli.app import command
from wce.cli.console import say
from wce.cli.options import MaybeLists, Output, file_option
from wce.errors import OptionError
from wce.io.files import warn_of_line_breaks, writing
from wce.io.inputs import inputs_of
from wce.judging.gate import failing_kinds
from wce.judging.judge import Judging
from wce.options import Checking, FilterOptions


@command(
    FilterOptions,
    name="filter",
    example="wce filter a.nbest --min-confidence 0.7 --source a.en -o b.de --source-output b.en",
)
def filter_sentences(
    lists: MaybeLists = None,
    output: Output = None,
    source_output: Annotated[str | None, file_option("Write the kept sources here.")] = None,
    **options: Any,
) -> None:
    """Write the translations that are confident enough, a line each."""
    reviews = "max_risk" in options or "fail_on" in options
    if not reviews and not options.keys() & {"min_confidence", "min_word_confidence"}:
        raise OptionError("give --min-confidence, --min-word-confidence, --max-risk or --fail-on")
    if only(Checking, options) and not reviews:
        raise OptionError("the checks run only with --max-risk or --fail-on")
    if source_output and os.path.realpath(source_output) == os.path.realpath(output or "-"):
        raise OptionError("--source-output and the output must differ")
    judging = Judging.of(options, reviews)
    corpus, counts = judging.open(inputs_of(lists, options)), np.zeros(3, int)
    wanted = options | {"without": failing_kinds(options.get("fail_on"), judging, corpus)}
    wanted |= {"with_sources": bool(source_output)} | (
        {"keep_low_evidence": True} if reviews else {}
    )
    kept = judging.map(corpus, lambda reports: reports.filter(wanted))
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
