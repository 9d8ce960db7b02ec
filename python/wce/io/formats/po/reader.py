"""Reads a PO file. Each plural form of an entry is a segment."""

import ast
import gettext
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import polib

from wce import _core
from wce.errors import InputError
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Document, Segment
from wce.io.formats.original import Original, content_of, decoded
from wce.io.inputs import Inputs

# This starts our comments, and tells them from anyone else's.
OURS = "wce: "
_PRINTF = ("c", "objc", "python", "php", "perl", "javascript", "java-printf", "ruby", "awk", "lua")
_BRACES = ("python-brace", "perl-brace", "c++", "csharp", "java", "rust")
# The first of these that an entry has gives its syntax.
_FLAGS = {f"{name}-format": "printf" for name in _PRINTF} | {"qt-format": "qt"}
_FLAGS |= {f"{name}-format": "no_printf" for name in (*_BRACES, "no-c", "no-python", "no-php")}
# By convention, these hold the translators' names in place of a translation.
_CREDITS = {
    "translator-credits",
    "translator_credits",
    "NAME OF TRANSLATORS",
    "EMAIL OF TRANSLATORS",
}
_STATEMENT = re.compile(r'(#.*|(msg[\w\[\]]+)?\s*"([^"\\]|\\.)*")?')
_BYTE_ESCAPES = re.compile(r"\\\\|((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9a-fA-F]{2}|\\a)+)")
_UNREADABLE = "it cannot be read as PO; `msgcat` tidies it, or names the fault"
_LONGEST_ID = 40


class Form(NamedTuple):
    """An entry, and which of its `msgstr` a segment is."""

    entry: polib.POEntry
    number: int


@dataclass
class Catalog(Document):
    """Each segment's `place` is its `Form`, and its `line` is that of its `msgstr`."""

    original: Original = field(kw_only=True)

    def is_named_by_source(self, segment: Segment) -> bool:
        """Every entry is, so that is no sign of a key. `P_ause` is a word with a shortcut."""
        return False

    def fitted(self, text: str, source: str | None) -> str:
        """gettext needs a line break at either end exactly where the source has one."""
        if not text.strip("\n") or source is None:
            return text.strip("\n")
        if text.startswith("\n") != source.startswith("\n"):
            text = text.lstrip("\n") if text.startswith("\n") else f"\n{text}"
        if text.endswith("\n") != source.endswith("\n"):
            text = text.rstrip("\n") if text.endswith("\n") else f"{text}\n"
        return text


class _Statements(str):
    """Text as polib can read it. It would break a line at a form feed or U+2028 in a string."""

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


