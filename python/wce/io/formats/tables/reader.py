"""Reads a table with a row for each segment, and keeps its other columns."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias
from unicodedata import normalize

from wce.errors import InputError, warn
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Edit, Editable, Output, Refuse, Segment
from wce.io.formats.original import decoded, starts_with_mark
from wce.io.formats.tables import text_editor, wmt
from wce.io.formats.tables.columns import FINDINGS, MQM_COLUMNS, NAMING_HINT, Layouts, WantedColumns
from wce.io.formats.tables.sheets import Book, Formula, Row, Sheet, column_key, read_book
from wce.io.inputs import Inputs

_NOTE_COLUMNS = ("context", "description", "note", "notes", "comment", "comments")
# A column's name as it is compared, and its number among those of that name.
Key: TypeAlias = tuple[str, int]
_SHEET: Key = ("sheet", -1)


@dataclass
class Table(Editable):
    """Each segment's `place` is its `Row`, with a cell for each name of the `header`."""

    header: list[str] = field(default_factory=list)
    target_at: int = 0
    delimiter: str | None = None
    # A table without one has its columns' numbers as their names.
    has_header: bool = True
    # The lines before its first row.
    header_lines: int = 0
    # Whether it starts with a byte-order mark, as Excel needs.
    has_mark: bool = False
    # What the file holds that a queue would not.
    extras: list[str] = field(default_factory=list)
    # Whether each output has its own row. A segment's `place` then has a `Row` for each engine.
    is_long: bool = False
    # The places in the `header` of the columns that a workbook hides, unless they are judged.
    hidden: frozenset[int] = frozenset()
    # For each sheet that shows and may hold translations, but was left out, why it was.
    unread: dict[str, str] = field(default_factory=dict)

    @property
    def target_column(self) -> str:
        return self.header[self.target_at]

    def edited(self, content: bytes, edits: list[Edit], refuse: Refuse) -> bytes:
        if self.delimiter:
            return text_editor.edited(decoded(content, self.name), self.delimiter, edits, refuse)
        from wce.io.formats.tables import workbook_editor

        return workbook_editor.edited(self.name, content, edits, refuse)

    @cached_property
    def _places(self) -> dict[int | str, Any]:
        return {segment.id: segment.place for segment in self.segments}

    def row(self, id: int | str, system: str | None) -> Row:
        found: Row = self._places[id][system] if self.is_long else self._places[id]
        return found

    def targets(self) -> list[Segment]:
        if not self.is_long:
            return super().targets()
        return [
            replace(it, system=name, target=row.cells[self.target_at], line=row.line, place=row)
            for it in self.segments
            for name, row in it.place.items()
        ]

    def cell(self, row: Row, name: str) -> str:
        return row.cells[self.header.index(name)] if name in self.header else ""


class KeyedRow(NamedTuple):
    row: Row
    cells: dict[Key, str]
    # In a workbook, the column that each of the cells is in.
    columns: list[int] | None = None

    def cell_name(self, name: str) -> str:
        """As a spreadsheet has it, such as `B2`."""
        from xlsxwriter.utility import xl_rowcol_to_cell

        at = list(self.cells).index((column_key(name), 0))
        return str(xl_rowcol_to_cell(self.row.line - 1, self.columns[at] if self.columns else at))

    def text(self, name: str) -> str:
        return self.cells.get((column_key(name), 0), "")


