"""Writes edits into an XLSX file. Every other cell and part stays as it was."""

import io
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from zipfile import ZipFile

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from wce.io.formats.document import Edit, Refuse
from wce.io.formats.markup import XML_SPACE, Element, own_tag, parsed
from wce.io.formats.parts import shared_out
from wce.io.formats.tables.package import rows_by_number, sheet_paths

# XLSX writes a character that XML cannot hold as `_x000D_`, and so must escape text like that.
_ESCAPE = re.compile(r"_x([0-9a-fA-F]{4})_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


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


def _covered_rows(sheet: Element, edits: list[Edit]) -> Iterator[int]:
    """The numbers of the edited rows whose translation lies under a merged cell."""
    column = edits[0].segment.place.target_column
    rows = sorted(it.segment.line - 1 for it in edits)
    for merge in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        first, _, last = merge.get("ref", "A1").partition(":")
        (top, left), (bottom, right) = xl_cell_to_rowcol(first), xl_cell_to_rowcol(last or first)
        if left <= column <= right:
            inside = rows[bisect_left(rows, top) : bisect_right(rows, bottom)]
            yield from (row + 1 for row in inside if (row, column) != (top, left))


def _shared_strings(book: ZipFile, name: str) -> dict[str, Element]:
    if "xl/sharedStrings.xml" not in book.namelist():
        return {}
    strings = parsed(book.read("xl/sharedStrings.xml"), name, "sst").iterchildren("{*}si")
    return {str(number): it for number, it in enumerate(strings)}


def _add_text(parent: Element, text: str) -> None:
    escaped = _TO_ESCAPE.sub(lambda it: f"_x{ord(it[0]):04X}_", text)
    etree.SubElement(parent, own_tag(parent, "t"), {XML_SPACE: "preserve"}).text = escaped


def _write(cell: Element, text: str, strings: dict[str, Element]) -> None:
    """Where some words have a look of their own, those that stay keep it."""
    old = strings.get(cell.findtext("{*}v")) if cell.get("t") == "s" else cell.find("{*}is")
    runs = [] if old is None else old.findall("{*}r")
    # A shared string may stand in other cells too. Text in the cell itself is never a formula.
    cell[:] = [inline := cell.makeelement(own_tag(cell, "is"))]
    cell.set("t", "inlineStr")
    if not (runs and text):
        return _add_text(inline, text)
    assert old is not None
    # Text may come before the first run, with the cell's own look.
    holders = [old, *runs]
    texts = (_ESCAPE.sub(lambda it: chr(int(it[1], 16)), it.findtext("{*}t", "")) for it in holders)
    for holder, own in zip(holders, shared_out(list(map(list, texts)), list(text)), strict=True):
        if own:
            run = etree.SubElement(inline, own_tag(cell, "r"))
            run.extend(map(deepcopy, holder.findall("{*}rPr")))
            _add_text(run, "".join(own))


def _in_sheet(
    sheet: Element, edits: list[Edit], strings: dict[str, Element], refuse: Refuse
) -> bytes:
    rows, covered = rows_by_number(sheet), set(_covered_rows(sheet, edits))
    for segment, text in edits:
        cell = _cell_at(rows[segment.line], segment.line, segment.place.target_column)
        if segment.line in covered:
            refuse(segment, "a merged cell would hide the edit; unmerge it")
        elif cell.find("{*}f") is not None:
            refuse(segment, "the translation is a formula, which an edit would lose")
        else:
            _write(cell, text, strings)
    return bytes(etree.tostring(sheet, encoding="UTF-8", xml_declaration=True, standalone=True))


def edited(name: str, content: bytes, edits: list[Edit], refuse: Refuse) -> bytes:
    with ZipFile(io.BytesIO(content)) as book, ZipFile(result := io.BytesIO(), "w") as copy:
        paths, strings = sheet_paths(book, name), _shared_strings(book, name)
        by_part = defaultdict[str, list[Edit]](list)
        for edit in edits:
            by_part[paths[edit.segment.place.sheet]].append(edit)
        for member in book.infolist():
            part = book.read(member)
            if own := by_part.get(member.filename):
                part = _in_sheet(parsed(part, name, "worksheet"), own, strings, refuse)
            copy.writestr(member, part)
    return result.getvalue()
