"""The rows of a table, as CSV, TSV or XLSX."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from wce.errors import InputError
from wce.io.chunks import read_lines
from wce.io.files import FilePath, content_suffix, name_of, reading

# Its line, and its cells.
Row: TypeAlias = tuple[int, list[Any]]
# A title and empty rows may come before the header.
TOP_ROWS = 50


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    delimiter: str | None = None


def text_of(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def read_sheets(path: FilePath, fit: Callable[[list[Row]], Any]) -> list[Sheet]:
    """The delimiter is the one that gives the top rows the greatest `fit`."""
    if content_suffix(path) == ".xlsx":
        return _workbook(path)
    lines = [f"{line}\n" for line in read_lines(path)]
    delimiters = "\t;," if content_suffix(path) != ".csv" else ",;\t"
    if lines and (said := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)):
        delimiters, lines[0] = said[1], "\n"

    def top(delimiter: str) -> list[Row]:
        rows = list[Row]()
        with suppress(csv.Error):
            rows += islice(_rows(lines, delimiter=delimiter), TOP_ROWS)
        return rows

    delimiter = max(delimiters, key=lambda it: fit(top(it)))
    return [Sheet("", _whole(lines, delimiter, name_of(path)), delimiter)]


def _rows(lines: list[str], **dialect: Any) -> Iterator[Row]:
    reader, line = csv.reader(lines, skipinitialspace=True, **dialect), 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _whole(lines: list[str], delimiter: str, file: str) -> list[Row]:
    rows = list[Row]()
    # Programs write tabs between texts that keep their own quotation marks.
    if delimiter == "\t" and len({it.count("\t") for it in lines if it.strip()}) == 1:
        with suppress(csv.Error):
            rows += _rows(lines, delimiter="\t", strict=True)
        is_quoted = len(rows) == len(lines) and len({len(it) for _, it in rows if it}) == 1
        if not is_quoted:
            return [(k, it[:-1].split("\t")) for k, it in enumerate(lines, 1)]
        return rows
    try:
        rows += _rows(lines, delimiter=delimiter, strict=True)
    except csv.Error as error:
        line = rows[-1][0] + 1 if rows else 1
        cause = f"a quotation mark or a line break is out of place ({str(error).split(' - ')[0]})"
        raise InputError(cause, file, line) from None
    return rows


def _workbook(path: FilePath) -> list[Sheet]:
    from python_calamine import CalamineError, load_workbook

    with reading(path) as (file, _):
        content = io.BytesIO(file.read())
    try:
        book = load_workbook(content)
        found = [(it, book.get_sheet_by_name(it).to_python(False)) for it in book.sheet_names]
    except CalamineError as error:
        raise InputError(f"it cannot be read as a workbook ({error})", name_of(path)) from None
    return [Sheet(name, list(enumerate(rows, 1))) for name, rows in found]
