"""The commands that say what a reviewer would correct, and that write the corrections back."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Exit

import wce
from wce.base.options import only
from wce.cli.app import command
from wce.cli.console import is_terminal, say, wants_colour
from wce.cli.options import Output, argument
from wce.cli.sharding import files_beside, is_pattern, report, shards_of
from wce.errors import InputError, OptionError
from wce.io.files import (
    FORMAT_ENDINGS,
    XLIFF_ENDINGS,
    FilePath,
    content_suffix,
    write_blocks,
    write_faults,
)
from wce.io.inputs import inputs_of
from wce.judging.applying import RefusedEditsError, applied
from wce.judging.gate import Gate
from wce.judging.options import Applying, Failing, ReviewCorpusOptions
from wce.judging.writing import Writer
from wce.shards.options import ReviewWriting
from wce.shards.shard import outputs_of

# Apart from 1, for a fault, and 2, for a mistyped command.
FAILED = 3
_FILES = (
    "Translations: a line each, XLIFF, PO, TMX, CSV, TSV, XLSX, or n-best lists. Several files "
    "give one report, or one each if -o has {name} in it. Other engines go after --with."
)


@command(
    ReviewCorpusOptions,
    ReviewWriting,
    Failing,
    picks_format=True,
    examples=[
        "wce review messages.xlf -o review.html",
        "wce review a.de --with b.de --with c.de --source text.en",
        "wce review locales/*.po --fail-on placeholder,number",
    ],
    main_options="output source others fail_on baseline update_baseline glossary format",
)
def review(
    lists: Annotated[list[str] | None, argument("FILE...", _FILES)] = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Check translations, and say which segments to read first.

    It checks numbers, placeholders, omissions and more against the source. Given other engines'
    translations, it also marks doubtful words and suggests corrections. With --fail-on or
    --baseline, an issue makes the exit status 3, which fails a build.
    """
    gate = Gate(options, partial(say, always=True))
    _keep_baseline_apart(gate, [output])
    if is_pattern(output or "") or "client" in options:
        shards = shards_of(lists, options, output=output)
        if not only(Failing, options):
            return report(wce.shards.review(shards, **options), shards)
        if "client" in options:
            raise OptionError("a gate runs here, so leave out --scheduler")
        # None is skipped as up to date, since the gate must see them all.
        writer = Writer.of(options, output, reviews=True)
        paths = [path for [path] in outputs_of(shards)]
        _keep_baseline_apart(gate, paths)
        for shard, path in zip(shards, paths, strict=True):
            with write_faults(path):
                path.parent.mkdir(parents=True, exist_ok=True)
            writer.write([inputs_of(shard, options)], path, gate=gate)
    else:
        _write_one_report(lists or [None], output, options, gate)
    gate.finish()
    if gate.baseline:
        say(f"Issues accepted in {options['baseline']}: {gate.accepted:,}.")
    if gate.failed:
        reasons = ", ".join(f"{kind} in {count}" for kind, count in gate.failed.items())
        say(f"wce: failed: {reasons}", always=True)
        raise Exit(FAILED)


def _keep_baseline_apart(gate: Gate, outputs: Iterable[FilePath | None]) -> None:
    """Neither need exist yet."""
    for output in filter(None, outputs):
        if gate.baseline and Path(output).resolve() == Path(gate.baseline.path).resolve():
            raise OptionError(f"{output} is both the baseline and the output; give another name")


def _write_one_report(
    leads: Sequence[str | None], output: str | None, options: dict[str, Any], gate: Gate
) -> None:
    beside = [*options.get("others", ()), *filter(None, [options.get("translations")])]
    if len(leads) > 1 and not all(is_pattern(str(name)) for name in beside):
        raise OptionError(
            f"{leads[0]} and {leads[1]} are reviewed apart, so each needs its own other engines; "
            "repeat --with before each engine's file, or put {name} or {dir} in it"
        )
    is_for_people = is_terminal(output) or (not output and (len(leads) > 1 or gate.baseline))
    if is_for_people:
        options.setdefault("format", "summary")
    if is_terminal(output) and options["format"] == "xlsx":
        raise OptionError("a workbook cannot be shown; give -o with a name in .xlsx")
    writer = Writer.of(options, output, reviews=True)
    files = [inputs_of(lead, options | files_beside(lead, options)) for lead in leads]
    summary = writer.write(files, output, wants_colour(output), gate)
    for line in summary.lines() if writer.format != "summary" else ():
        say(line)


@command(
    Applying,
    picks_format=True,
    examples=["wce apply de.xlf de.xlf.ratings.jsonl -o new.xlf"],
    main_options="output partial force",
)
def apply(
    file: Annotated[str, argument("FILE", "What was reviewed: XLIFF, PO, a table or plain lines.")],
    decisions: Annotated[str, argument("DECISIONS", "What the review page saved.")],
    output: Output = None,
    **options: Any,
) -> None:
    """Write the edits from the review page into your file.

    Nothing else in the file changes. If any edit cannot be applied, it names them all and writes
    nothing.
    """
    endings = {content_suffix(file), content_suffix(output or file)}
    if (
        len(endings) > 1
        and content_suffix(output or "") in FORMAT_ENDINGS
        and endings - {*XLIFF_ENDINGS}
    ):
        raise OptionError(f"apply keeps the file's format, so end {output} as {file} ends")
    manner = {name: options.pop(name, False) for name in ("partial", "force")}
    try:
        content, count = applied(file, decisions, inputs_of(file, options), **manner)
    except RefusedEditsError as error:
        for detail in error.details:
            say(str(detail), always=True)
        raise InputError(error.cause, error.file, error.line) from None
    write_blocks([content], output)
    say(f"Segments changed: {count:,}.")
