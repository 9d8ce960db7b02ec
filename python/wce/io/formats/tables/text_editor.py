"""Writes edits into a CSV or TSV file. Every other cell stays as it was written."""

import re

from wce.io.formats.document import Edit, Refuse
from wce.io.formats.original import Original, Splice
from wce.io.formats.tables.sheets import has_quotes

# After a sign, these make a formula that does something: a function, a call to another program,
# another file or sheet, or nothing but cells and numbers with an operator between them.
_CELL_OR_NUMBER = r"\$?[A-Za-z]{1,3}\$?\d+|\d+(?:\.\d+)?"
_WORKING_FORMULA = re.compile(
    r"[A-Za-z][\w.]*\(|\|.*!|[\]']!\S|\w!\$?[A-Za-z]{1,3}\$?\d"
    r"|^[-+@=\s]+\$?[A-Za-z]{1,3}\$?\d+\s*$"
    rf"|^[-+@=\s]+(?:{_CELL_OR_NUMBER})(?:\s*[-+*/^&]\s*(?:{_CELL_OR_NUMBER}))+\s*$",
    re.DOTALL,
)


def _could_run(edit: Edit) -> bool:
    """A line of dialogue starts with a dash, and is no formula. Nor is a source's own `=>`."""
    text = edit.text.lstrip()
    earlier = (edit.segment.target or "", edit.segment.source or "")
    if text[:1] not in list("=+-@") or edit.text in earlier:
        return False
    is_new_equals = text[0] == "=" and not any(it.startswith("=") for it in earlier)
    return is_new_equals or bool(_WORKING_FORMULA.search(text))


def edited(original: Original, delimiter: str, edits: list[Edit], refuse: Refuse) -> bytes:
    starts, splices = original.line_starts(), list[Splice]()
    is_quoted, between = has_quotes(original.text, delimiter), re.escape(delimiter)
    cell = re.compile(r' *"(?:[^"]|"")*"|' * is_quoted + rf"[^{between}\r\n]*")
    breaks = re.compile(f"[{between}\r\n]")
    # Once one cell has to be quoted, a reader takes every quotation mark for the table's.
    will_be_quoted = is_quoted or any(breaks.search(text) for _, text in edits)
    for edit in original.holdable(edits, refuse):
        segment, text = edit
        if _could_run(edit):
            refuse(segment, f"a spreadsheet would run an edit that starts with {text.lstrip()[0]}")
            continue
        found, lacking = (
            cell.match(original.text, starts[segment.line]),
            segment.place.target_column,
        )
        while lacking and found and original.text.startswith(delimiter, found.end()):
            found, lacking = cell.match(original.text, found.end() + 1), lacking - 1
        assert found
        # A row may stop before its translation.
        old = "" if lacking else found[0]
        written = old if old == segment.target else old.lstrip(" ")
        needs_quotes = breaks.search(text) or (will_be_quoted and '"' in text)
        if needs_quotes or (is_quoted and written.startswith('"')):
            newline = "\r\n" if "\r\n" in written else "\n"
            text = '"{}"'.format(text.replace('"', '""').replace("\n", newline))
        splices.append(Splice(found.end() - len(written), found.end(), delimiter * lacking + text))
    return original.spliced(splices)
