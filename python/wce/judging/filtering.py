"""Keeps the sentences that are good enough, with all that their rows hold."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain, compress
from typing import Any, BinaryIO, Literal, NamedTuple, Unpack

from wce import _core
from wce.base.arrays import Bools
from wce.base.options import only, takes_options
from wce.errors import OptionError
from wce.io.arrow import is_table, write_parquet
from wce.io.files import (
    FORMAT_ENDINGS,
    JSON_ENDINGS,
    TABLE_ENDINGS,
    FilePath,
    content_suffix,
    is_path,
    warn_of_line_breaks,
    writing,
)
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.writer import write_rows
from wce.io.inputs import AnyInputs, Inputs, inputs_of
from wce.judging.gate import failing_kinds
from wce.judging.judge import Judging, with_plain_texts
from wce.judging.options import Checking, FilterOptions


class Sifted(NamedTuple):
    batch: _core.Batch
    kept: Bools
    # Its part of an Arrow table.
    rows: _core.Frame | None

    def originals(self, part: Literal["text", "source", "json"] = "text") -> list[str]:
        return list(compress(self.batch.originals(part), self.kept))


class Sieve:
    """One run of a filter. It `counts` the sentences that were `seen`, `kept` and `unjudged`."""

    def __init__(self, inputs: Inputs, options: Mapping[str, Any]) -> None:
        reviews = "max_risk" in options or "fail_on" in options
        if not reviews and not options.keys() & {"min_confidence", "min_word_confidence"}:
            raise OptionError(
                "give --min-confidence, --min-word-confidence, --max-risk or --fail-on"
            )
        if only(Checking, options) and not reviews:
            raise OptionError("the checks run only with --max-risk or --fail-on")
        self.is_arrow = is_table(inputs.lists)
        self.is_json = is_path(inputs.lists) and content_suffix(inputs.lists) in JSON_ENDINGS
        self.judging = Judging.of(inputs._options() | dict(options), reviews)
        self.corpus = self.judging.open(with_plain_texts(inputs) if reviews else inputs, True)
        self.counts = Counter[str]()
        failing = failing_kinds(options.get("fail_on"), self.judging, self.corpus)
        if "max_risk" not in options:
            self.judging.skip.extend(set(_core.issue_kinds()) - set(failing))
        self._invert = options.get("invert", False)
        self._wanted = _core.Filter(
            without=failing,
            min_confidence=options.get("min_confidence"),
            min_word_confidence=options.get("min_word_confidence"),
            max_risk=options.get("max_risk"),
            keep_low_evidence=reviews or bool(options.get("keep_low_evidence")),
        )

    def __iter__(self) -> Iterator[Sifted]:
        judge, checks = self.judging.model._judge, self.judging.checks()
        sifted = self.corpus.map(lambda batch: (batch, *judge.passes(batch, self._wanted, checks)))
        for batch, passes, unjudged in sifted:
            kept = passes != self._invert
            self.counts.update(seen=len(kept), kept=int(kept.sum()), unjudged=unjudged)
            yield Sifted(batch, kept, self.corpus.rows.popleft() if self.is_arrow else None)

    def tables(self, parts: Iterable[Sifted]) -> Iterator[_core.Frame]:
        return (part.rows._filter(part.kept) for part in parts if part.rows is not None)

    def cells(self, parts: Iterable[Sifted], table: Table) -> list[list[str]]:
        each = (zip(it.batch.ids(), it.batch.systems(), it.kept, strict=True) for it in parts)
        return [table.row(id, name).cells for id, name, kept in chain.from_iterable(each) if kept]

    def write(self, output: FilePath | None, source_output: FilePath | None) -> None:
        """Writes whole rows if the output's name asks for the input's kind, or else lines."""
        ending, table, flattened = (
            content_suffix(output or ""),
            self.corpus.document,
            Counter[str](),
        )
        if source_output and not self.corpus.opening().has_source():
            raise OptionError("--source-output needs the source; give --source")

        def as_lines(part: Sifted, role: Literal["text", "source"], file: BinaryIO) -> Sifted:
            lines = _core.PlainLines(part.originals(role))
            flattened[role] += lines.flattened
            file.write(lines.content)
            file.flush()
            return part

        with ExitStack() as stack:
            file, parts = stack.enter_context(writing(output)), iter(self)
            if source_output:
                sources = stack.enter_context(writing(source_output))
                parts = (as_lines(part, "source", sources) for part in parts)
            if ending == ".parquet" and self.is_arrow:
                write_parquet(self.tables(parts), file)
            elif ending in JSON_ENDINGS and self.is_json:
                lines = chain.from_iterable(part.originals("json") for part in parts)
                file.writelines(f"{line}\n".encode() for line in lines)
            elif ending in TABLE_ENDINGS and isinstance(table, Table):
                write_rows(table, self.cells(parts, table), ending[1:], file)
            elif ending in FORMAT_ENDINGS:
                kinds = "Parquet, JSON Lines or a spreadsheet as the same kind"
                raise OptionError(
                    f"filter writes plain lines, or the rows of {kinds}; not {ending}"
                )
            else:
                for part in parts:
                    as_lines(part, "text", file)
        warn_of_line_breaks(flattened.total())


@takes_options
def filter(lists: AnyInputs = None, **options: Unpack[FilterOptions]) -> Any:
    """Keeps the sentences that meet every condition, and computes only what those need.

    Parameters
    ----------
    lists
        A table, a file, an iterable of translations or of lists, or `Inputs`.
    **options

    Returns
    -------
    table or list
        From a table or Parquet, the rows that pass with all their columns, for any library that
        reads Arrow. From a spreadsheet or JSON Lines, a dict for each such row. From an iterable,
        its own items. Otherwise, the translations.

    Examples
    --------
    >>> wce.filter(["Nimm 4.", "Nimm 40."], source=["Take 4."] * 2, fail_on="number")
    ['Nimm 4.']
    """
    inputs = inputs_of(lists, options)
    given = inputs.lists
    is_items = isinstance(given, Iterable) and not (is_path(given) or is_table(given))
    if is_items and isinstance(given, Iterator):
        inputs = inputs._with(lists=list(given))
    sieve = Sieve(inputs, options)
    if sieve.is_arrow:
        return _core.Frame.joined(list(sieve.tables(sieve)))
    if is_items:
        return list(compress(inputs.lists, chain.from_iterable(part.kept for part in sieve)))
    if isinstance(table := sieve.corpus.document, Table):
        return [dict(zip(table.header, cells, strict=True)) for cells in sieve.cells(sieve, table)]
    if sieve.is_json:
        return [json.loads(line) for part in sieve for line in part.originals("json")]
    return [text for part in sieve for text in part.originals()]
