"""Writes findings or edits into a PO file. Only their lines change, so a diff shows just those."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import polib

from wce._core import Findings
from wce.errors import warn_of_lines
from wce.io.formats.document import Edit, Segment, note_lines
from wce.io.formats.original import Original, Splice
from wce.io.formats.po.reader import OURS, Catalog

# A `msgstr`'s keyword and its strings.
_MSGSTR = re.compile(r'(\s*msgstr[^\s"]*)((?:\s*"(?:[^"\\]|\\.)*")+)')
_FLAG_LINE = re.compile(r"^#,(.*\bfuzzy\b.*?)(\r?\n)", re.MULTILINE)


def annotated(document: Catalog, results: Iterable[Findings]) -> bytes:
    """Findings become translators' comments, which `msgmerge` keeps. They replace earlier ones."""
    original = document.original
    starts = original.line_starts()
    by_id, comments = {it.id: it for it in results}, defaultdict[int, str](str)
    for segment in document.translated():
        entry, number = segment.place
        which = f"msgstr[{number}]: " if entry.msgid_plural else ""
        for line in note_lines(by_id[segment.id]):
            comment = f"# {OURS}{which}{' '.join(line.split())}{original.newline}"
            comments[starts[entry.linenum]] += comment
    earlier = re.finditer(rf"^# {OURS}.*\n", original.text, re.MULTILINE)
    splices = [Splice(at, at, text) for at, text in comments.items()]
    return original.spliced([*splices, *(Splice(*it.span(), "") for it in earlier)], "replace")


def _without_fuzzy(original: Original, start: int, end: int) -> Iterator[Splice]:
    for line in _FLAG_LINE.finditer(original.text, start, end):
        flags = [flag.strip() for flag in line[1].split(",") if flag.strip() != "fuzzy"]
        yield Splice(*line.span(), f"#, {', '.join(flags)}{line[2]}" if flags else "")


def edited(document: Catalog, _content: bytes, edits: list[Edit]) -> bytes:
    """An entry whose forms have all been edited is no longer fuzzy, or gettext would not use it."""
    original = document.original
    starts = original.line_starts()
    splices, partly = list[Splice](), list[Segment]()
    edited_forms = Counter(it.segment.place.entry.linenum for it in edits)
    for segment, text in edits:
        found = _MSGSTR.match(original.text, starts[segment.line])
        assert found
        lines = re.findall(r".*\n|.+", text)
        strings = (f'"{polib.escape(it)}"' for it in (["", *lines] if len(lines) > 1 else [text]))
        splices.append(Splice(*found.span(2), " " + original.newline.join(strings)))
        entry = segment.place.entry
        if edited_forms[entry.linenum] < (len(entry.msgstr_plural) or 1):
            partly += [segment] if entry.fuzzy else []
        elif segment.place.number == min(entry.msgstr_plural, default=0):
            splices += _without_fuzzy(original, starts[entry.linenum], found.start())
    if partly:
        cause = "the entry stays fuzzy, and so unused, since not all of its forms are edited"
        warn_of_lines(document.name, partly[0].line, len(partly), cause)
    return original.spliced(splices)
