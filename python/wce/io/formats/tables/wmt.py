"""WMT25's table of error spans, which has a row for each system's output of each segment."""

import csv
import io
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from wce._core import Findings
from wce.errors import InputError
from wce.io.files import FilePath, name_of
from wce.io.formats.tables.sheets import Row, column_key, read_book

NAMES = {"source": "source_segment", "target": "hypothesis_segment", "system": "system_id"}
# Together these tell one segment from another.
KEYS = ("source_lang", "target_lang", "set_id", "doc_id", "segment_id")
# And these tell one row from another.
ROW_KEYS = (*KEYS, NAMES["system"])
_SPANS = ("start_indices", "end_indices", "error_types")
_SEVERITIES = {"minor": "minor", "major": "major", "critical": "major"}


def ratings_in(cell: Callable[[str], str], has_text: bool = True) -> list[dict[str, Any]] | None:
    """Gives a row's spans as its one rating, if it has any. `cell` gives a column's text."""
    starts, ends, kinds = (cell(name).lower().split() for name in _SPANS)
    if not len(starts) == len(ends) == len(kinds):
        raise InputError(f"{', '.join(_SPANS)} must have as many values each")
    errors, omissions, length = [], 0, len(cell(NAMES["target"])) if has_text else sys.maxsize
    for start, end, kind in zip(starts, ends, kinds, strict=True):
        if kind in ("no-error", "undecided"):
            continue
        if "missing" in (start, end):
            omissions += 1
        elif kind in _SEVERITIES and start.isdecimal() and end.isdecimal():
            # Published spans may run past the text, and WMT's score cuts them off there.
            places = {"start": min(int(start), int(end), length), "end": min(int(end), length)}
            errors.append(places | {"severity": _SEVERITIES[kind]})
        else:
            raise InputError(f"expected two offsets and a severity, not {start} {end} {kind}"[:120])
    return [{"errors": errors, "omissions": omissions}] if kinds else None


def spans_without_texts(path: FilePath) -> list[tuple[dict[str, str], list[Any]]] | None:
    """Gives each row's cells and errors, if the table is a submission that leaves the texts out."""

    def names_in(rows: list[Row]) -> list[str]:
        return list(map(column_key, rows[0].cells)) if rows else []

    sheets = read_book(path, lambda rows: len(set(_SPANS) & set(names_in(rows)))).sheets
    rows = sheets[0].rows if sheets else []
    header, found = names_in(rows), []
    has_texts = any({*it} <= {*header} for it in (NAMES.values(), ("source", "target")))
    if has_texts or not set(_SPANS) <= set(header):
        return None
    for row in rows[1:]:
        cells = defaultdict(str, zip(header, row.cells, strict=False))
        try:
            if ratings := ratings_in(cells.__getitem__, has_text=False):
                found.append(({name: cells[name] for name in header}, ratings[0]["errors"]))
            elif any(map(str.strip, row.cells)):
                raise InputError("a row has no error_types; is it a submission?")
        except InputError as error:
            raise InputError(error.cause, name_of(path), row.line) from None
    return found


def submission(header: list[str], rows: Iterable[tuple[list[str], Findings]]) -> bytes:
    """Writes each row's own cells, which a submission is matched by, and then its spans."""
    kept = [at for at, name in enumerate(header) if name not in _SPANS]
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerow([*(header[at] for at in kept), *_SPANS])
    for cells, findings in rows:
        spans = [(it.start, it.end, it.severity) for it in findings.marks] or [(-1, -1, "no-error")]
        columns = (" ".join(map(str, column)) for column in zip(*spans, strict=True))
        writer.writerow([*(cells[at] for at in kept), *columns])
    return text.getvalue().encode()
