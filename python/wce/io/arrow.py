"""Arrow tables and Parquet files, in and out, a bounded batch at a time."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO, Protocol, TypeGuard

from wce import _core
from wce.base.extras import require
from wce.errors import InputError, WceError
from wce.io.files import content_suffix, is_path, name_of, reading

_BATCH_HYPOTHESES = 8192
_READ_ROWS = 1024
# Of a Parquet file as it is encoded. Rows of deep lists are large, so fewer are read at a time.
_READ_BYTES = 1 << 19
_ROW_GROUP_BYTES = 1 << 24


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def is_parquet(given: object) -> bool:
    return is_path(given) and content_suffix(given) == ".parquet"


def _is_dataset(given: object) -> bool:
    """Hugging Face's datasets give Arrow tables, but have no stream of their own."""
    return hasattr(type(given), "with_format") and hasattr(type(given), "iter")


def is_table(given: object) -> TypeGuard[ArrowTable]:
    """A single column has a stream too, and is read as any iterable is."""
    kind = type(given)
    is_column = hasattr(kind, "dtype") or hasattr(kind, "type")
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


def _rows_to_read(metadata: Any) -> int:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    size = sum(group.total_byte_size for group in groups)
    return max(1, min(_READ_ROWS, int(_READ_BYTES * metadata.num_rows // max(size, 1))))


def _parts(given: Any) -> Iterator[ArrowTable]:
    if is_parquet(given):
        parquet = require("pyarrow.parquet", "parquet")
        with reading(given) as (file, _), _library_faults():
            source = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            if not source.metadata.num_rows:
                raise InputError("it is empty", name_of(given))
            for part in source.iter_batches(_rows_to_read(source.metadata), use_threads=False):
                part.validate(full=True)
                yield part
    elif _is_dataset(given):
        yield from given.with_format("arrow").iter(_READ_ROWS)
    else:
        yield given


def tables_in(given: object) -> Iterator[_core.Frame]:
    """Cuts a table into bounded ones. Each stream's first has no rows, and shows its columns."""
    for part in _parts(given):
        with _library_faults():
            stream = _core.TableStream(part.__arrow_c_stream__())
        yield stream.empty()
        while rows := stream.take(_BATCH_HYPOTHESES):
            yield rows


def write_parquet(tables: Iterable[_core.Frame], file: BinaryIO) -> None:
    """Writes tables with the same columns, in row groups of a bounded size."""
    arrow, parquet = (require(module, "parquet") for module in ("pyarrow", "pyarrow.parquet"))
    writer, waiting, size = None, list[Any](), 0
    with ExitStack() as stack:
        for table in map(arrow.table, tables):
            writer = writer or stack.enter_context(parquet.ParquetWriter(file, table.schema))
            waiting.append(table)
            size += table.nbytes
            if size > _ROW_GROUP_BYTES:
                writer.write_table(arrow.concat_tables(waiting))
                waiting, size = [], 0
        if writer and waiting:
            writer.write_table(arrow.concat_tables(waiting))
