"""The command that keeps or drops sentences by their confidence."""

import os
from contextlib import ExitStack
from typing import Annotated, Any

from typer import Option

from wce.base.options import number
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.confidence import open_model
from wce.cli.console import say
from wce.confidence.results import Summary, summaries
from wce.errors import InputError, OptionError
from wce.io.files import writing
from wce.io.lines import one_line


@command(
    shared.INPUT,
    shared.TEXT,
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
    source: shared.Source = None,
    translations: shared.Translations = None,
    word_features: shared.WordFeatures = None,
    output: shared.Output = None,
    source_output: Annotated[
        str | None, shared.file_option("Write the kept sentences' source lines here.")
    ] = None,
    **options: Any,
) -> None:
    """Write the translations that are confident enough, a line each."""
    if min_confidence is None and min_word_confidence is None:
        raise OptionError("give --min-confidence or --min-word-confidence")
    least_mean = number("min_confidence", min_confidence or 0, 0, 1)
    least_word = number("min_word_confidence", min_word_confidence or 0, 0, 1)
    if source_output and os.path.realpath(source_output) == os.path.realpath(output or "-"):
        raise OptionError("--source-output and the output must differ")

    def passes(sentence: Summary) -> bool:
        confident = round(1 - sentence.expected_error, 6) >= least_mean
        return confident and sentence.least_confidence >= least_word

    opened = open_model(model)
    corpus = opened._corpus(lists, options, source, translations, word_features or ())
    judge = opened._judge(corpus.has_lists, None)
    seen = written = unjudged = 0
    with ExitStack() as stack:
        file = stack.enter_context(writing(output))
        sources = stack.enter_context(writing(source_output)) if source_output else None
        for batch in corpus.map(lambda it: summaries(it, judge(it))):
            for sentence in batch:
                if sources and sentence.source is None:
                    raise InputError("--source-output needs the source; give --source", corpus.name)
                lacking = sentence.low_evidence and not keep_low_evidence
                seen, unjudged = seen + 1, unjudged + lacking
                if (passes(sentence) and not lacking) != invert:
                    written += 1
                    file.write(one_line(sentence.text))
                    if sources:
                        sources.write(one_line(sentence.source or ""))
            for stream in filter(None, [file, sources]):
                stream.flush()
    note = f" {unjudged} had too few alternatives to pass; see --keep-low-evidence."
    say(f"Wrote {written} of {seen} sentences.{note if unjudged else ''}")
