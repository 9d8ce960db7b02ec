"""Writes edits into a table's own file. Every other cell stays as it was written."""

import io
import posixpath
import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from wce.errors import InputError, warn_of_lines
from wce.io.formats.document import Edit, Segment
from wce.io.formats.markup import Element, own_tag, parsed
from wce.io.formats.original import Splice, decoded
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.sheets import has_quotes

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def _in_delimited(table: Table, content: bytes, edits: list[Edit], delimiter: str) -> bytes:
    original, splices = decoded(content, table.name), list[Splice]()
    starts = original.line_starts()
    is_quoted = has_quotes(original.text, delimiter)
    cell = r' *"(?:[^"]|"")*"|' * is_quoted + rf"[^{re.escape(delimiter)}\r\n]*"
    breaks = re.compile(f"[{re.escape(delimiter)}\r\n]")
    # Once one cell has to be quoted, a reader takes every quotation mark for the table's.
    will_be_quoted = is_quoted or any(breaks.search(text) for _, text in edits)
    for segment, text in edits:
        old = segment.target or ""
        if text[:1] in set("=+-@") - {old[:1], (segment.source or "")[:1]}:
            cause = f"a spreadsheet would run an edit that starts with {text[0]}; change its start"
            raise InputError(cause, table.name, segment.line)
        before = f"(?:(?>{cell}){re.escape(delimiter)}){{{segment.place.target_column}}}"
        found = re.compile(f"{before}({cell})").match(original.text, starts[segment.line])
        assert found
        written = found[1] if found[1] == old else found[1].lstrip(" ")
        needs_quotes = breaks.search(text) or (will_be_quoted and '"' in text)
        if needs_quotes or (is_quoted and written.startswith('"')):
            newline = "\r\n" if "\r\n" in written else "\n"
            text = '"{}"'.format(text.replace('"', '""').replace("\n", newline))
        splices.append(Splice(found.end() - len(written), found.end(), text))
    return original.spliced(splices)


def _sheet_paths(book: ZipFile, name: str) -> dict[str, str]:
    links = parsed(book.read("xl/_rels/workbook.xml.rels"), name, "Relationships")
    paths = {it.get("Id"): posixpath.join("/xl", it.get("Target", ""))[1:] for it in links}
    sheets = parsed(book.read("xl/workbook.xml"), name, "workbook").iterfind("{*}sheets/{*}sheet")
    return {
        sheet.get("name"): paths[value]
        for sheet in sheets
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _rows_by_number(sheet: Element) -> dict[int, Element]:
    """A row or a cell need not give its place, if it follows the one before."""
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        rows[number := int(row.get("r", number + 1))] = row
    return rows


def _cell_at(row: Element, number: int, wanted: int) -> Element:
    """An empty cell may be left out of the file, and is then added."""
    column, later = -1, len(row)
    for at, cell in enumerate(row.iterchildren("{*}c")):
        column = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else column + 1
        if column == wanted:
            return cell
        later = min(later, at) if column > wanted else later
    row.insert(later, row.makeelement(own_tag(row, "c"), r=xl_rowcol_to_cell(number - 1, wanted)))
    return row[later]


def _covered_cells(sheet: Element, edits: list[Edit]) -> Iterator[Segment]:
    """The edited segments whose cells lie under a merged one."""
    for merge in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        first, _, last = merge.get("ref", "A1").partition(":")
        (top, left), (bottom, right) = xl_cell_to_rowcol(first), xl_cell_to_rowcol(last or first)
        for segment, _ in edits:
            row, column = segment.line - 1, segment.place.target_column
            if top <= row <= bottom and left <= column <= right and (row, column) != (top, left):
                yield segment


def _styled_strings(book: ZipFile, name: str) -> set[str]:
    """The numbers of the shared strings in which some words have a look of their own."""
    if "xl/sharedStrings.xml" not in book.namelist():
        return set()
    strings = parsed(book.read("xl/sharedStrings.xml"), name, "sst").iterchildren("{*}si")
    return {str(number) for number, it in enumerate(strings) if it.find("{*}r") is not None}


def _in_sheet(content: bytes, name: str, edits: list[Edit], styled: set[str]) -> bytes:
    sheet = parsed(content, name, "worksheet")
    rows = _rows_by_number(sheet)
    if covered := next(_covered_cells(sheet, edits), None):
        raise InputError("a merged cell would hide the edit; unmerge it", name, covered.line)
    for segment, text in edits:
        cell = _cell_at(rows[segment.line], segment.line, segment.place.target_column)
        if cell.find("{*}f") is not None:
            cause = "the translation is a formula, which an edit would lose"
            raise InputError(cause, name, segment.line)
        is_styled = cell.get("t") == "s" and cell.findtext("{*}v") in styled
        if is_styled or cell.find("{*}is/{*}r") is not None:
            warn_of_lines(name, segment.line, 1, "the edit drops the formatting within the cell")
        # A shared string may stand in other cells too. Text in the cell itself is never a formula.
        cell[:] = [inline := cell.makeelement(own_tag(cell, "is"))]
        cell.set("t", "inlineStr")
        escaped = re.sub(
            r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9a-fA-F]{4}_)", lambda it: f"_x{ord(it[0]):04X}_", text
        )
        etree.SubElement(inline, own_tag(cell, "t"), {_XML_SPACE: "preserve"}).text = escaped
    return bytes(etree.tostring(sheet, encoding="UTF-8", xml_declaration=True, standalone=True))


def edited(table: Table, content: bytes, edits: list[Edit]) -> bytes:
    if table.delimiter:
        return _in_delimited(table, content, edits, table.delimiter)
    with ZipFile(io.BytesIO(content)) as book, ZipFile(result := io.BytesIO(), "w") as copy:
        paths, styled = _sheet_paths(book, table.name), _styled_strings(book, table.name)
        for member in book.infolist():
            own = [it for it in edits if paths[it.segment.place.sheet] == member.filename]
            part = book.read(member)
            copy.writestr(member, _in_sheet(part, table.name, own, styled) if own else part)
    return result.getvalue()
