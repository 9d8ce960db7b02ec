"""Arrow tables of any library, read a bounded batch at a time."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeGuard

from wce import _core
from wce.base.extras import require
from wce.errors import InputError, WceError
from wce.io.chunks import BATCH_HYPOTHESES
from wce.io.pandas_index import with_index_column, without_index_column
from wce.io.parquet import READ_ROWS, is_parquet, parquet_batches


class _BatchSize(NamedTuple):
    hypotheses: int
    # Small chunks are gathered until they have this many.
    enough: int
    # How many more each row counts as, for the memory of its result.
    row_cost: int


_BATCH_SIZE = _BatchSize(BATCH_HYPOTHESES, enough=BATCH_HYPOTHESES // 8, row_cost=4)
# Where all results are held, a batch's memory counts for little, and fewer batches are quicker.
_HELD_BATCH_SIZE = _BatchSize(2 * BATCH_HYPOTHESES, enough=BATCH_HYPOTHESES, row_cost=2)


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def _is_dataset(given: object) -> bool:
    """Hugging Face's datasets give Arrow tables, but have no stream of their own."""
    return hasattr(type(given), "with_format") and hasattr(type(given), "iter")


def is_table(given: object) -> TypeGuard[ArrowTable]:
    """A single column has a stream too, and is read as any iterable is."""
    kind = type(given)
    is_column = (hasattr(kind, "dtype") or hasattr(kind, "type")) and not hasattr(kind, "columns")
    return (
        is_parquet(given)
        or _is_dataset(given)
        or (hasattr(kind, "__arrow_c_stream__") and not is_column)
    )


@contextmanager
def _library_faults() -> Iterator[None]:
    try:
        yield
    except WceError:
        raise
    except (ValueError, TypeError, OSError, NotImplementedError) as error:
        raise InputError(f"the table cannot be read: {' '.join(map(str, error.args))}") from None


def _may_have_index(given: object) -> bool:
    """These are the tables of pandas, and of pyarrow, which may have come from pandas."""
    return hasattr(given, "iloc") or hasattr(given, "replace_schema_metadata")


def with_plain_index(rows: _core.Frame, given: object) -> _core.Frame:
    """For some `rows` of a table. As in pandas, an index that is still a range needs no column."""
    if not _may_have_index(given):
        return rows
    table = without_index_column(require("pyarrow", "parquet").table(rows))
    return _core.Frame.joined(list(tables_in(table)))


def _dataset_parts(dataset: Any) -> Iterator[ArrowTable]:
    parts = dataset.with_format("arrow").iter(READ_ROWS)
    if (first := next(parts, None)) is None:
        first = dataset.features.arrow_schema.empty_table()
    yield first
    yield from parts


def _parts(given: Any, keeps_index: bool, only: str | None) -> Iterator[ArrowTable]:
    with _library_faults():
        if is_parquet(given):
            yield from parquet_batches(given, keeps_index, only)
        elif _is_dataset(given):
            yield from _dataset_parts(given)
        elif keeps_index and _may_have_index(given):
            yield with_index_column(require("pyarrow", "parquet").table(given), 0)
        else:
            yield given


def slices_of(
    given: object, keeps_index: bool = False, only: str | None = None, holds_all: bool = False
) -> Iterator[_core.TableSlice]:
    """Cuts a table into bounded ones. Each stream's first has no rows, and shows its columns.

    If it `keeps_index`, a pandas index is always a column. If `only` one column is needed, a
    file's others may be left out. A caller that `holds_all` its results gets larger ones.
    """
    for part in _parts(given, keeps_index, only):
        with _library_faults():
            # A table that is still being made cannot tell its length.
            stream = _core.TableStream(part.__arrow_c_stream__(), isinstance(part, Sized))
        yield stream.empty()
        while rows := stream.take(*(_HELD_BATCH_SIZE if holds_all else _BATCH_SIZE)):
            yield rows


def tables_in(
    given: object, keeps_index: bool = False, only: str | None = None
) -> Iterator[_core.Frame]:
    """As `slices_of`, for a caller that reads their values itself."""
    return (rows.checked() for rows in slices_of(given, keeps_index, only))
