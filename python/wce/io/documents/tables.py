"""Reads a table with a row for each segment, and keeps its other columns."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from wce import _core
from wce.errors import InputError, WceWarning
from wce.io.chunks import read_lines
from wce.io.documents.document import Document, Segment
from wce.io.files import FilePath, content_suffix, name_of, names_a_file
from wce.io.inputs import Inputs
from wce.io.sheets import TOP_ROWS, Row, Sheet, read_sheets, text_of

# What a queue adds. A table that has them all is one, and gets them anew.
FINDINGS = ("risk", "expected_penalty", "issues", "doubtful")


@dataclass
class Table(Document):
    header: list[str] = field(default_factory=list)
    target_at: int = 0
    delimiter: str | None = None


def _key(cell: Any) -> str:
    return " ".join(text_of(cell).split()).casefold()


def _is_lists(path: FilePath, inputs: Inputs) -> bool:
    """Lists were read whatever their name, before tables were."""
    if content_suffix(path) == ".xlsx" or inputs.target_column:
        return False
    # A pipe could not be read a second time.
    if inputs.input_format or inputs.list_size or not names_a_file(path):
        return True
    top = [f"{line}\n" for line in islice(read_lines(path), TOP_ROWS) if line.strip()]
    has_header = any(re.search(r'(^|[,;\t])[\s"]*target[\s"]*([,;\t]|$)', it, re.I) for it in top)
    return _core.is_lists("".join(top[:1] if has_header else top))


class _Reader:
    def __init__(self, file: str, inputs: Inputs) -> None:
        self.file, self.engines = file, list(inputs.with_columns or ())
        self.source, self.target = (
            inputs.source_column or "source",
            inputs.target_column or "target",
        )
        self.needed = [*filter(None, [inputs.source_column]), self.target, *self.engines]
        # Each column's name and its number among those of that name, with the name as written.
        self.columns = dict[tuple[str, int], str]()

    def fit(self, row: Row) -> tuple[bool, int, int]:
        """The best row is the header."""
        keys = set(map(_key, row[1])) - {""}
        found = sum(_key(it) in keys for it in {self.source, *self.needed})
        return all(_key(it) in keys for it in self.needed), found, 0 if found else len(keys)

    def header(self, rows: list[Row]) -> Row:
        return max(rows[:TOP_ROWS], key=self.fit, default=(1, []))

    def refusal(self, header: Row) -> InputError:
        has = [text_of(it)[:40] for it in header[1] if _key(it)]
        if not has:
            return InputError("it is empty", self.file)
        missing = next(it for it in self.needed if _key(it) not in map(_key, header[1]))
        return InputError(
            f"no column is named {missing!r}, among {', '.join(map(repr, has[:20]))}; name them "
            "with --source-column, --target-column and --with-column",
            self.file,
            header[0],
        )

    def rows(self, sheet: Sheet) -> list[tuple[int, dict[tuple[str, int], Any]]]:
        (first, names), counts, keys = self.header(sheet.rows), Counter[str](), []
        for name in names:
            keys.append((_key(name), counts[_key(name)]))
            counts[_key(name)] += 1
        for name in (self.source, *self.needed):
            if counts[_key(name)] > 1:
                raise InputError(f"two columns are named {name!r}", self.file, first)
        is_queue, found = all(counts[it] for it in FINDINGS), []
        for line, cells in sheet.rows:
            texts = [text_of(it).strip() for it in cells]
            if line <= first or not any(texts) or cells == names:
                continue
            if any(texts[len(names) :]):
                cause = f"{len(cells)} cells under {len(names)} names; does a text lack its quotes?"
                raise InputError(cause, self.file, line)
            if is_queue and sheet.delimiter:
                cells = [it.removeprefix("'") for it in cells]
            found.append((line, dict(zip(keys, cells, strict=False))))
        for key, name in zip(keys, names, strict=True):
            is_used = key[0] or any(cells.get(key, "") != "" for _, cells in found)
            if is_used and not (is_queue and key[0] in FINDINGS):
                self.columns.setdefault(key, text_of(name))
        return found

    def segment(self, id: int | str, line: int, cells: dict[tuple[str, int], Any]) -> Segment:
        def text(name: str) -> str:
            return text_of(cells.get((_key(name), 0), ""))

        others = [(self.columns[_key(it), 0], text(it)) for it in self.engines]
        own = [cells.get(it, "") for it in self.columns]
        is_whole = (_key(self.target), 0) in cells and self.has_text(cells)
        target = text(self.target) if is_whole else None
        return Segment(id, line, text(self.source) or None, target, others, None, own)

    def has_text(self, cells: dict[tuple[str, int], Any]) -> bool:
        """A row without any is a total, a heading or a note."""
        return any(
            text_of(cells.get((_key(it), 0), "")).strip() for it in (self.source, *self.needed)
        )


def read(path: FilePath, inputs: Inputs) -> Table | None:
    if _is_lists(path, inputs):
        return None
    reader = _Reader(name_of(path), inputs)
    every = read_sheets(path, lambda rows: reader.fit(reader.header(rows)))
    sheets = [it for it in every if reader.fit(reader.header(it.rows))[0]]
    if not sheets:
        raise reader.refusal(reader.header([reader.header(it.rows) for it in every]))
    for sheet in every:
        fits, columns, _ = reader.fit(reader.header(sheet.rows))
        if columns and not fits:
            cause = reader.refusal(reader.header(sheet.rows)).cause.partition(";")[0]
            message = f"{reader.file}: the sheet {sheet.name!r} is left out, since {cause}"
            warnings.warn(message, WceWarning, stacklevel=2)
    rows = [(sheet.name, *row) for sheet in sheets for row in reader.rows(sheet)]
    if all((it, 0) in reader.columns for it in ("seg_id", "rater", "category", "severity")):
        cause = "an MQM table must start with its header, and have tabs and no quotes around cells"
        raise InputError(cause, reader.file)
    if len(sheets) > 1:
        reader.columns["sheet", -1] = "sheet"
    if (_key(reader.source), 0) not in reader.columns and inputs.source is None:
        message = f"{reader.file}: no column is named 'source'; name it with --source-column"
        warnings.warn(message, WceWarning, stacklevel=2)
    ids = [text_of(cells.get(("id", 0), "")).strip() for *_, cells in rows]
    has_ids = all(id for id, (*_, cells) in zip(ids, rows, strict=True) if reader.has_text(cells))
    is_named = any(ids)
    segments = [
        reader.segment(
            (ids[at] or f"line {line}") if is_named else at, line, cells | {("sheet", -1): sheet}
        )
        for at, (sheet, line, cells) in enumerate(rows)
    ]
    header, target_at = (
        [*reader.columns.values()],
        [*reader.columns].index((_key(reader.target), 0)),
    )
    system = header[target_at] if reader.engines else None
    return Table(reader.file, segments, has_ids, system, header, target_at, sheets[0].delimiter)
