"""The command that says what a reviewer would correct."""

from typing import Annotated, Any

from typer import Exit

import wce
from wce.base.options import only
from wce.cli.app import command
from wce.cli.console import is_terminal, say, wants_colour
from wce.cli.options import Output, argument
from wce.cli.sharding import first, report, shards_of
from wce.errors import OptionError
from wce.io.inputs import inputs_of
from wce.judging.gate import failing_kinds, failures
from wce.judging.writing import Writer
from wce.options import Failing, ReviewCorpusOptions, ReviewWriting

# Apart from 1, for a fault, and 2, for a mistyped command.
FAILED = 3
_FILES = (
    "Translations: a line each, XLIFF, TMX, CSV, TSV, XLSX, or n-best lists. "
    "Several files are shards, each reviewed by itself; other engines go after --with."
)


@command(
    ReviewCorpusOptions,
    ReviewWriting,
    Failing,
    picks_format=True,
    example="wce review engine-a.de --with engine-b.de --with engine-c.de --source text.en",
)
def review(
    lists: Annotated[list[str] | None, argument("FILE...", _FILES)] = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Mark what a reviewer would correct, and say which segments to read first."""
    if shards := shards_of(lists, options, output=output):
        if only(Failing, options):
            raise OptionError(
                "--fail-on and --fail-above take one file, since shards may be skipped"
            )
        return report(wce.shards.review(shards, **options), shards)
    if is_terminal(output) and options.setdefault("format", "summary") == "xlsx":
        raise OptionError("a workbook cannot be shown; give -o with a name in .xlsx")
    writer = Writer.of(options, output, reviews=True)
    corpus = writer.judging.open(inputs_of(first(lists), options))
    kinds = failing_kinds(options.get("fail_on"), writer.judging, corpus)
    summary = writer.write(corpus, output, wants_colour(output))
    for line in summary.lines() if writer.format != "summary" else ():
        say(line)
    if reasons := failures(summary, kinds, options.get("fail_above", 1)):
        say(f"wce: failed: {', '.join(reasons)}", always=True)
        raise Exit(FAILED)
