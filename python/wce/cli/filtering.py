"""The command that keeps or drops sentences by their confidence."""

import os
from typing import Annotated, Any

from wce.cli.app import command
from wce.cli.console import say
from wce.cli.options import MaybeLists, Output, file_option
from wce.errors import OptionError
from wce.io.inputs import inputs_of
from wce.judging.filtering import Sieve
from wce.judging.options import FilterOptions


@command(
    FilterOptions,
    name="filter",
    picks_format=True,
    example="wce filter a.nbest --min-confidence 0.7 --source a.en -o b.de --source-output b.en",
)
def filter_sentences(
    lists: MaybeLists = None,
    output: Output = None,
    source_output: Annotated[str | None, file_option("Write the kept sources here.")] = None,
    **options: Any,
) -> None:
    """Write the translations that are good enough, a line each, or a table's whole rows."""
    if source_output and os.path.realpath(source_output) == os.path.realpath(output or "-"):
        raise OptionError("--source-output and the output must differ")
    sieve = Sieve(inputs_of(lists, options), options)
    sieve.write(output, source_output)
    seen, kept, unjudged = (sieve.counts[name] for name in ("seen", "kept", "unjudged"))
    note = f" {unjudged} had too few alternatives to pass; see --keep-low-evidence."
    say(f"Wrote {kept} of {seen} sentences.{note if unjudged else ''}")
