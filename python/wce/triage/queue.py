"""The queue as a table: a row for each segment, with the user's own columns."""

import codecs
import datetime
import io
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wce import _core
from wce.confidence.results import ScoredSentence
from wce.errors import OutputError
from wce.io.documents.document import Document
from wce.io.documents.tables import FINDINGS, Table
from wce.io.sheets import text_of
from wce.triage.findings import doubtful_words, issue_lines, stretches

_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_MOMENTS: dict[type, str] = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_LOOKS: dict[str, dict[str, Any]] = {
    "plain": {},
    "minor": {"font_color": "#B45309", "underline": 1},
    "major": {"font_color": "#C00000", "underline": 2, "bold": True},
}


class Queue(NamedTuple):
    header: list[str]
    target_at: int
    rows: list[tuple[list[Any], ScoredSentence]]
    delimiter: str | None


def queue_of(
    results: Iterable[tuple[ScoredSentence, str | None]], document: Document | None, all: bool
) -> Queue:
    """Each result comes with its source. With `all`, the target is that of the row's `system`."""
    table = document if isinstance(document, Table) else None
    header, target_at = (
        (table.header, table.target_at) if table else (["id", "source", "target"], 2)
    )
    own, rows = {it.id: it for it in table.segments} if table else {}, []
    for result, source in results:
        cells = list(own[result.id].cells) if table else [result.id, source or "", ""]
        if text_of(cells[target_at]).strip() != result.text.strip():
            cells[target_at] = result.text
        cells += [result.system or ""] * all
        cells += [round(it or 0.0, 3) for it in (result.risk, result.expected_penalty)]
        rows.append(([*cells, "\n".join(issue_lines(result)), doubtful_words(result)], result))
    taken = {it.strip().casefold() for it in header}
    added = ["wce_" * (it in taken) + it for it in ["system"] * all + [*FINDINGS]]
    return Queue(header + added, target_at, rows, table.delimiter if table else None)


def delimited(queue: Queue, format: str) -> Iterator[bytes]:
    """Excel needs the byte-order mark, and where it saves semicolons, it expects decimal commas."""
    delimiter = "\t" if format == "tsv" else ";" if queue.delimiter == ";" else ","

    def shown(cell: Any) -> str:
        is_decimal = delimiter == ";" and isinstance(cell, float)
        return text_of(cell).replace(".", ",") if is_decimal else text_of(cell)

    yield codecs.BOM_UTF8 * (format == "csv") + _core.table_rows([queue.header], delimiter)
    yield _core.table_rows([list(map(shown, cells)) for cells, _ in queue.rows], delimiter)


def _pieces(text: str, result: ScoredSentence | None, looks: dict[str, Any]) -> list[Any]:
    pieces, done = list[Any](), 0
    for start, end, finding in stretches(result, text) if result else ():
        pieces += [text[done:start], looks[finding.severity], text[start:end]]
        done = end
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
    dates = {kind: book.add_format(cell | {"num_format": it}) for kind, it in _MOMENTS.items()}
    sheet.set_row(0, None, book.add_format({"bold": True, "bottom": 1}))
    for row, (cells, result) in enumerate([(queue.header, None), *queue.rows]):
        for at, value in enumerate(cells):
            if not isinstance(value, str):
                sheet.write(row, at, value, dates.get(type(value), looks["plain"]))
                continue
            if len(value) > _MOST_CHARACTERS:
                raise OutputError(f"row {row + 1} has more text than a cell holds; write .csv")
            match _pieces(value, result if at == queue.target_at else None, looks):
                case [look, text] if not isinstance(look, str):
                    sheet.write_string(row, at, text, look)
                case [_, _, _, *_] as pieces:
                    sheet.write_rich_string(row, at, *pieces, looks["plain"])
                case [text]:
                    sheet.write_string(row, at, text, looks["plain"] if row else None)
    for at, name in enumerate(queue.header):
        longest = max((len(text_of(cells[at])) for cells, _ in queue.rows[:1000]), default=0)
        sheet.set_column(at, at, min(55, max(len(name) + 4, longest + 2)))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(queue.rows), len(queue.header) - 1)
    book.close()
    return content.getvalue()
