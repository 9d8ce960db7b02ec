"""Writes the rows that a filter keeps, or those that it rejects, as their input had them."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import compress
from typing import Any, BinaryIO, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Bools
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import (
    FORMAT_ENDINGS,
    JSON_ENDINGS,
    TABLE_ENDINGS,
    FilePath,
    content_suffix,
    warn_of_line_breaks,
    writing,
)
from wce.io.formats.tables.rows import TableRows
from wce.io.formats.tables.writer import write_rows
from wce.io.row_files import row_writer


@cache
def reasons_in(bits: int) -> tuple[str, ...]:
    return tuple(name for at, name in enumerate(_core.reason_names()) if bits >> at & 1)


class Sifted(NamedTuple):
    """A batch, with a bit for each reason against each of its sentences."""

    batch: _core.Batch
    reasons: NDArray[np.uint32]
    # Its part of an Arrow table.
    rows: _core.Frame | None

    def originals(self, chosen: Bools, part: Literal["text", "source", "json"]) -> list[str]:
        return list(compress(self.batch.originals(part), chosen.tolist()))

    def reason_lists(self, chosen: Bools) -> list[tuple[str, ...]]:
        return list(map(reasons_in, self.reasons[chosen].tolist()))

    def json_rows(self, chosen: Bools) -> list[bytes]:
        if (raw := self.batch.raw_rows("main")) is not None:
            return list(compress(raw, chosen.tolist()))
        return [f"{line}\n".encode() for line in self.originals(chosen, "json")]


# Writes the chosen rows of a batch.
Sink: TypeAlias = Callable[[Sifted, Bools], None]


def _reasons_name(taken: list[str]) -> str:
    """The column's name. Rows that were rejected before have one with the plain name."""
    name = "reasons"
    while name in taken:
        name = f"wce_{name}"
    return name


@contextmanager
def _lines(file: BinaryIO, corpus: Corpus, role: Literal["text", "source"]) -> Iterator[Sink]:
    flattened = Counter[str]()
    # Pieces that have been joined, or escapes undone, are written as the text that was judged.
    is_cleaned = role == "text" and any(
        corpus.text[it] for it in ("subwords", "unescape", "factors")
    )

    def write(part: Sifted, chosen: Bools) -> None:
        raw = part.batch.raw_rows("source" if role == "source" else "translations")
        if raw is None or is_cleaned:
            lines = _core.PlainLines(part.originals(chosen, role))
            flattened[role] += lines.flattened
            file.write(lines.content)
        else:
            file.write(b"".join(compress(raw, chosen.tolist())))
        file.flush()

    yield write
    warn_of_line_breaks(flattened[role])


@contextmanager
def _frames(file: BinaryIO, ending: str, corpus: Corpus, adds_reasons: bool) -> Iterator[Sink]:
    def write(part: Sifted, chosen: Bools) -> None:
        assert part.rows is not None
        write_frame(part.rows._filter(chosen, part.reason_lists(chosen) if adds_reasons else None))

    with row_writer(file, ending, corpus) as write_frame:
        yield write


def _json_with_reasons(row: bytes, reasons: tuple[str, ...], line: int) -> bytes:
    """An object keeps its own bytes. What is no object is kept as a text."""
    body = row.rstrip()
    if "unreadable" in reasons or not body.endswith(b"}"):
        fields = {"line": line, "row": body.decode(errors="replace"), "reasons": reasons}
        return json.dumps(fields, ensure_ascii=False).encode() + b"\n"
    name = _reasons_name(list(json.loads(body)) if b'"reasons"' in body else [])
    return body[:-1] + f', "{name}": {json.dumps(reasons)}}}'.encode() + (row[len(body) :] or b"\n")


@contextmanager
def _json_lines(file: BinaryIO, adds_reasons: bool) -> Iterator[Sink]:
    def write(part: Sifted, chosen: Bools) -> None:
        rows = part.json_rows(chosen)
        if adds_reasons:
            lines = compress(part.batch.lines(), chosen.tolist())
            rows = list(map(_json_with_reasons, rows, part.reason_lists(chosen), lines))
        file.write(b"".join(rows))

    yield write


@contextmanager
def _same_table(file: BinaryIO, rows: TableRows, adds_reasons: bool) -> Iterator[Sink]:
    """Copies each row's bytes. The reasons are one more cell, with a space between them."""
    table, header = rows.table, rows.header_bytes
    delimiter = (table.delimiter or "").encode()

    def with_cell(row: bytes, text: str) -> bytes:
        body = row.rstrip(b"\r\n")
        # A row that stops early is filled up, so that the cell comes under its name.
        gap = delimiter * max(1, len(table.header) - body.count(delimiter))
        return body + gap + text.encode() + (row[len(body) :] or b"\n")

    def write(part: Sifted, chosen: Bools) -> None:
        own = list(compress(rows.raw(part.batch), chosen.tolist()))
        if adds_reasons:
            own = list(map(with_cell, own, map(" ".join, part.reason_lists(chosen))))
        file.write(b"".join(own))
        file.flush()

    is_named = adds_reasons and table.has_header and table.header
    file.write(with_cell(header, _reasons_name(table.header)) if is_named else header)
    yield write


