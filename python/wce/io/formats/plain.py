"""Plain translations, a line each, as a document that can be edited."""

import re
from string import whitespace

from wce.errors import InputError
from wce.io.chunks import read_lines
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Edit, Editable, Refuse, Segment
from wce.io.formats.original import Splice, decoded


class PlainText(Editable):
    def fitted(self, text: str, source: str | None = None) -> str:
        """The space around a line is no part of its text."""
        return text.strip(whitespace)

    def edited(self, content: bytes, edits: list[Edit], refuse: Refuse) -> bytes:
        original, splices = decoded(content, self.name), list[Splice]()
        starts = original.line_starts()
        for segment, text in edits:
            if re.search("[\r\n]", text):
                refuse(
                    segment,
                    "the edit has a line break, which would put the later lines out of step",
                )
                continue
            start = original.text.index(old := segment.target or "", starts[segment.line])
            # An empty last line is one only if it is ended.
            is_lost = not text and start + len(old) == len(original.text)
            splices.append(Splice(start, start + len(old), original.newline if is_lost else text))
        return original.spliced(splices)


def read(path: FilePath) -> PlainText:
    document = PlainText(name_of(path), [], has_ids=False)
    for at, line in enumerate(read_lines(path, sentences=True)):
        document.segments.append(Segment(at, at + 1, None, document.fitted(line)))
    if not document.segments:
        raise InputError("it is empty", document.name)
    return document
