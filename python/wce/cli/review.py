"""The command that says what a reviewer would correct."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

import wce
from wce.base.options import number
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import is_terminal, printable, say, wants_colour, write_blocks
from wce.cli.sharding import only, report, shards_of
from wce.confidence.rendering import Format, Rendering, format_for
from wce.errors import OptionError
from wce.io.inputs import Inputs
from wce.triage.reviewer import Order, Reviewer, kinds_in
from wce.triage.summary import Summary
from wce.triage.writing import review_blocks

# Apart from 1, for a fault, and 2, for a mistyped command.
FAILED = 3


@command(
    *(shared.Pooling, shared.Checking, shared.Meaning, *shared.INPUT),
    picks_format=True,
    example="wce review engine-a.de --with engine-b.de --with engine-c.de --source text.en",
)
def review(
    lists: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...", help="Translations, a line each, or lists. Several files are shards."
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
        Order, Option(help="With risk, what finds the most for each word read comes first.")
    ] = "input",
    fail_on: Annotated[
        list[str] | None,
        Option(metavar="KINDS", help="Exit with 3 if there is such an issue, or with all, any."),
    ] = None,
    fail_above: Annotated[
        float | None, Option(metavar="RISK", help="Exit with 3 if a risk is above this.")
    ] = None,
    format: Annotated[
        Literal["summary", Format] | None,
        Option(help="Without it, a summary on a terminal and jsonl elsewhere."),
    ] = None,
    output: shared.Output = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Mark what a reviewer would correct, and say which segments to read first."""
    failing, most = (
        kinds_in("fail_on", fail_on or ()),
        number("fail_above", 1 if fail_above is None else fail_above, 0, 1),
    )
    settings: Any = {"threshold": threshold, "budget": budget, "all": every, "sort": sort}
    settings |= {"glossary": options.pop("glossary", None), "skip": options.pop("skip", ())}
    options |= {
        role: it for role, it in {"source": source, "translations": translations}.items() if it
    }
    if shards := shards_of(lists, scheduler, options, output=output):
        if failing or fail_above is not None:
            raise OptionError(
                "--fail-on and --fail-above take one file, since shards may be skipped"
            )
        return report(
            wce.shards.review(
                shards, model, client=scheduler, **settings | {"format": format}, **options
            ),
            shards,
        )
    format = format or ("summary" if is_terminal(output) else format_for(output))
    rendering = (
        None if format == "summary" else Rendering(format, None, False, False, wants_colour(output))
    )
    summary = Summary(every, wants_colour(output))
    blocks = review_blocks(
        Reviewer.of(model, **settings, options=options),
        rendering,
        Inputs(only(lists), **options),
        summary,
    )
    write_blocks(
        chain(blocks, () if rendering else _shown(summary)), output, format in ("summary", "text")
    )
    for line in [*summary.headline(), *summary.ranking()] if rendering else ():
        say(line)
    reasons = [f"{kind} in {summary.issues[kind]}" for kind in failing if summary.issues[kind]]
    if reasons := reasons + [f"a risk of {summary.highest_risk:.2f}"] * (
        summary.highest_risk > most
    ):
        say(f"wce: failed: {', '.join(reasons)}", always=True)
        raise Exit(FAILED)


def _shown(summary: Summary) -> Iterator[bytes]:
    for lines in filter(None, [summary.headline(), summary.ranking()]):
        yield ("\n".join(map(printable, lines)) + "\n\n").encode()
    yield b"The segments with the highest risk of a major error:\n"
    yield "".join(text for _, text in summary.worst).encode()
    yield b"\nFor all segments, give --format text, or -o with a name in .html or .jsonl.\n"
