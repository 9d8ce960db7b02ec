"""A CSV or TSV file that is read a few rows at a time, for a job that only keeps or drops rows.

Its top gives the header and the columns, as for any table. The core then reads the rest.
"""

import codecs
from collections.abc import Iterator
from itertools import islice

from wce import _core
from wce.errors import InputError, warn
from wce.io.chunks import file_chunks, read_raw_lines
from wce.io.files import TABLE_ENDINGS, FilePath, content_suffix, is_path, name_of, names_a_file
from wce.io.formats.document import is_like_key
from wce.io.formats.original import starts_with_mark
from wce.io.formats.tables.columns import (
    FINDINGS,
    MQM_COLUMNS,
    NAMING_HINT,
    Layouts,
    WantedColumns,
)
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.sheets import TOP_ROWS, column_key, delimiter_of, is_spaced, top_rows
from wce.io.inputs import Inputs
from wce.io.layout import names_columns, table_layout


class _Top:
    """What the first lines of a file show of it."""

    def __init__(self, path: FilePath, inputs: Inputs, raw_lines: list[bytes]) -> None:
        layouts, self.raw_lines = Layouts(inputs), raw_lines[:TOP_ROWS]
        lines = [it.decode(errors="replace").rstrip("\r\n") + "\n" for it in self.raw_lines]
        self.delimiter, skipped = delimiter_of(lines, content_suffix(path), layouts.fit)
        self.rows = top_rows(lines[skipped:], 1 + skipped, self.delimiter)
        self.is_spaced = is_spaced(lines[skipped:], self.delimiter)
        self.wanted: WantedColumns = layouts.best(self.rows)
        self.header = self.wanted.header(self.rows)
        self.keys = list(map(column_key, self.header.cells))
        # A name in the header may have line breaks.
        last = self.header.line + "".join(self.header.cells).count("\n")
        self.header_lines = max(skipped, last)

    def place(self, name: str) -> int | None:
        return self.keys.index(column_key(name)) if column_key(name) in self.keys else None

    def is_plain(self) -> bool:
        """Whether each row can be judged by itself. Any other table has to be read whole."""
        wanted, source = self.wanted, self.place(self.wanted.source)
        is_special = any(set(names) <= set(self.keys) for names in (FINDINGS, MQM_COLUMNS))
        is_ambiguous = any(self.keys.count(column_key(it)) > 1 for it in wanted.needed)
        # Only the whole of a catalog shows whether such a source is the key of its message.
        rows = [it.cells for it in self.rows if it.line > self.header.line]
        keys = sum(is_like_key(it[source]) for it in rows if source is not None and it[source:])
        is_catalog = keys > 0 and ("id" in self.keys or 2 * keys > len(rows))
        is_odd = is_special or is_ambiguous or is_catalog or not self.delimiter.isascii()
        return wanted.fit(self.header).has_all and not wanted.system and not is_odd


class StreamedTable:
    """Its `table`, `header_bytes` and `dialect` are known once the first chunk has been read."""

    def __init__(self, path: FilePath, inputs: Inputs, system: str) -> None:
        self._path, self._inputs, self._system = path, inputs, system
        # It has no segments, and is only what a writer needs to know of the columns.
        self.table = Table(name_of(path), [])
        self.header_bytes = b""
        self.dialect: _core.Dialect | None = None

    @classmethod
    def open(cls, inputs: Inputs, system: str) -> "StreamedTable | None":
        """Gives `None` unless the lists are such a table, with no other file beside them."""
        path = inputs.lists
        beside = (inputs.source, inputs.translations, inputs.others, inputs.word_features)
        if not is_path(path) or any(it is not None for it in beside):
            return None
        if inputs.input_format or inputs.list_size or inputs.system_column:
            return None
        is_said = content_suffix(path) in TABLE_ENDINGS or names_columns(inputs)
        if not names_a_file(path):
            return cls(path, inputs, system) if is_said else None
        if not is_said and content_suffix(path) != ".txt":
            return None
        lines = list(islice(read_raw_lines(path), TOP_ROWS))
        top = _Top(path, inputs, lines)
        is_table = top.is_plain() and (is_said or top.place(top.wanted.source) is not None)
        return cls(path, inputs, system) if is_table or (is_said and not lines) else None

    def chunks(self, settings: _core.Settings) -> Iterator[_core.Chunk | None]:
        return file_chunks(self._path, settings, prepare=self._prepare)

    def _prepare(self, stream: _core.Stream) -> bool:
        lines = stream.raw_lines(sentences=False, peeks=True)
        if len(lines) < TOP_ROWS and not stream.ended:
            return False
        top, name = _Top(self._path, self._inputs, lines), name_of(self._path)
        self.table.delimiter = top.delimiter
        if not top.header.cells:
            return True
        wanted = top.wanted
        if not wanted.fit(top.header).has_all:
            raise InputError(f"{wanted.lacking(top.header)}; {NAMING_HINT}", name, top.header.line)
        if top.place(wanted.source) is None:
            warn(f"{name}: no column is named 'source'; name it with --source-column")
        outputs = [top.keys.index(column_key(it)) for it in (wanted.target, *wanted.engines)]
        self.dialect = _core.Dialect(
            table_layout(self._inputs, self._system),
            delimiter=top.delimiter,
            is_spaced=top.is_spaced,
            header_lines=top.header_lines,
            width=len(top.keys),
            source=top.place(wanted.source),
            outputs=outputs,
            metadata=[top.keys.index(column_key(it)) for it in wanted.metadata.values()],
        )
        stream.read_as_table(self.dialect)
        table = self.table
        table.header, table.target_at = top.header.cells, outputs[0]
        table.has_header, table.has_mark = top.header.line > 0, starts_with_mark(self._path)
        self.header_bytes = b"".join([codecs.BOM_UTF8 * table.has_mark, *lines[: top.header_lines]])
        return True
