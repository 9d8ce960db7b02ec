"""Tables with a row for each hypothesis, whose rows are brought together into lists."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain, islice

from wce import _core
from wce.errors import InputError, OptionError
from wce.io.arrow import is_table, tables_in
from wce.io.chunks import BATCH_HYPOTHESES, read_lines
from wce.io.files import JSON_ENDINGS, content_suffix, is_path, names_a_file
from wce.io.formats import open_document
from wce.io.formats.tables.reader import Table
from wce.io.inputs import Inputs
from wce.io.parquet import READ_ROWS

# A stream cannot be read twice, so this many of its first rows say whether it is in order.
_OPENING_ROWS = 1 << 18


def _distinct_names(header: list[str]) -> list[str]:
    """A spreadsheet may have two columns of one name, and an object may not."""
    return [f"{it} {at + 1}" if it in header[:at] else it for at, it in enumerate(header)]


def _json_of(row: object, line: int) -> str:
    if not isinstance(row, Mapping):
        cause = f"with a list column, each row must be a dict, not {type(row).__name__}"
        raise InputError(cause, None, line)
    return json.dumps(dict(row), ensure_ascii=False, default=str)


class GroupedRows:
    """The rows of Arrow, Parquet, JSON Lines, a spreadsheet or some dicts, in whole lists.

    All but the first two are held as lines of JSON. `table` is the spreadsheet, if it is one.
    """

    def __init__(self, inputs: Inputs, settings: _core.Settings) -> None:
        self._given, self._column, self._settings = inputs.lists, str(inputs.list_column), settings
        if inputs.with_columns:
            raise OptionError(
                "hypotheses have a column each, or a row each; leave out --with-column"
            )
        self.table: Table | None = None
        is_text = is_path(self._given) and not is_table(self._given)
        if is_text and not (
            content_suffix(self._given) in JSON_ENDINGS or inputs.input_format == "jsonl"
        ):
            found = open_document(self._given, inputs._with(system_column=None), insists=True)
            if not isinstance(found, Table) or found.is_long:
                raise OptionError("--list-column needs a table with a row for each hypothesis")
            self.table = found

    def _json_rows(self) -> Iterator[tuple[int, str]]:
        if self.table:
            names, rows = (
                _distinct_names(self.table.header),
                (it.place for it in self.table.segments),
            )
            return (
                (it.line, _json_of(dict(zip(names, it.cells, strict=True)), it.line)) for it in rows
            )
        if is_path(self._given):
            return (it for it in enumerate(read_lines(self._given), 1) if it[1].strip())
        return ((line, _json_of(row, line)) for line, row in enumerate(self._given, 1))

    def _frames(self, keeps_index: bool = False, only: str | None = None) -> Iterator[_core.Frame]:
        """The rows as they come. There is at least one frame."""
        if is_table(self._given):
            line = 1
            for frame in tables_in(self._given, keeps_index, only):
                yield frame._numbered(line)
                line += len(frame)
        else:
            rows = self._json_rows()
            yield _core.Frame._of_json([])
            while some := list(islice(rows, READ_ROWS)):
                yield _core.Frame._of_json(some)

    def _kept_in_order(
        self, frames: Iterable[_core.Frame], order: _core.ListOrder
    ) -> Iterator[_core.Frame]:
        for frame in frames:
            if line := order.first_stray(frame):
                cause = (
                    "its list has come before, in a stream that began with each list in one piece; "
                    f"sort it by {self._column!r}, or give it as a file or a whole table"
                )
                raise InputError(cause, None, line)
            yield frame

    def _opened(self, keeps_index: bool) -> tuple[Iterator[_core.Frame], bool]:
        """Gives the rows, and whether those of each list are together."""
        frames, order = self._frames(keeps_index), _core.ListOrder(self._column, self._settings)
        if self.table or (isinstance(self._given, Sized) and not is_path(self._given)):
            # It is in memory already, so to hold its rows costs little.
            return frames, False
        if names_a_file(self._given) or (is_path(self._given) and os.path.isdir(self._given)):
            return frames, not any(map(order.first_stray, self._frames(only=self._column)))
        opening, rows = list[_core.Frame](), 0
        for frame in frames:
            opening.append(frame)
            if (rows := rows + len(frame)) >= _OPENING_ROWS:
                break
        # If every source's first sample comes before any second, the lists seem to have one row.
        if any(map(order.first_stray, opening)) or 2 * order.lists > rows:
            return chain(opening, frames), False
        return chain(opening, self._kept_in_order(frames, order)), True

    def frames(self, keeps_index: bool) -> Iterator[_core.Frame]:
        """Gives whole lists, in the order of their first rows. The first frame has no rows."""
        frames, is_in_order = self._opened(keeps_index)
        grouper, first = _core.Grouper(self._column, self._settings), next(frames)
        yield first._without_lists()
        for frame in filter(None, chain([first], frames)):
            grouper.add(frame)
            while is_in_order and (lists := grouper.take(BATCH_HYPOTHESES, has_ended=False)):
                yield lists
        while lists := grouper.take(BATCH_HYPOTHESES, has_ended=True):
            yield lists
