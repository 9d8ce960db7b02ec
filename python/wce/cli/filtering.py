"""The command that keeps or drops sentences."""

from collections import Counter
from typing import Annotated, Any

from wce import _core
from wce.cli.app import command
from wce.cli.console import say
from wce.cli.options import Output, Shards, file_option
from wce.cli.sharding import filled, first, is_pattern, report, shards_of
from wce.io.inputs import inputs_of
from wce.judging.filtering import RowFilter
from wce.shards.options import ShardFilterOptions


def _summary(counts: Counter[str]) -> list[str]:
    lines = [f"Wrote {counts['written']} of {counts['seen']} sentences."]
    if unjudged := counts["low_evidence"]:
        lines[0] += f" {unjudged} had too few alternatives to pass; see --keep-low-evidence."
    reasons = sorted((it for it in _core.reason_names() if counts[it]), key=lambda it: -counts[it])
    if reasons:
        lines.append(f"Reasons to reject: {', '.join(f'{it} {counts[it]}' for it in reasons)}.")
    return lines


@command(
    ShardFilterOptions,
    name="filter",
    picks_format=True,
    examples=[
        "wce filter crawl.parquet --memory crawl.parquet --fail-on all \\",
        "    --deduplicate -o kept.parquet --rejected rejected.parquet",
    ],
    main_options="output fail_on memory deduplicate rejected max_risk source_column "
    "target_column target_language",
)
def filter_sentences(
    lists: Shards = None,
    output: Output = None,
    source_output: Annotated[
        str | None,
        file_option("For plain text, write the sources of the kept translations to this file."),
    ] = None,
    **options: Any,
) -> None:
    """Clean a parallel corpus of bad pairs and duplicates.

    It finds misaligned pairs, hallucinations and untranslated text. A row is kept if it meets every
    condition that you give, and comes out with all its columns. The run ends with a count of the
    reasons for rejecting.
    """
    memory, rejected = options.get("memory"), options.get("rejected")
    if memory and is_pattern(memory):
        # It names a file for each shard, and together they are the memory.
        files = [filled(memory, lead) for lead in lists or ()]
        options["memory"] = files[0] if len(files) == 1 else files
    shards = shards_of(
        lists, options, output=output, source_output=source_output, rejected=rejected
    )
    if shards:
        from wce.shards.filtering import filter_shards

        written, counts = filter_shards(shards, options)
        report(written, shards)
    else:
        row_filter = RowFilter(inputs_of(first(lists), options), options)
        row_filter.write(output, source_output, rejected)
        counts = row_filter.counts
    for line in _summary(counts):
        say(line)
