"""Writes edits into a PO file. Only their lines change, so a diff shows just those."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wce.errors import warn_of_lines
from wce.io.formats.document import Edit, Refuse
from wce.io.formats.original import Original, Splice
from wce.io.formats.po.parser import Entry, quoted


class Form(NamedTuple):
    """An entry, which of its `msgstr` a segment is, and how many it should have."""

    entry: Entry
    number: int
    of: int


def _strings(text: str, newline: str) -> str:
    """As gettext writes them: a string for each line, after an empty one."""
    lines = re.findall(r".*\n|.+", text)
    return " " + newline.join(map(quoted, ["", *lines] if len(lines) > 1 else [text]))


def _texts(entry: Entry, edits: list[Edit], newline: str) -> Iterator[Splice]:
    """A form that the entry lacks is added, with any that must come before it."""
    texts = {it.segment.place.number: it.text for it in edits if it.changes_text()}
    for number, own in entry.translations.items():
        if number in texts:
            yield Splice(own.start, own.end, _strings(texts[number], newline))
    added = range(max(entry.translations) + 1, max(texts, default=0) + 1)
    lines = (f"{newline}msgstr[{it}]{_strings(texts.get(it, ''), newline)}" for it in added)
    end = max(it.end for it in entry.translations.values())
    yield Splice(end, end, "".join(lines))


def _without_fuzzy(entry: Entry, newline: str) -> Iterator[Splice]:
    """The source that the entry had before, after `#|`, goes with the flag."""
    for kind, text, start, end in entry.comments:
        flags = [flag.strip() for flag in text.split(",")]
        if kind == "|":
            yield Splice(start, end, "")
        elif kind == "," and "fuzzy" in flags:
            rest = ", ".join(flag for flag in flags if flag != "fuzzy")
            yield Splice(start, end, f"#, {rest}{newline}" if rest else "")


def _with_fuzzy(entry: Entry, newline: str) -> Splice:
    for kind, text, start, end in entry.comments:
        if kind == ",":
            return Splice(start, end, f"#, fuzzy, {text}{newline}")
    at = entry.comments[-1].end if entry.comments else entry.start
    return Splice(at, at, f"#, fuzzy{newline}")


def _is_left_half_done(entry: Entry, edits: list[Edit], forms: int) -> bool:
    """gettext starts to use an entry once its first form is there, and then shows empty ones."""
    before = {number for number, it in entry.translations.items() if it.text}
    after = before | {it.segment.place.number for it in edits if it.text}
    return 0 in after - before and len(after) < forms


def edited(original: Original, edits: list[Edit], refuse: Refuse) -> bytes:
    """gettext uses no fuzzy entry, so one stops being that once each form is edited or accepted."""
    by_entry = defaultdict[int, list[Edit]](list)
    for edit in original.holdable(edits, refuse):
        by_entry[edit.segment.place.entry.start].append(edit)
    splices, still_fuzzy = list[Splice](), list[int]()
    for own in by_entry.values():
        entry, _, forms = own[0].segment.place
        splices += _texts(entry, own, original.newline)
        if "fuzzy" in entry.flags() and len(own) < forms:
            still_fuzzy.append(own[0].segment.line)
        elif "fuzzy" in entry.flags():
            splices += _without_fuzzy(entry, original.newline)
        elif _is_left_half_done(entry, own, forms):
            splices.append(_with_fuzzy(entry, original.newline))
            still_fuzzy.append(own[0].segment.line)
    if still_fuzzy:
        cause = "the entry stays fuzzy, and so unused, until all its forms are edited or accepted"
        warn_of_lines(original.name, still_fuzzy[0], len(still_fuzzy), cause)
    return original.spliced(splices)
