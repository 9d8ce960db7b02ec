"""The queue as a table: a row for each segment, with the user's own columns."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, BinaryIO, NamedTuple

from wce import _core
from wce._core import Findings
from wce.errors import OutputError, warn
from wce.io.formats.document import Document
from wce.io.formats.tables.columns import FINDINGS
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.sheets import Value

_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f]|_x[0-9a-fA-F]{4}_")
_LOOKS: dict[str, dict[str, Any]] = {
    "plain": {},
    "minor": {"font_color": "#B45309", "underline": 1},
    "major": {"font_color": "#C00000", "underline": 2, "bold": True},
}


class Queue(NamedTuple):
    header: list[str]
    target_at: int
    rows: list[tuple[list[str], Findings | None]]
    delimiter: str | None
    # What the workbook that it comes from hides: the places of some columns, and of some rows.
    hidden_columns: frozenset[int] = frozenset()
    hidden_rows: frozenset[int] = frozenset()


def _number(value: float) -> Value:
    return Value(f"{value:.15g}", value)


def queue_of(entries: list[Findings], document: Document | None, all: bool) -> Queue:
    """Makes a row for each entry. With `all`, its target is the text of the row's `system`."""
    table = document if isinstance(document, Table) else None
    names_files = any(entry.file for entry in entries)
    header, target_at = ["id", "source", "target"], 2
    all = all and not (table and table.is_long)
    added = [*["file"] * names_files, *["system"] * all, *FINDINGS, "suggestions"]
    if table:
        header, target_at, added = table.header, table.target_at, [*added, "row"]
        if table.extras:
            lost = ", ".join(table.extras)
            warn(f"{table.name}: the queue has the cells' values, and leaves out {lost}")
    rows = list[tuple[list[str], Findings | None]]()
    for entry in entries:
        id = _number(entry.id) if isinstance(entry.id, int) else entry.id
        own = table.row(entry.id, entry.system) if table else None
        cells = list(own.cells) if own else [id, entry.source or "", ""]
        if cells[target_at] != entry.text:
            cells[target_at] = entry.text
        if names_files:
            cells.append(f"{entry.file}:{entry.line}")
        if all:
            cells.append(entry.system or "")
        cells += [_number(round(entry.risk, 3)), _number(round(entry.expected_penalty, 3))]
        cells += ["\n".join(entry.issues), entry.doubtful, "\n".join(entry.suggestions)]
        if own:
            cells.append(_number(own.number))
        rows.append((cells, entry))
    taken = {it.strip().casefold() for it in header}
    added = [f"wce_{it}" if it in taken else it for it in added]
    if not table:
        return Queue(header + added, target_at, rows, None)
    hidden_rows = (at for at, it in enumerate(entries) if table.row(it.id, it.system).is_hidden)
    return Queue(
        header + added, target_at, rows, table.delimiter, table.hidden, frozenset(hidden_rows)
    )


def without_hidden_parts(queue: Queue) -> Queue:
    """For a format that cannot hide rows or columns."""

    def shown(cells: list[str]) -> list[str]:
        return [cell for at, cell in enumerate(cells) if at not in queue.hidden_columns]

    if queue.hidden_rows:
        warn(f"the queue leaves out the rows that the workbook hides: {len(queue.hidden_rows):,}")
        kept = [row for at, row in enumerate(queue.rows) if at not in queue.hidden_rows]
        queue = queue._replace(rows=kept, hidden_rows=frozenset())
    if not queue.hidden_columns:
        return queue
    names = ", ".join(repr(queue.header[at]) for at in sorted(queue.hidden_columns))
    warn(f"the queue leaves out the columns that the workbook hides: {names}")
    target_at = queue.target_at - sum(at < queue.target_at for at in queue.hidden_columns)
    rows = [(shown(cells), entry) for cells, entry in queue.rows]
    return Queue(shown(queue.header), target_at, rows, queue.delimiter)


