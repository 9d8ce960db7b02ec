"""Translators' files: XLIFF, TMX and tables. Each becomes the records that any list is."""

from importlib import import_module

from wce.io.documents.document import Document
from wce.io.files import content_suffix, is_path
from wce.io.inputs import Inputs

XLIFF_ENDINGS = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
_READERS = dict.fromkeys(XLIFF_ENDINGS, "xliff") | {".tmx": "tmx"}
_READERS |= dict.fromkeys((".csv", ".tsv", ".xlsx"), "tables")


def open_document(file: object, inputs: Inputs) -> Document | None:
    """`None` for what is lists or plain lines. `inputs` names the columns."""
    if not is_path(file) or not (reader := _READERS.get(content_suffix(file))):
        return None
    found: Document | None = import_module(f"{__name__}.{reader}").read(file, inputs)
    return found
