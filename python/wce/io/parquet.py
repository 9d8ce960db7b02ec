"""Parquet files, and folders of them, in and out."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from wce.base.extras import require
from wce.errors import InputError
from wce.io.files import FilePath, content_suffix, is_path, name_of, reading
from wce.io.pandas_index import with_index_column

READ_ROWS = 1024
# Of a Parquet file as it is encoded. Rows of deep lists are large, so fewer are read at a time.
_READ_BYTES = 1 << 19
# The same for the items of lists. A token's id is encoded in a byte or two, and takes many times
# that while it is decoded.
_READ_ITEMS = 1 << 17
_ROW_GROUP_BYTES = 1 << 24
# pyarrow names these otherwise when it writes them than when it reads them.
_CODEC_NAMES = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}


def parts_of(folder: FilePath) -> list[Path]:
    """The Parquet files below a folder, with `part-2` before `part-10`.

    Writers hide their own notes and unfinished work under names that start with `_` or a dot.
    """

    def order(path: Path) -> list[object]:
        return [int(it) if at % 2 else it for at, it in enumerate(re.split(r"(\d+)", str(path)))]

    found = (it for it in Path(folder).rglob("*.[pP][aA][rR][qQ][uU][eE][tT]") if it.is_file())
    shown = (it for it in found if not any(n[0] in "._" for n in it.relative_to(folder).parts))
    return sorted(shown, key=order)


def is_parquet(given: object) -> bool:
    if not is_path(given):
        return False
    return content_suffix(given) == ".parquet" or (os.path.isdir(given) and bool(parts_of(given)))


def _rows_to_read(metadata: Any) -> int:
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    lists = [at for at, column in enumerate(metadata.schema) if column.max_repetition_level]
    size = sum(group.total_byte_size for group in groups)
    items = sum(group.column(at).num_values for group in groups for at in lists)
    share = min(_READ_BYTES / max(size, 1), _READ_ITEMS / max(items, 1))
    return max(1, min(READ_ROWS, int(share * metadata.num_rows)))


def _file_batches(path: FilePath, keeps_index: bool, only: str | None = None) -> Iterator[Any]:
    """The first has no rows, and shows the columns."""
    arrow, parquet = (require(module, "parquet") for module in ("pyarrow", "pyarrow.parquet"))
    with reading(path) as (file, _):
        source, count = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False), 0
        # pyarrow takes a dot in a name for the path to a struct's field.
        names = [only] if only and only in source.schema_arrow.names and "." not in only else None
        size = READ_ROWS if names else _rows_to_read(source.metadata)
        batches = source.iter_batches(size, columns=names, use_threads=False)
        # pyarrow imports pandas to convert Python's lists, even empty ones, and that takes 30 MB.
        columns = [arrow.nulls(0, field.type) for field in source.schema_arrow]
        empty = arrow.RecordBatch.from_arrays(columns, schema=source.schema_arrow)
        yield with_index_column(empty, 0) if keeps_index else empty
        for batch in batches:
            yield with_index_column(batch, count) if keeps_index else batch
            count += len(batch)


def _folder_batches(folder: FilePath, keeps_index: bool) -> Iterator[Any]:
    """Gives every part all the columns, with those of folders such as `language=de`."""
    arrow, dataset = (require(module, "parquet") for module in ("pyarrow", "pyarrow.dataset"))
    if not (parts := list(map(str, parts_of(folder)))):
        raise InputError("the folder has no .parquet file", name_of(folder))
    whole = dataset.dataset(parts, partitioning="hive", partition_base_dir=str(Path(folder)))
    schemas = [next(_file_batches(part, keeps_index)).schema for part in parts]
    keys = [dataset.get_partition_keys(it.partition_expression) for it in whole.get_fragments()]
    by_folder = [whole.schema.field(name) for name in dict.fromkeys(n for it in keys for n in it)]
    schema = arrow.unify_schemas([*schemas, arrow.schema(by_folder)], promote_options="permissive")
    for part, own in zip(parts, keys, strict=True):
        for batch in _file_batches(part, keeps_index):
            columns = [
                batch[it.name].cast(it.type)
                if it.name in batch.schema.names
                else arrow.repeat(arrow.scalar(own.get(it.name), it.type), len(batch))
                for it in schema
            ]
            yield arrow.RecordBatch.from_arrays(columns, schema=schema)


def parquet_batches(path: FilePath, keeps_index: bool, only: str | None) -> Iterator[Any]:
    if os.path.isdir(path):
        return _folder_batches(path, keeps_index)
    return _file_batches(path, keeps_index, only)


def _metadata_of(path: FilePath) -> Iterator[Any]:
    """That of a file, or of each part of a folder. A pipe has none."""
    parquet = require("pyarrow.parquet", "parquet")
    for part in parts_of(path) if os.path.isdir(path) else [path] * os.path.isfile(path):
        with reading(part) as (file, _):
            metadata = parquet.read_metadata(file)
        yield metadata


def row_count(path: FilePath) -> int:
    return sum(metadata.num_rows for metadata in _metadata_of(path))


def codec_of(path: FilePath) -> str | None:
    """How a file, or a folder's first part with any rows, is compressed."""
    for metadata in _metadata_of(path):
        if metadata.num_row_groups:
            codec = metadata.row_group(0).column(0).compression
            return str(_CODEC_NAMES.get(codec, codec))
    return None


@contextmanager
def parquet_writer(file: BinaryIO, codec: str | None = None) -> Iterator[Callable[[Any], None]]:
    """Gives a function that takes tables with the same columns. Row groups have a bounded size."""
    arrow, parquet = (require(module, "parquet") for module in ("pyarrow", "pyarrow.parquet"))
    writer, waiting, size = None, list[Any](), 0

    def flush() -> None:
        nonlocal waiting, size
        if writer and waiting:
            writer.write_table(arrow.concat_tables(waiting))
        waiting, size = [], 0

    def write(rows: Any) -> None:
        nonlocal writer, size
        # `arrow.table` would import pandas, to see whether these are one of its frames.
        table = arrow.RecordBatchReader.from_stream(rows).read_all()
        writer = writer or stack.enter_context(
            parquet.ParquetWriter(file, table.schema, compression=codec or "SNAPPY")
        )
        waiting.append(table)
        size += table.nbytes
        if size > _ROW_GROUP_BYTES:
            flush()

    with ExitStack() as stack:
        yield write
        flush()


def write_parquet(tables: Iterable[Any], file: BinaryIO) -> None:
    with parquet_writer(file) as write:
        for table in tables:
            write(table)
