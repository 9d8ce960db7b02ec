"""Translators' files: a module for each format, which reads it as records and writes it back."""

import re
from importlib import import_module
from itertools import islice

from wce import _core
from wce.errors import InputError
from wce.io.chunks import read_lines
from wce.io.files import (
    FOREIGN_ENDINGS,
    JSON_ENDINGS,
    TABLE_ENDINGS,
    XLIFF_ENDINGS,
    FilePath,
    content_suffix,
    is_path,
    name_of,
    names_a_file,
)
from wce.io.formats.document import Document
from wce.io.formats.tables import wmt
from wce.io.formats.tables.sheets import TOP_ROWS, column_key
from wce.io.inputs import Inputs
from wce.io.layout import names_columns

_READERS = dict.fromkeys(XLIFF_ENDINGS, "xliff.reader") | {".tmx": "tmx", ".po": "po.reader"}
_READERS[".xlsx"] = "tables.reader"
_CONVERTERS = dict.fromkeys([".strings", ".properties"], "prop2po") | {".resx": "resx2po"}
_CONVERTERS |= dict.fromkeys([".yaml", ".yml"], "yaml2po") | dict.fromkeys(
    [".srt", ".ass"], "sub2po"
)
_CONVERTERS |= {f".{name}": f"{name}2po" for name in ("ini", "php", "rc", "toml")}
_HINTS = {end: f". The Translate Toolkit's {it} makes PO of it" for end, it in _CONVERTERS.items()}
_HINTS |= dict.fromkeys([".xcstrings", ".stringsdict"], ". Xcode exports it as XLIFF")
_HINTS[".xml"] = ". If it is XLIFF or TMX, end its name in .xlf or .tmx. android2po reads Android's"
_HINTS[".pot"] = ". It is a template, with no translations"


def _is_table(path: FilePath, inputs: Inputs, insists: bool) -> bool:
    ending = content_suffix(path)
    is_said = insists or ending in TABLE_ENDINGS
    # Excel's Unicode Text is .txt. A pipe could not be read a second time.
    if not names_a_file(path) or not (is_said or ending == ".txt" or names_columns(inputs)):
        return is_said
    top = [line for line in islice(read_lines(path), TOP_ROWS) if line.strip()]
    if top and _core.is_mqm(top[0]):
        return False
    wanted = {column_key(inputs.target_column or "target")}
    if not names_columns(inputs):
        wanted.add("source")
    rows = ({column_key(cell.strip('" ')) for cell in re.split("[,;\t]", line)} for line in top)
    return is_said or any(
        (wanted <= cells and len(cells) > 1) or set(wmt.NAMES.values()) <= cells for cells in rows
    )


def open_document(file: object, inputs: Inputs, insists: bool = False) -> Document | None:
    """Opens XLIFF, PO, TMX or a table, and gives `None` for lists or plain lines.

    `inputs` names the columns. If the caller `insists`, a file with any other name is a table.
    """
    if not is_path(file):
        return None
    ending = content_suffix(file)
    reader = _READERS.get(ending)
    if not reader and (inputs.input_format or inputs.list_size or ending in JSON_ENDINGS):
        return None
    if ending in FOREIGN_ENDINGS:
        hint = _HINTS.get(ending, "")
        raise InputError(f"{ending} files are not read; {_core.FORMATS_READ}{hint}", name_of(file))
    if not reader and not _is_table(file, inputs, insists):
        return None
    found: Document = import_module(f"{__name__}.{reader or 'tables.reader'}").read(file, inputs)
    return found
