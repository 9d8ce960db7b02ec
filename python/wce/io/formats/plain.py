"""Plain translations, a line each, as a document that can be edited."""

import re

from wce.errors import InputError
from wce.io.chunks import read_lines
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Document, Edit, Segment
from wce.io.formats.original import Splice, decoded


def read(path: FilePath) -> Document:
    lines = list(enumerate(read_lines(path, sentences=True)))
    if not lines:
        raise InputError("it is empty", name_of(path))
    return Document(name_of(path), [Segment(at, at + 1, None, text) for at, text in lines], False)


def edited(document: Document, content: bytes, edits: list[Edit]) -> bytes:
    for segment, text in edits:
        if "\n" in text or "\r" in text:
            cause = "the edit has a line break, which would put the later lines out of step"
            raise InputError(cause, document.name, segment.line)
    original = decoded(content, document.name)
    lines = [it.span(1) for it in re.finditer(r"(.*?)(?:\r?\n|\Z)", original.text)]
    return original.spliced(Splice(*lines[segment.line - 1], text) for segment, text in edits)
