"""Parses the text of a PO file as gettext does, and keeps where each part of an entry lies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wce.errors import InputError
from wce.io.formats.original import Original

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_TOKEN = re.compile(
    rf"\s*(?:(?P<comment>#.*\n?)"
    rf"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr)(?:\s*\[\s*(?P<form>[0-9]{{1,4}})\s*\])?"
    rf"\s*+(?P<strings>{_STRING}(?:\s*{_STRING})*+)"
    rf"|(?P<other>\S))"
)
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9a-fA-F]{2})+)|\\(.)")
_LETTERS = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
_ESCAPED = str.maketrans({meant: f"\\{letter}" for letter, meant in _LETTERS.items()})
_UNREADABLE = "it cannot be read as PO; `msgcat` tidies it, or names the fault"
# For each keyword, the one that comes right before it within an entry.
_FOLLOWS = {"msgid": "msgctxt", "msgid_plural": "msgid", "msgstr": "msgid"}


class Comment(NamedTuple):
    """`kind` is the character after the `#`. It lies from `start` to `end`, with its line's end."""

    kind: str
    text: str
    start: int
    end: int


class Translation(NamedTuple):
    """A `msgstr`. Its strings lie from `start` to `end`, with the space before them."""

    text: str
    line: int
    start: int
    end: int


@dataclass
class Entry:
    # Where its first comment or keyword starts, and the line of that keyword.
    start: int
    line: int
    comments: list[Comment]
    context: str | None = None
    source: str = ""
    plural: str | None = None
    # By the number of the plural form. An entry with no plural has only the 0th.
    translations: dict[int, Translation] = field(default_factory=dict)

    def flags(self) -> list[str]:
        lines = (it.text for it in self.comments if it.kind == ",")
        return [flag.strip() for line in lines for flag in line.split(",") if flag.strip()]

    def remarks(self, kind: str) -> list[str]:
        return [it.text for it in self.comments if it.kind == kind and it.text]


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPED)}"'


def _value(strings: str, encoding: str) -> str:
    """Joins strings that stand side by side. Escapes such as `\\303\\251` are the file's bytes."""

    def plain(found: re.Match[str]) -> str:
        if found[2]:
            return _LETTERS.get(found[2], found[0])
        codes = (int(it[1:], 16) if it[0] == "x" else int(it, 8) for it in found[1].split("\\")[1:])
        return bytes(codes).decode(encoding, "replace")

    return _ESCAPE.sub(plain, "".join(it[1:-1] for it in re.findall(_STRING, strings)))


def _comment(found: re.Match[str]) -> Comment:
    written = found["comment"]
    kind = written[1] if written[1:2] in list(",.:|~") else " "
    return Comment(kind, written[1:].removeprefix(kind).strip(), *found.span("comment"))


def entries(original: Original, escape_encoding: str) -> Iterator[Entry]:
    """Gives all but the obsolete entries. The header is the one whose source is empty."""
    text, name = original.text, original.name
    if alone := re.search(r"\r(?![\r\n]|\Z)", text):
        line = text.count("\n", 0, alone.start()) + 1
        raise InputError("the lines end in CR alone; convert them to LF or CRLF", name, line)
    entry, comments, last_keyword = None, list[Comment](), ""
    line, counted = 1, 0
    for found in _TOKEN.finditer(text.rstrip()):
        if found["comment"]:
            comment = _comment(found)
            # The comments before an obsolete entry are its own.
            if comment.kind == "~":
                comments = []
            else:
                comments.append(comment)
            continue
        start = found.start("keyword" if found["keyword"] else "other")
        line, counted = line + text.count("\n", counted, start), start
        keyword, is_numbered = found["keyword"], found["form"] is not None
        if not keyword or (is_numbered and keyword != "msgstr"):
            raise InputError(_UNREADABLE, name, line)
        if keyword == "msgctxt" or (keyword == "msgid" and last_keyword != "msgctxt"):
            yield from _if_whole(entry, name)
            entry = Entry(comments[0].start if comments else start, line, comments)
        elif not entry:
            raise InputError(_UNREADABLE, name, line)
        elif is_numbered and int(found["form"]) in entry.translations:
            raise InputError("the entry repeats a msgstr", name, entry.line)
        elif entry.plural is None if is_numbered else last_keyword != _FOLLOWS[keyword]:
            raise InputError(_UNREADABLE, name, line)
        value, comments, last_keyword = _value(found["strings"], escape_encoding), [], keyword
        match keyword:
            case "msgctxt":
                entry.context = value
            case "msgid":
                entry.source = value
            case "msgid_plural":
                entry.plural = value
            case _:
                head = text[start : found.start("strings")].rstrip()
                translation = Translation(value, line, start + len(head), found.end())
                entry.translations[int(found["form"] or 0)] = translation
    yield from _if_whole(entry, name)


def _if_whole(entry: Entry | None, file: str) -> Iterator[Entry]:
    if entry and not entry.translations:
        raise InputError("the entry lacks its msgstr", file, entry.line)
    yield from filter(None, [entry])
