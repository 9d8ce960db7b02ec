"""Writes a table's rows, with all their columns, in the format that a file's name asks for."""

import base64
import json
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, BinaryIO, TypeAlias

from wce import _core
from wce.base.extras import require
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus
from wce.io.files import JSON_ENDINGS, TABLE_ENDINGS
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.writer import write_rows
from wce.io.parquet import codec_of, is_parquet, parquet_writer

RowWriter: TypeAlias = Callable[[_core.Frame], None]


def objects_in(frame: _core.Frame) -> list[dict[str, Any]]:
    """The rows of a frame that is JSON."""
    return list(map(json.loads, frame._json_lines()))


def as_arrow(frames: Iterable[_core.Frame]) -> Any:
    """Makes one table of frames that are JSON. A column's type follows from all of its values."""
    arrow = require("pyarrow", "parquet")
    try:
        parts = [arrow.Table.from_struct_array(arrow.array(objects_in(it))) for it in frames if it]
        return arrow.concat_tables(parts or [arrow.table({})], promote_options="permissive")
    except (arrow.ArrowException, OverflowError) as error:
        raise InputError(
            f"a field has values of several types, so write JSON Lines: {error}"
        ) from None


def _plain(value: Any) -> Any:
    """As JSON can hold it, which has no NaN, no dates and no bytes."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {name: _plain(it) for name, it in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case bytes():
            return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _json_lines(frame: _core.Frame) -> bytes:
    lines = frame._json_lines()
    if not frame._is_json:
        rows = require("pyarrow", "parquet").table(frame).to_pylist()
        lines = [json.dumps(_plain(row), ensure_ascii=False) for row in rows]
    return "".join(f"{line}\n" for line in lines).encode()


@contextmanager
def _parquet(file: BinaryIO, lists: Any) -> Iterator[RowWriter]:
    held, codec = list[_core.Frame](), None

    def write(frame: _core.Frame) -> None:
        if frame._is_json:
            held.append(frame)
        else:
            write_table(frame)

    if is_parquet(lists):
        codec = codec_of(lists)
    with parquet_writer(file, codec) as write_table:
        yield write
        if held:
            write_table(as_arrow(held))


@contextmanager
def _spreadsheet(file: BinaryIO, table: Table, ending: str) -> Iterator[RowWriter]:
    def cell(value: Any) -> str:
        return " ".join(value) if isinstance(value, list) else "" if value is None else str(value)

    held = list[dict[str, Any]]()
    yield lambda frame: held.extend(objects_in(frame))
    added = list(held[0])[len(table.header) :] if held else []
    rows = [list(map(cell, row.values())) for row in held]
    write_rows(replace(table, segments=[]), added, rows, ending[1:], file)


@contextmanager
def row_writer(file: BinaryIO, ending: str, corpus: Corpus) -> Iterator[RowWriter]:
    """Gives a function that takes frames of the `corpus`'s rows."""

    def write_json(frame: _core.Frame) -> None:
        file.write(_json_lines(frame))
        file.flush()

    if ending in JSON_ENDINGS:
        yield write_json
    elif ending == ".parquet":
        # The input is opened first, so that a bad one gets its reader's message.
        corpus.opening(brief=True)
        with _parquet(file, corpus.inputs.lists) as write:
            yield write
    elif ending in TABLE_ENDINGS and corpus.grouped and corpus.grouped.table:
        with _spreadsheet(file, corpus.grouped.table, ending) as write:
            yield write
    else:
        raise OptionError(
            f"these rows are written as .parquet or .jsonl, or as plain lines; not as {ending}"
        )