class _Reader:
    def __init__(self, file: str, wanted: WantedColumns) -> None:
        self.file, self.wanted = file, wanted
        self.source, self.target, self.system = wanted.source, wanted.target, wanted.system
        self.engines, self.needed = wanted.engines, wanted.needed
        # Each with its name as written.
        self.columns = dict[Key, str]()
        self.extras, self.hidden, self.unread = list[str](), set[Key](), dict[str, str]()

    def header(self, sheet: Sheet) -> Row:
        return self.wanted.header(sheet.rows, sheet.columns)

    def usable_sheets(self, book: Book) -> list[Sheet]:
        """The sheets that show and have the columns. Any other that comes close gets a warning."""
        usable, causes = list[Sheet](), list[str]()
        for sheet in book.sheets:
            header = self.header(sheet)
            fit = self.wanted.fit(header)
            if fit.has_all and not sheet.is_hidden:
                usable.append(sheet)
            elif fit.names_found or (fit.width > 1 and len(sheet.rows) > 1 and not sheet.is_hidden):
                cause = "it is hidden" if sheet.is_hidden else self.wanted.lacking(header)
                causes.append(f"the sheet {sheet.name!r} is left out, since {cause}")
                self.unread |= {} if sheet.is_hidden else {sheet.name: cause}
            elif sheet.rows:
                self.extras.append(f"the sheet {sheet.name!r}")
        if not usable:
            best = max(map(self.header, book.sheets), key=self.wanted.fit, default=Row(1, 1, []))
            if self.wanted.fit(best).has_all or not "".join(best.cells).strip():
                raise InputError(causes[0] if causes else "it is empty", self.file)
            raise InputError(f"{self.wanted.lacking(best)}; {NAMING_HINT}", self.file, best.line)
        for cause in causes:
            warn(f"{self.file}: {cause}")
        return usable

    def keyed_rows(self, sheet: Sheet, is_delimited: bool) -> list[KeyedRow]:
        header, counts, keys = self.header(sheet), Counter[str](), list[Key]()
        for name in map(column_key, header.cells):
            keys.append((name, counts[name]))
            counts[name] += 1
        for name in (self.source, *self.needed):
            if counts[column_key(name)] > 1:
                raise InputError(f"two columns are named {name!r}", self.file, header.line)
        judged = {(column_key(name), 0) for name in (self.source, *self.needed)}
        self.hidden |= {keys[at] for at in sheet.hidden_columns} - judged
        is_queue, found = all(counts[it] for it in FINDINGS), list[KeyedRow]()
        added = [*FINDINGS, "suggestions", *["row"] * (keys[-1] == ("row", 0))]
        target_at = keys.index((column_key(self.target), 0))
        target_column = sheet.columns[target_at] if sheet.columns else target_at
        for row in sheet.rows:
            cells = row.cells
            if (header.line and cells == header.cells) or not "".join(cells).strip():
                continue
            if row.line < header.line:
                self.extras.append("the rows above the header")
                continue
            if "".join(cells[len(keys) :]).strip():
                cause = f"{len(cells)} cells under {len(keys)} names; does a text lack its quotes?"
                raise InputError(cause, self.file, row.line)
            if is_queue and is_delimited:
                cells = [it.removeprefix("'") for it in cells]
            # A queue that is reviewed again keeps the numbers that its rows had at first.
            if is_queue and "row" in added and cells[-1].isdecimal():
                row = row._replace(number=int(cells[-1]))
            row = row._replace(sheet=sheet.name, target_column=target_column)
            by_key = dict(zip(keys, cells, strict=False)) | {_SHEET: sheet.name}
            found.append(KeyedRow(row, by_key, sheet.columns))
        for key, name in zip(keys, header.cells, strict=True):
            is_used = key[0] or any(it.cells.get(key) for it in found)
            if is_used and not (is_queue and key[0] in added):
                self.columns.setdefault(key, name)
        return found

    def has_text(self, keyed: KeyedRow) -> bool:
        """A row without any is a total, a heading or a note."""
        names = {self.source, *self.needed} - set(self.wanted.metadata.values())
        return any(keyed.text(name).strip() for name in names)

    def segment(self, id: int | str, keyed: KeyedRow) -> Segment:
        for name in (self.source, *self.needed):
            if isinstance(formula := keyed.text(name), Formula):
                cause = f"the formula {formula:.80} has no stored value in {keyed.cell_name(name)}"
                cause += "; save the file from Excel"
                raise InputError(cause, self.file, keyed.row.line)
        has_target = (column_key(self.target), 0) in keyed.cells and self.has_text(keyed)
        notes = (keyed.text(name) for name in _NOTE_COLUMNS if (name, 0) not in self.hidden)
        return Segment(
            id,
            keyed.row.line,
            keyed.text(self.source) if (column_key(self.source), 0) in self.columns else None,
            keyed.text(self.target) if has_target else None,
            [Output(self.columns[column_key(it), 0], keyed.text(it)) for it in self.engines],
            place=keyed.row._replace(cells=[keyed.cells.get(key, "") for key in self.columns]),
            notes=list(filter(str.strip, notes)),
            metadata={field: str(keyed.text(name)) for field, name in self.wanted.metadata.items()},
        )

    def pooled(self, rows: list[KeyedRow], segments: list[Segment], system: str) -> list[Segment]:
        """Joins the rows of each segment. An engine that comes again starts another pool."""
        names = [name for name in wmt.KEYS if (name, 0) in self.columns]
        # An id that is each row's own does not name a segment.
        names += ["id"] if 1 < len({keyed.text("id") for keyed in rows}) < len(rows) else []
        pools, seen = dict[object, Segment](), Counter[object]()
        for keyed, own in zip(rows, segments, strict=True):
            if own.target is None:
                continue
            if not (engine := keyed.text(system).strip()):
                raise InputError(f"the row names no engine in {system!r}", self.file, own.line)
            try:
                ratings = wmt.ratings_in(keyed.text)
            except InputError as error:
                raise InputError(error.cause, self.file, own.line) from None
            id = "/".join(keyed.text(name) for name in names)
            # Engines' exports spell one source with other spaces, case and punctuation.
            key = id, re.sub(r"\W", "", normalize("NFKC", own.source or "").casefold())
            seen[key, engine] += 1
            row, pool = own.place, pools.setdefault((key, seen[key, engine]), own)
            if pool is own:
                own.id, own.place = id or len(pools) - 1, {}
                own.system, own.ratings = engine, ratings
                own.group, own.source_language, own.target_language = (
                    keyed.text(name) or None for name in ("doc_id", "source_lang", "target_lang")
                )
            else:
                pool.others.append(Output(engine, own.target, ratings=ratings))
            pool.place[engine] = row
        return list(pools.values())


