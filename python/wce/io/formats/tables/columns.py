"""Finds a table's header, and in it the columns that are to be read."""

from collections import Counter
from typing import NamedTuple

from wce.errors import OptionError
from wce.io.formats.tables import wmt
from wce.io.formats.tables.sheets import TOP_ROWS, Row, column_key
from wce.io.inputs import Inputs
from wce.io.layout import column_name, engine_columns, metadata_columns

# What a queue adds. A table that has them all is one, and gets them anew.
FINDINGS = ("risk", "expected_penalty", "issues", "doubtful")
MQM_COLUMNS = ("seg_id", "rater", "category", "severity")
NAMING_HINT = (
    "name them with --source-column, --target-column and --with-column, "
    "or give their numbers if there is no header"
)


class HeaderFit(NamedTuple):
    """How well a row would do as the header. The greatest is best."""

    has_all: bool
    names_found: int
    # Where no name is found, the widest row makes the most helpful message.
    width: int


class WantedColumns:
    """The names of the columns that are read, by their roles."""

    def __init__(self, inputs: Inputs, usual: dict[str, str]) -> None:
        """`usual` has the names of the columns that the `inputs` do not name."""
        named_source = column_name(inputs.source_column)
        self.source = named_source or usual["source"]
        self.target = column_name(inputs.target_column) or usual["target"]
        self.system = column_name(inputs.system_column) or usual.get("system")
        self.engines, self.metadata = engine_columns(inputs), metadata_columns(inputs)
        if self.system and self.engines:
            raise OptionError("engines have a column each, or a row each; leave out --with-column")
        if column_key(self.source) in map(column_key, [self.target, *self.engines]):
            raise OptionError(f"the column {self.source!r} is the source, and no translation of it")
        self.needed = [*filter(None, [named_source, self.system]), self.target, *self.engines]
        self.needed += self.metadata.values()

    def fit(self, row: Row) -> HeaderFit:
        keys = set(map(column_key, row.cells)) - {""}
        found = sum(column_key(it) in keys for it in {self.source, *self.needed})
        has_all = all(column_key(it) in keys for it in self.needed)
        return HeaderFit(has_all, found, 0 if found else len(keys))

    def header(self, rows: list[Row], columns: list[int] | None = None) -> Row:
        """The best of the top rows. If columns are wanted by number, it is made up, on line 0.

        A workbook's rows have only the `columns` that are not empty.
        """
        top = [row for row in rows[:TOP_ROWS] if "".join(row.cells).strip()]
        if not top:
            return Row(1, 1, [])
        # A header may well have numbers as its names, as pandas writes one for an array.
        if not all(map(str.isdecimal, self.needed)) or self.fit(top[0]).has_all:
            return max(top, key=self.fit)
        # A row with too many cells or too few must not set the width.
        widths = Counter(len(row.cells) for row in top)
        least = max(map(int, self.needed))
        width = max(widths, key=lambda it: (it >= least, widths[it], -it))
        return Row(0, 0, [str(at + 1) for at in columns or range(width)])

    def lacking(self, header: Row) -> str:
        missing = next(
            it for it in self.needed if column_key(it) not in map(column_key, header.cells)
        )
        if not header.line:
            return f"there is no column {missing}, since they count from 1 to {header.cells[-1]}"
        has = [repr(it[:40]) for it in header.cells if it.strip()]
        return f"no column is named {missing!r}, among {', '.join(has[:20])}"


class Layouts:
    """The ways in which a table may name its columns: ours, and WMT's."""

    def __init__(self, inputs: Inputs) -> None:
        self._all = [WantedColumns(inputs, {"source": "source", "target": "target"})]
        self._all += [] if inputs.with_columns else [WantedColumns(inputs, wmt.NAMES)]

    def best(self, rows: list[Row]) -> WantedColumns:
        return max(self._all, key=lambda wanted: wanted.fit(wanted.header(rows)))

    def fit(self, rows: list[Row]) -> HeaderFit:
        wanted = self.best(rows)
        return wanted.fit(wanted.header(rows))
