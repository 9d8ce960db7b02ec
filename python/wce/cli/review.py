"""The command that says what a reviewer would correct."""

from typing import Annotated, Any

from typer import Argument, Exit, Option

import wce
from wce.base.options import number
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import is_terminal, quiet, say, wants_colour, write_blocks
from wce.cli.sharding import only, report, shards_of
from wce.errors import OptionError
from wce.io.inputs import Inputs
from wce.triage.reviewer import Order, Reviewer
from wce.triage.summary import Summary
from wce.triage.writing import ReviewFormat, Writer, review_format

# Apart from 1, for a fault, and 2, for a mistyped command.
FAILED = 3


@command(
    *(shared.Pooling, shared.TableColumns, shared.Checking, shared.Meaning, *shared.INPUT),
    picks_format=True,
    example="wce review engine-a.de --with engine-b.de --with engine-c.de --source text.en",
)
def review(
    lists: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...",
            help="Translations: a line each, XLIFF, TMX, CSV, TSV, XLSX, or n-best lists. "
            "Several files are shards, each reviewed by itself; other engines go after --with.",
        ),
    ] = None,
    source: shared.Source = None,
    translations: shared.Translations = None,
    every: Annotated[bool, Option("--all", help="Judge each output against the rest.")] = False,
    model: Annotated[
        str | None, shared.file_option("A model from `train --ratings`.", "--model")
    ] = None,
    budget: Annotated[
        float | None, Option(help="Mark this share of the words, the most doubtful.")
    ] = None,
    threshold: Annotated[float | None, Option(help="Mark words below this confidence.")] = None,
    sort: Annotated[
        Order | None,
        Option(
            help="risk: what finds the most for each word read comes first. Unless given, tables "
            "have the highest risk first, and other formats keep the input's order."
        ),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(metavar="KINDS", help="Exit with 3 if there is such an issue, or with all, any."),
    ] = None,
    fail_above: Annotated[
        float | None, Option(metavar="RISK", help="Exit with 3 if a risk is above this.")
    ] = None,
    format: Annotated[
        ReviewFormat | None,
        Option(help="Unless given: by the ending of -o, a summary on a terminal, or jsonl."),
    ] = None,
    offsets: shared.OffsetUnit = "code-points",
    output: shared.Output = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Mark what a reviewer would correct, and say which segments to read first."""
    most = number("fail_above", 1 if fail_above is None else fail_above, 0, 1)
    settings: Any = {"threshold": threshold, "budget": budget, "all": every, "sort": sort}
    settings |= {"glossary": options.pop("glossary", None), "skip": options.pop("skip", ())}
    options |= {
        role: it for role, it in {"source": source, "translations": translations}.items() if it
    }
    if shards := shards_of(lists, scheduler, options, output=output):
        if fail_on or fail_above is not None:
            raise OptionError(
                "--fail-on and --fail-above take one file, since shards may be skipped"
            )
        return report(
            wce.shards.review(
                shards,
                model,
                client=scheduler,
                **settings | {"format": format, "offsets": offsets},
                **options,
            ),
            shards,
        )
    format = format or ("summary" if is_terminal(output) else review_format(output))
    if format == "xlsx" and is_terminal(output):
        raise OptionError("a workbook cannot be shown; give -o with a name in .xlsx")
    reviewer, failing = Reviewer.of(model, **settings, options=options).gate(fail_on)
    writer, summary = Writer(reviewer, format, offsets), Summary(every, wants_colour(output))
    blocks = writer.blocks(Inputs(only(lists), **options), summary)
    write_blocks(blocks, output, format in ("summary", "text"))
    is_said = format != "summary" and not quiet.get()
    for line in [*summary.headline(), *summary.ranking()] if is_said else ():
        say(line)
    reasons = [f"{kind} in {summary.issues[kind]}" for kind in failing if summary.issues[kind]]
    if summary.untranslated and {"untranslated", "omission"} & set(failing):
        reasons.append(f"no translation in {summary.untranslated}")
    if summary.highest_risk > most:
        reasons.append(f"a risk of {summary.highest_risk:.2f}")
    if reasons:
        say(f"wce: failed: {', '.join(reasons)}", always=True)
        raise Exit(FAILED)