def read(path: FilePath, inputs: Inputs) -> Table:
    file = name_of(path)
    layouts = Layouts(inputs)
    book = read_book(path, layouts.fit)
    reader = _Reader(file, layouts.best(book.sheets[0].rows if book.sheets else []))
    sheets = reader.usable_sheets(book)
    rows = [row for sheet in sheets for row in reader.keyed_rows(sheet, bool(book.delimiter))]
    if all((name, 0) in reader.columns for name in MQM_COLUMNS):
        raise InputError("an MQM table must start with its header, and have tabs", reader.file)
    if len(sheets) > 1:
        reader.columns[_SHEET] = "sheet"
    if (column_key(reader.source), 0) not in reader.columns and inputs.source is None:
        warn(f"{reader.file}: no column is named 'source'; name it with --source-column")
    ids = [row.text("id").strip() for row in rows]
    is_named = any(ids)
    segments = [
        reader.segment((ids[at] or f"line {keyed.row.line}") if is_named else at, keyed)
        for at, keyed in enumerate(rows)
    ]
    if reader.system:
        segments = reader.pooled(rows, segments, reader.system)
    header = reader.header(sheets[0])
    target_key = (column_key(reader.target), 0)
    return Table(
        reader.file,
        segments,
        has_ids=all(id for id, row in zip(ids, rows, strict=True) if reader.has_text(row)),
        system=reader.columns[target_key] if reader.engines else None,
        header=list(reader.columns.values()),
        target_at=list(reader.columns).index(target_key),
        delimiter=book.delimiter,
        has_header=header.line > 0,
        header_lines=header.line + header.line_count - 1,
        is_long=bool(reader.system),
        has_mark=starts_with_mark(path),
        extras=list(dict.fromkeys(book.extras + reader.extras)),
        hidden=frozenset(at for at, key in enumerate(reader.columns) if key in reader.hidden),
        unread=reader.unread,
    )