@contextmanager
def _other_table(
    file: BinaryIO, rows: TableRows, ending: str, adds_reasons: bool
) -> Iterator[Sink]:
    """For a workbook, or a table that changes its kind. The rows are held until the end."""
    held = list[list[str]]()

    def write(part: Sifted, chosen: Bools) -> None:
        own = rows.cells(part.batch, chosen)
        if adds_reasons:
            reasons = part.reason_lists(chosen)
            own = [[*cells, " ".join(it)] for cells, it in zip(own, reasons, strict=True)]
        held.extend(own)

    yield write
    added = [_reasons_name(rows.table.header)] * adds_reasons
    write_rows(rows.table, added, held, ending[1:], file)


@contextmanager
def _listing(file: BinaryIO, ending: str) -> Iterator[Sink]:
    """For rejected sentences of an input that has no columns: their lines, texts and reasons."""
    names = ("line", "source", "target", "reasons")
    delimiter = {".tsv": "\t", ".csv": ","}.get(ending)

    def write_rows(rows: list[Any]) -> None:
        text = io.StringIO()
        if delimiter:
            csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
        else:
            objects = (dict(zip(names, row, strict=True)) for row in rows)
            text.writelines(json.dumps(it, ensure_ascii=False) + "\n" for it in objects)
        file.write(text.getvalue().encode())

    def texts(part: Sifted, chosen: Bools, role: Literal["text", "source"]) -> list[str]:
        raw = part.batch.raw_rows("source" if role == "source" else "translations")
        if raw is None:
            return part.originals(chosen, role)
        return [it.decode(errors="replace").rstrip("\r\n") for it in compress(raw, chosen.tolist())]

    def write(part: Sifted, chosen: Bools) -> None:
        lines = compress(part.batch.lines(), chosen.tolist())
        reasons = [" ".join(it) if delimiter else it for it in part.reason_lists(chosen)]
        sides = texts(part, chosen, "source"), texts(part, chosen, "text")
        write_rows(list(zip(lines, *sides, reasons, strict=True)))

    write_rows([names] if delimiter else [])
    yield write


def _sink_for(file: BinaryIO, path: FilePath | None, corpus: Corpus, adds_reasons: bool) -> Any:
    ending, rows = content_suffix(path or ""), corpus.table_rows()
    is_named = ending in FORMAT_ENDINGS
    if (ending == ".parquet" and corpus.is_arrow) or (is_named and corpus.grouped):
        return _frames(file, ending, corpus, adds_reasons)
    if corpus.is_json and (ending in JSON_ENDINGS or (adds_reasons and not is_named)):
        return _json_lines(file, adds_reasons)
    # Without a header or a name to say so, its user has no other way to ask for rows.
    wants_rows = not is_named and rows and (adds_reasons or not rows.table.has_header)
    if rows and (rows.is_written_as(ending) or (wants_rows and rows.table.delimiter)):
        return _same_table(file, rows, adds_reasons)
    if rows and ending in TABLE_ENDINGS:
        return _other_table(file, rows, ending, adds_reasons)
    has_columns = rows or corpus.is_arrow or corpus.is_json
    if (
        adds_reasons
        and not has_columns
        and (not is_named or ending in (*JSON_ENDINGS, ".csv", ".tsv"))
    ):
        return _listing(file, ending)
    if adds_reasons:
        kinds = "the kind of table that the input is" if has_columns else ".jsonl, .tsv or .csv"
        raise OptionError(f"--rejected is written as {kinds}; not as {path}")
    if is_named:
        raise OptionError(
            f"filter cannot write this input as {ending}; give the output the input's own ending "
            "for whole rows of a table, or an ending such as .txt for plain lines"
        )
    return _lines(file, corpus, "text")


@contextmanager
def row_output(path: FilePath | None, corpus: Corpus, adds_reasons: bool = False) -> Iterator[Sink]:
    """Writes whole rows if the name asks for the input's kind, or else the translations."""
    with writing(path) as file, _sink_for(file, path, corpus, adds_reasons) as sink:
        yield sink


@contextmanager
def source_output(path: FilePath, corpus: Corpus) -> Iterator[Sink]:
    opening = corpus.opening()
    if not opening.has_source() and corpus.inputs.source is None:
        raise OptionError("--source-output needs the source; give --source")
    with writing(path) as file, _lines(file, corpus, "source") as sink:
        yield sink
