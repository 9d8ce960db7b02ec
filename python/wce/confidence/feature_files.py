"""Writes features to a file as they come, in bounded memory."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from wce.confidence.features import features_of, offsets_of
from wce.confidence.recipe import Recipe
from wce.errors import OptionError
from wce.io.arrow import write_parquet
from wce.io.corpus import Corpus
from wce.io.files import FilePath, content_suffix, with_header, writing


def _write_tsv(corpus: Corpus, recipe: Recipe, file: BinaryIO) -> None:
    rows = corpus.map(lambda batch: batch.table_rows(recipe.columns.compute(batch)[0]))
    file.writelines(with_header("\t".join(["id", "position", "word", *recipe.names]), rows))


def _write_npz(corpus: Corpus, recipe: Recipe, file: BinaryIO) -> None:
    ids: list[int | str] = []
    lengths = []
    # An array's header gives its shape, so the rows wait on disk until all are counted.
    with tempfile.TemporaryFile() as rows:
        for (values, starts), some in corpus.map(lambda it: (recipe.columns.compute(it), it.ids())):
            rows.write(values.data)
            lengths.append(np.diff(starts))
            ids += some
        offsets = offsets_of(lengths)
        shape = (int(offsets[-1]), len(recipe.names))
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": shape}
        with zipfile.ZipFile(file, "w") as archive:
            with archive.open("values.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                rows.seek(0)
                shutil.copyfileobj(rows, member, 1 << 20)
            for name, items in {"names": recipe.names, "ids": ids, "offsets": offsets}.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, np.asarray(items), allow_pickle=False)


def _write_parquet(corpus: Corpus, recipe: Recipe, file: BinaryIO) -> None:
    named = corpus.opening().has_named_ids()
    write_parquet(corpus.map(lambda batch: features_of(batch, recipe)._table(named)), file)


_WRITERS: dict[str, Callable[[Corpus, Recipe, BinaryIO], None]] = {
    ".npz": _write_npz,
    ".tsv": _write_tsv,
    ".parquet": _write_parquet,
}


def write_features(recipe: Recipe, corpus: Corpus, path: FilePath | None) -> None:
    """The name's ending picks the format. Standard output gets TSV."""
    suffix = ".tsv" if path is None or path == "-" else content_suffix(path)
    if suffix not in _WRITERS:
        raise OptionError(f"the name {path} must end in one of {', '.join(_WRITERS)}")
    with writing(path) as file:
        _WRITERS[suffix](corpus, recipe, file)
