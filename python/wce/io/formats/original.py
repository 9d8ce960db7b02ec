"""A user's file as text that can be changed in places, and written back byte for byte elsewhere."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from wce.errors import InputError
from wce.io.files import FilePath, names_a_file, reading
from wce.io.formats.document import Edit, Refuse

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Splice(NamedTuple):
    """What goes in place of some characters of the file."""

    start: int
    end: int
    text: str


class Original(NamedTuple):
    name: str
    text: str
    encoding: str
    mark: bytes

    def spliced(self, splices: Iterable[Splice], errors: str = "strict") -> bytes:
        """The splices must not overlap."""
        parts, done = list[str](), 0
        for start, end, text in sorted(splices):
            parts += [self.text[done:start], text]
            done = end
        return self.mark + "".join([*parts, self.text[done:]]).encode(self.encoding, errors)

    def holdable(self, edits: list[Edit], refuse: Refuse) -> Iterator[Edit]:
        """The edits whose characters its encoding has. The others are refused."""
        for edit in edits:
            # Some encodings write a character as another: Shift JIS makes a backslash of `¥`.
            kept = edit.text.encode(self.encoding, "replace").decode(self.encoding)
            if lost := next((it for it in edit.text if it not in kept), None):
                cause = f"the file's encoding, {self.encoding}, has no {lost!r}"
                refuse(edit.segment, f"{cause}; convert it to UTF-8")
            else:
                yield edit

    def line_starts(self) -> list[int]:
        """Where each line starts, by its number. Line 0 is the start too."""
        return [0, *accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0)]

    @property
    def newline(self) -> str:
        return "\r\n" if self.text[: self.text.find("\n") + 1].endswith("\r\n") else "\n"


def content_of(path: FilePath) -> bytes:
    with reading(path) as (file, _):
        return file.read()


def mark_of(content: bytes) -> bytes:
    """The byte-order mark that it starts with, if any."""
    return next((it for it in _MARKS if content.startswith(it)), b"")


def starts_with_mark(path: FilePath) -> bool:
    if not names_a_file(path):
        return False
    with reading(path) as (file, _):
        return bool(mark_of(file.read(3)))


def decoded(content: bytes, name: str, declared: str = "utf-8") -> Original:
    """A byte-order mark comes before the encoding that the file has `declared`."""
    mark = mark_of(content)
    encoding = _MARKS.get(mark, declared)
    try:
        return Original(name, content[len(mark) :].decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"its text is not in {encoding}", name, line) from None
    except LookupError:
        raise InputError(f"its encoding, {encoding}, is not known", name) from None
