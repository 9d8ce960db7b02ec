"""The rows of a CSV, TSV or XLSX file that go with a batch, as its bytes or as its cells."""

import codecs
from functools import cached_property
from itertools import compress

from wce import _core
from wce.base.arrays import Bools
from wce.errors import InputError
from wce.io.chunks import read_raw_lines
from wce.io.files import FilePath, names_a_file
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.sheets import Row
from wce.io.formats.tables.streamed import StreamedTable


class TableRows:
    """Of a table that has been read whole."""

    def __init__(self, table: Table, path: FilePath) -> None:
        self.table, self._path = table, path

    def is_written_as(self, ending: str) -> bool:
        """Whether a file with this ending can have the same bytes. A pipe is not read twice."""
        return names_a_file(self._path) and self._has_delimiter_of(ending)

    def _has_delimiter_of(self, ending: str) -> bool:
        delimiter = self.table.delimiter
        return bool(delimiter) and ending == (".tsv" if delimiter == "\t" else ".csv")

    @cached_property
    def _lines(self) -> list[bytes]:
        return list(read_raw_lines(self._path))

    @property
    def header_bytes(self) -> bytes:
        lines = self._lines[: self.table.header_lines]
        return b"".join([codecs.BOM_UTF8 * self.table.has_mark, *lines])

    def _rows(self, batch: _core.Batch) -> list[Row]:
        return list(map(self.table.row, batch.ids(), batch.systems()))

    def raw(self, batch: _core.Batch) -> list[bytes]:
        return [
            b"".join(self._lines[it.line - 1 : it.line - 1 + it.line_count])
            for it in self._rows(batch)
        ]

    def cells(self, batch: _core.Batch, chosen: Bools) -> list[list[str]]:
        return [row.cells for row in compress(self._rows(batch), chosen.tolist())]


class StreamedRows(TableRows):
    """Of a table that is read a few rows at a time. Its batches have their own bytes."""

    def __init__(self, streamed: StreamedTable) -> None:
        self.table, self._streamed = streamed.table, streamed

    def is_written_as(self, ending: str) -> bool:
        return self._has_delimiter_of(ending)

    @property
    def header_bytes(self) -> bytes:
        return self._streamed.header_bytes

    def raw(self, batch: _core.Batch) -> list[bytes]:
        return batch.raw_rows("main") or []

    def cells(self, batch: _core.Batch, chosen: Bools) -> list[list[str]]:
        return list(map(self._cells, compress(self.raw(batch), chosen.tolist())))

    def _cells(self, row: bytes) -> list[str]:
        """A row that has no cells to speak of is kept whole, in the first."""
        assert self._streamed.dialect
        try:
            cells = self._streamed.dialect.cells(row)
        except InputError:
            cells = [row.decode(errors="replace").rstrip("\r\n")]
        width = len(self.table.header)
        return (cells + [""] * width)[:width]
