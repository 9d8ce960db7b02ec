"""Writes features to a file as they come, in bounded memory."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

from wce import _core
from wce.confidence.features import FeatureSource
from wce.errors import OptionError
from wce.io.files import FilePath, content_suffix, with_header, writing
from wce.io.parquet import write_parquet


def _write_tsv(source: FeatureSource, file: BinaryIO) -> None:
    rows = source.map(lambda part: part.batch.table_rows(part.values, part.labels))
    names = ["id", "position", "word", *source.recipe.names, *["label"] * bool(source.tagging)]
    file.writelines(with_header("\t".join(names), rows))


def _write_npz(source: FeatureSource, file: BinaryIO) -> None:
    ids: list[int | str] = []
    parts, labels, names = [], [np.zeros(0, bool)], source.recipe.names
    # An array's header gives its shape, so the rows wait on disk until all are counted.
    with tempfile.TemporaryFile() as rows:
        for words, values, starts, own in source.map(lambda part: part[1:]):
            rows.write(values.data)
            parts.append(starts)
            ids += words.ids()
            labels += [] if own is None else [own]
        offsets = _core.joined_offsets(parts)
        shape = (int(offsets[-1]), len(names))
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": shape}
        with zipfile.ZipFile(file, "w") as archive:
            with archive.open("values.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                rows.seek(0)
                shutil.copyfileobj(rows, member, 1 << 20)
            others: dict[str, Any] = {"names": names, "ids": ids, "offsets": offsets}
            others |= {"labels": np.concatenate(labels)} if source.tagging else {}
            for name, items in others.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, np.asarray(items), allow_pickle=False)


def _write_parquet(source: FeatureSource, file: BinaryIO) -> None:
    named = source.corpus.opening().has_named_ids()
    write_parquet(source.map(lambda part: source.features_of(part)._table(named)), file)


_WRITERS: dict[str, Callable[[FeatureSource, BinaryIO], None]] = {
    ".npz": _write_npz,
    ".tsv": _write_tsv,
    ".parquet": _write_parquet,
}


def write_features(source: FeatureSource, path: FilePath | None) -> None:
    """The name's ending picks the format. Standard output gets TSV."""
    suffix = ".tsv" if path is None or path == "-" else content_suffix(path)
    if suffix not in _WRITERS:
        raise OptionError(f"the name {path} must end in one of {', '.join(_WRITERS)}")
    with writing(path) as file:
        _WRITERS[suffix](source, file)
