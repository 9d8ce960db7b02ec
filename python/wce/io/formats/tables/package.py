"""The parts of an XLSX file, for what the core's reader of cells does not tell."""

import io
import posixpath
import re
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from wce.errors import InputError
from wce.io.formats.markup import Element, parsed

# Most sheets have none of these, and are spared being parsed a second time.
_MAY_HIDE = re.compile(rb"""hidden=["'][1t]| (?:width|ht)=["']0(?:\.0*)?["']""")


class Hidden(NamedTuple):
    """A sheet's rows by their numbers, and its columns as ranges from 0."""

    rows: set[int]
    columns: list[range]


def sheet_paths(book: ZipFile, name: str) -> dict[str, str]:
    links = parsed(book.read("xl/_rels/workbook.xml.rels"), name, "Relationships")
    paths = {it.get("Id"): posixpath.join("/xl", it.get("Target", ""))[1:] for it in links}
    sheets = parsed(book.read("xl/workbook.xml"), name, "workbook").iterfind("{*}sheets/{*}sheet")
    return {
        sheet.get("name"): paths[value]
        for sheet in sheets
        for key, value in sheet.items()
        if key.endswith("}id") and value in paths
    }


def rows_by_number(sheet: Element) -> dict[int, Element]:
    """A row or a cell need not give its place, if it follows the one before."""
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        rows[number := int(row.get("r", number + 1))] = row
    return rows


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0


def hidden_parts(content: bytes, name: str) -> dict[str, Hidden]:
    """What each sheet hides, if it hides anything."""
    try:
        return _hidden_parts(content, name)
    except InputError:
        raise
    except (BadZipFile, KeyError, TypeError, ValueError) as error:
        raise InputError(f"it cannot be read as a workbook ({error})", name) from None


def _hidden_parts(content: bytes, name: str) -> dict[str, Hidden]:
    found = {}
    with ZipFile(io.BytesIO(content)) as book:
        parts = {it: book.read(it) for it in book.namelist() if "worksheets/" in it}
        parts = {path: part for path, part in parts.items() if _MAY_HIDE.search(part)}
        for title, path in sheet_paths(book, name).items() if parts else ():
            if path in parts:
                sheet = parsed(parts[path], name, "worksheet")
                rows = {at for at, row in rows_by_number(sheet).items() if _is_hidden(row, "ht")}
                columns = (it for it in sheet.iterfind("{*}cols/{*}col") if _is_hidden(it, "width"))
                ranges = [range(int(it.get("min")) - 1, int(it.get("max"))) for it in columns]
                found[title] = Hidden(rows, ranges)
    return found