def _with_plain_escapes(line: str, encoding: str) -> str:
    """Spells out bytes such as `\\303`, which polib would leave as they are."""

    def plain(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        return polib.escape(ast.literal_eval(f'b"{found[1]}"').decode(encoding, "replace"))

    return _BYTE_ESCAPES.sub(plain, line) if not line.startswith("#") else line


def _parsed(lines: list[str], file: str) -> polib.POFile:
    """Refuses what polib would pass over in silence, such as a string that is cut off."""
    for number, line in enumerate(lines, 1):
        if "\r" in line:
            raise InputError("the lines end in CR alone; convert them to LF or CRLF", file, number)
        if not _STATEMENT.fullmatch(line):
            raise InputError(_UNREADABLE, file, number)
    # polib needs a space after each keyword, and knows only some kinds of comment.
    known = (re.sub(r'^(msg\w+)"', r'\1 "', it) for it in lines)
    known = ("" if re.match(r"#(?![.,]? +\S)", it) else it for it in known)
    try:
        return polib.pofile(_Statements("\n".join(known) + "\n"), encoding="utf-8")
    except OSError as error:
        at = re.search(r"line (\d+)", str(error))
        raise InputError(_UNREADABLE, file, int(at[1]) if at else None) from None


def _counts_by_form(header: str) -> list[set[int]]:
    """Some of the counts that each plural form stands for. A template's header gives none."""
    found = re.search(r"nplurals\s*=\s*(\d)\s*;\s*plural\s*=([^;]+)", header)
    if not found:
        return []
    form_of = gettext.c2py(found[2].strip())
    return [{n for n in range(200) if form_of(n) == form} for form in range(int(found[1]))]


def _id(entry: polib.POEntry) -> str:
    """The context and the source, which are an entry's key, short enough to be shown."""
    key = f"{entry.msgctxt}|{entry.msgid}" if entry.msgctxt else entry.msgid
    shown = " ".join(key.split())
    if shown == key and len(key) <= _LONGEST_ID:
        return key
    return f"{shown[: _LONGEST_ID - 9]}…{zlib.crc32(key.encode()):08x}"


def _notes(entry: polib.POEntry) -> list[str]:
    comments = [it for it in entry.tcomment.split("\n") if not it.startswith(OURS)]
    notes = [entry.msgctxt and f"Context: {entry.msgctxt}", entry.comment, "\n".join(comments)]
    return list(filter(None, [*notes, "Marked as fuzzy" if entry.fuzzy else None]))


def _segments(
    entry: polib.POEntry, lines: list[int], counts: list[set[int]], header: dict[str, str]
) -> Iterator[Segment]:
    """`lines` are those of its `msgstr`."""
    language = header.get("Language") or None
    syntax = next((flag for name, flag in _FLAGS.items() if name in entry.flags), None)
    texts = entry.msgstr_plural or {0: entry.msgstr}
    wanted = range(len(counts)) if entry.msgid_plural else ()
    line_of = dict(zip(texts, lines, strict=True))
    for index in sorted({*texts, *wanted}):
        id, source = _id(entry), entry.msgid
        declared = {"is_new": entry.fuzzy, "flag": syntax}
        if entry.msgid_plural:
            if index < len(counts):
                is_few, is_one = counts[index] <= {0, 1, 2}, counts[index] in ({1}, {0, 1})
            else:
                is_few = _core.is_for_one_count(language, str(index))
                is_one = is_few and index == 0
            id, source = f"{id}[{index}]", source if is_one else entry.msgid_plural
            declared["spells_count"] = is_few
        yield Segment(
            id,
            line_of.get(index, lines[-1]),
            source,
            texts.get(index) or None,
            source_language=header.get("X-Source-Language"),
            target_language=language and language.partition("@")[0],
            place=Form(entry, index),
            declared=declared,
            notes=_notes(entry),
        )


def read(path: FilePath, _: Inputs) -> Catalog:
    file, content = name_of(path), content_of(path)
    charset = polib.detect_encoding(content + b"\n")
    original = decoded(content, file, charset)
    lines = [_with_plain_escapes(it.strip(), charset) for it in original.text.split("\n")]
    entries = _parsed(lines, file)
    try:
        counts = _counts_by_form(entries.metadata.get("Plural-Forms", ""))
    except (ValueError, ZeroDivisionError):
        raise InputError("the header's Plural-Forms is not a valid formula", file) from None
    texts = [number for number, line in enumerate(lines, 1) if line.startswith("msgstr")]
    keys = [number for number, line in enumerate(lines, 1) if re.match(r"msgid\b", line)]
    segments = list[Segment]()
    for entry in entries:
        at = bisect_left(keys, entry.linenum or 0)
        ends = [*keys[at : at + 2], len(lines) + 1]
        own = texts[bisect_left(texts, ends[0]) : bisect_left(texts, ends[1])]
        if len(own) != (len(entry.msgstr_plural) or 1):
            raise InputError("the entry lacks its msgstr, or repeats one", file, ends[0])
        if entry.msgid and _CREDITS.isdisjoint([entry.msgid, entry.msgctxt]):
            segments += _segments(entry, own, counts, entries.metadata)
    return Catalog(file, segments, original=original)