def delimited(queue: Queue, format: str) -> Iterator[bytes]:
    """Excel needs the byte-order mark, and where it saves semicolons, it expects decimal commas."""
    delimiter = "\t" if format == "tsv" else ";" if queue.delimiter == ";" else ","

    def shown(cell: str) -> str:
        return cell.replace(".", ",") if delimiter == ";" and isinstance(cell, Value) else cell

    yield codecs.BOM_UTF8 * (format == "csv") + _core.table_rows([queue.header], delimiter)
    yield _core.table_rows([list(map(shown, cells)) for cells, _ in queue.rows], delimiter)


def write_rows(
    table: Table, added: list[str], rows: list[list[str]], format: str, file: BinaryIO
) -> None:
    """Writes some of a table's own rows, with the `added` columns after its own.

    From CSV or TSV to either, no cell changes.
    """
    header = table.header + added
    if table.extras:
        warn(f"{table.name}: the rows are written without {', '.join(table.extras)}")
    bare_rows: list[tuple[list[str], Findings | None]] = [(cells, None) for cells in rows]
    queue = Queue(header, table.target_at, bare_rows, table.delimiter, table.hidden)
    if format == "xlsx" or not table.delimiter:
        file.writelines([workbook(queue)] if format == "xlsx" else delimited(queue, format))
        return
    delimiter = "\t" if format == "tsv" else table.delimiter.replace("\t", ",")
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(
        [header] * table.has_header + rows
    )
    file.write(text.getvalue().encode("utf-8-sig" if table.has_mark else "utf-8"))


def _pieces(text: str, entry: Findings | None, looks: dict[str, Any]) -> list[Any]:
    pieces, done = list[Any](), 0
    # XlsxWriter escapes such characters twice in a text that has several looks.
    for mark in entry.marks if entry and not _ESCAPED.search(text) else ():
        pieces += [text[done : mark.start], looks[mark.severity], text[mark.start : mark.end]]
        done = mark.end
    pieces = [it for it in [*pieces, text[done:]] if it != ""]
    # XlsxWriter would take such a text for its own markup.
    if pieces == [text] and text.startswith("<r>") and text.endswith("</r>"):
        return [text[0], looks["plain"], text[1:]]
    return pieces


def workbook(queue: Queue) -> bytes:
    """Text is only ever written as a string, so no cell is a formula or a link."""
    from xlsxwriter import Workbook

    if len(queue.rows) >= _MOST_ROWS:
        raise OutputError(f"a sheet holds {_MOST_ROWS:,} rows; write .csv")
    book = Workbook(content := io.BytesIO(), {"in_memory": True, "nan_inf_to_errors": False})
    sheet, cell = book.add_worksheet("Queue"), {"text_wrap": True, "valign": "top"}
    looks = {name: book.add_format(cell | it) for name, it in _LOOKS.items()}
    number_look = cache(lambda code: book.add_format(cell | {"num_format": code or "General"}))
    sheet.set_row(0, None, book.add_format({"bold": True, "bottom": 1}))
    for row, (cells, entry) in enumerate([(queue.header, None), *queue.rows]):
        for at, value in enumerate(cells):
            if isinstance(value, Value):
                sheet.write(row, at, value.value, number_look(value.number_format))
                continue
            # Excel counts an emoji as two.
            if len(value.encode("utf-16-le")) // 2 > _MOST_CHARACTERS:
                raise OutputError(f"row {row + 1} has more text than a cell holds; write .csv")
            match _pieces(value, entry if at == queue.target_at else None, looks):
                case [look, text] if not isinstance(look, str):
                    sheet.write_string(row, at, text, look)
                case [_, _, _, *_] as pieces:
                    sheet.write_rich_string(row, at, *pieces, looks["plain"])
                case [text]:
                    sheet.write_string(row, at, text, looks["plain"] if row else None)
    for at, name in enumerate(queue.header):
        longest = max((len(cells[at]) for cells, _ in queue.rows[:1000]), default=0)
        width = min(55, max(len(name) + 4, longest + 2))
        sheet.set_column(at, at, width, None, {"hidden": at in queue.hidden_columns})
    for at in queue.hidden_rows:
        sheet.set_row(at + 1, None, None, {"hidden": True})
    if queue.hidden_rows:
        warn(
            f"rows that the workbook hides are hidden in the queue too: {len(queue.hidden_rows):,}"
        )
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(queue.rows), len(queue.header) - 1)
    book.close()
    return content.getvalue()
