"""The rows of a table, as CSV, TSV or XLSX. Each cell is the text that a spreadsheet shows."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, Self

from wce import _core
from wce.errors import InputError, naming
from wce.io.chunks import read_lines
from wce.io.files import FilePath, content_suffix, name_of
from wce.io.formats.original import content_of

# A title and empty rows may come before the header.
TOP_ROWS = 50


class Value(str):
    """A number, a date or a truth value as it shows, with what lies behind that."""

    value: float
    number_format: str | None

    def __new__(cls, shown: str, value: float, number_format: str | None = None) -> Self:
        cell = super().__new__(cls, shown)
        cell.value, cell.number_format = value, number_format
        return cell


class Formula(str):
    """A formula that no spreadsheet has computed."""


class Row(NamedTuple):
    """`number` is the row's in a spreadsheet. Cells with line breaks put its `line` further on."""

    line: int
    number: int
    cells: list[str]
    # Once the header is known: its sheet, and the column of its translation there, from 0.
    sheet: str = ""
    target_column: int = 0
    is_hidden: bool = False
    line_count: int = 1


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    is_hidden: bool = False
    # A workbook's rows leave out the empty columns. These are the rest.
    columns: list[int] | None = None
    # The places among those of the columns that are hidden.
    hidden_columns: frozenset[int] = frozenset()


class Book(NamedTuple):
    """`extras` names what a workbook holds besides its cells, such as comments."""

    sheets: list[Sheet]
    delimiter: str | None
    extras: list[str]


def column_key(name: str) -> str:
    """A column's name as it is compared: in any case, and with any spaces."""
    return " ".join(str(name).split()).casefold()


def read_book(path: FilePath, fit: Callable[[list[Row]], Any]) -> Book:
    """Reads a table. Its delimiter is the one that gives the top rows the greatest `fit`."""
    if content_suffix(path) == ".xlsx":
        return _workbook(path)
    lines = [f"{line}\n" for line in read_lines(path)]
    delimiter, skipped = delimiter_of(lines, content_suffix(path), fit)
    rows = _all_rows(lines[skipped:], 1 + skipped, delimiter, name_of(path))
    return Book([Sheet("", rows)], delimiter, [])


def delimiter_of(lines: list[str], ending: str, fit: Callable[[list[Row]], Any]) -> tuple[str, int]:
    """The delimiter that gives the top rows the greatest `fit`, and the lines that are no rows."""
    csv.field_size_limit(max(csv.field_size_limit(), _core.limit("line_bytes")))
    # Excel reads such a first line, and shows no row for it.
    if declared := lines and re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        return declared[1], 1
    return max(
        ",;\t" if ending == ".csv" else "\t;,", key=lambda it: fit(top_rows(lines, 1, it))
    ), 0


def top_rows(lines: list[str], first_line: int, delimiter: str) -> list[Row]:
    """The first rows, as far as they can be read."""
    rows = list[Row]()
    if not has_quotes("".join(lines[:TOP_ROWS]), delimiter):
        return _unquoted_rows(lines[:TOP_ROWS], first_line)
    with suppress(csv.Error):
        found = _rows(lines, first_line, delimiter=delimiter, skipinitialspace=True)
        rows += islice(found, TOP_ROWS)
    return rows


def is_spaced(lines: list[str], delimiter: str) -> bool:
    """In a table typed as `a, b`, the space is the delimiter's. Elsewhere it is the cell's."""
    top = (line.split(delimiter) for line in lines[:TOP_ROWS])
    header = next((cells for cells in top if len(cells) > 1 and all(map(str.strip, cells))), [])
    return all(cell.startswith(" ") for cell in header[1:])


def _unquoted_rows(lines: list[str], first_line: int) -> list[Row]:
    return [Row(first_line + at, at + 1, it[:-1].split("\t")) for at, it in enumerate(lines)]


def _rows(lines: list[str], first_line: int, **dialect: Any) -> Iterator[Row]:
    reader, line = csv.reader(lines, **dialect), first_line
    for number, cells in enumerate(reader, 1):
        yield Row(line, number, cells, line_count=first_line + reader.line_num - line)
        line = first_line + reader.line_num


def has_quotes(text: str, delimiter: str) -> bool:
    """Whether a quotation mark that starts a cell is the table's, and not the text's own."""
    return delimiter != "\t" or _core.is_quoted(text)


def _all_rows(lines: list[str], first_line: int, delimiter: str, file: str) -> list[Row]:
    if not has_quotes("".join(lines), delimiter):
        return _unquoted_rows(lines, first_line)
    rows, spaced = list[Row](), is_spaced(lines, delimiter)
    try:
        rows += _rows(lines, first_line, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    except csv.Error as error:
        line = rows[-1].line + 1 if rows else first_line
        cause = f"a quotation mark or a line break is out of place ({str(error).split(' - ')[0]})"
        raise InputError(cause, file, line) from None
    return rows


def _cell(given: str | _core.ValueCell | _core.FormulaCell) -> str:
    if isinstance(given, str):
        return given
    if isinstance(given, _core.FormulaCell):
        return Formula(given.formula)
    return Value(given.shown, given.value, given.number_format)


def _workbook(path: FilePath) -> Book:
    from wce.io.formats.tables.package import Hidden, hidden_parts

    content, sheets = content_of(path), []
    with naming({None: name_of(path)}):
        book = _core.read_workbook(content)
    by_sheet = hidden_parts(content, name_of(path))
    for sheet in book.sheets:
        hidden = by_sheet.get(sheet.name, Hidden(set(), []))
        rows = [
            Row(number, number, list(map(_cell, cells)), is_hidden=number in hidden.rows)
            for number, cells in sheet.rows
        ]
        columns = (
            at
            for at, column in enumerate(sheet.columns)
            if any(column in it for it in hidden.columns)
        )
        sheets.append(Sheet(sheet.name, rows, sheet.is_hidden, sheet.columns, frozenset(columns)))
    return Book(sheets, None, book.extras)
