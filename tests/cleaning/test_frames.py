"""Data frames and Parquet come out of a filter with all that they went in with."""

import uuid

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from tests.support import output_of, refusal_of

PAIRS = {"source": ["Take 4.", "Take 5.", "Go."], "target": ["Nimm 40.", "Nimm 5.", "Geh."]}


def kept(table, **options):
    return pa.table(wce.filter(table, fail_on="all", **options))


def test_columns_of_nulls_keep_their_type():
    frame = pl.DataFrame(PAIRS | {"note": [None] * 3, "deep": [{"a": None}] * 3})
    assert pl.DataFrame(wce.filter(frame, fail_on="all")).equals(frame[1:])


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (pa.array([2**63 + 1, 2, None], pa.uint64()), [str(2**63 + 1), 2, 2]),
        (pa.array([7.0, 2.5, float("nan")]), [7, "2.5", 2]),
    ],
)
def test_ids_of_any_type_name_the_results(ids, expected):
    table = pa.table(PAIRS | {"id": ids})
    assert [it.id for it in wce.review_corpus(table)] == expected
    assert kept(table).schema == table.schema


@pytest.mark.skipif(not hasattr(pa, "uuid"), reason="pyarrow has UUIDs from version 18 on")
def test_uuids_name_the_results():
    ids = [uuid.UUID(int=at) for at in (1, 2, 3)]
    table = pa.table(PAIRS | {"id": pa.array([it.bytes for it in ids], pa.uuid())})
    assert [it.id for it in wce.review_corpus(table)] == [str(it) for it in ids]
    assert kept(table).schema == table.schema


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(5), pd.RangeIndex(10, 0, -2, name="n"), list("abcde")]
)
def test_a_pandas_index_is_kept(index, tmp_path):
    frame = pd.DataFrame({name: own + own[:2] for name, own in PAIRS.items()}, index=index)
    frame.to_parquet(path := tmp_path / "a.parquet", row_group_size=1)
    output_of("filter", path, "--fail-on", "all", "-o", tmp_path / "b.parquet")
    for found in (kept(frame).to_pandas(), pd.read_parquet(tmp_path / "b.parquet")):
        pd.testing.assert_frame_equal(found, frame.iloc[[1, 2, 4]], check_index_type=False)
    pd.testing.assert_frame_equal(kept(frame[:3]).to_pandas(), frame[1:3], check_index_type=False)


@pytest.mark.parametrize("codec", ["ZSTD", "GZIP", "NONE", "LZ4"])
def test_parquet_keeps_its_compression_and_gains_reasons(codec, tmp_path):
    paths = [tmp_path / f"{name}.parquet" for name in ("a", "kept", "rejected")]
    table = pa.table(PAIRS | {"reasons": [1, 2, 3]}).take([0, 1, 2, 1, 0])
    pq.write_table(table, paths[0], compression=codec)
    output_of(
        "filter",
        paths[0],
        "--fail-on",
        "all",
        "--deduplicate",
        "-o",
        paths[1],
        "--rejected",
        paths[2],
    )
    assert len({pq.read_metadata(it).row_group(0).column(0).compression for it in paths}) == 1
    assert pq.read_table(paths[1]) == table.slice(1, 2)
    reasons = pq.read_table(paths[2])["wce_reasons"].to_pylist()
    assert reasons == [["number"], ["duplicate"], ["number", "duplicate"]]


def test_a_folder_is_one_table_with_every_parts_columns(tmp_path):
    table, folder = pa.table(PAIRS), tmp_path / "crawl"
    for name, part in {
        "language=de/part-2.parquet": table.slice(0, 2),
        "language=de/part-10.parquet": table.slice(2).append_column("score", [[0.5]]),
        "_temporary/part-1.parquet": table,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(part, folder / name)
    (folder / "README.md").write_text("A crawl.")
    found = kept(folder, memory=folder, target_language_column="language").to_pydict()
    assert found == table.slice(1).to_pydict() | {"score": [None, 0.5], "language": ["de"] * 2}
    output = folder / "kept.parquet"
    assert "a part of the input" in refusal_of("filter", folder, "--fail-on", "all", "-o", output)


def test_an_empty_table_gives_an_empty_table(tmp_path):
    empty = pa.table(PAIRS).slice(0, 0)
    pq.write_table(empty, path := tmp_path / "a.parquet")
    for table in (empty, path, datasets.Dataset.from_dict(PAIRS).select([])):
        assert kept(table) == empty
    assert "it is empty" in refusal_of("review", path)


def test_a_row_past_a_limit_is_rejected(monkeypatch, tmp_path):
    monkeypatch.setenv("WCE_MAX_WORDS", "5")
    table = pa.table({"source": ["Go."] * 3, "target": ["Geh.", "Geh " * 9, "Lauf."]})
    with pytest.warns(wce.WceWarning, match="line 2: the row is rejected: more than 5 words"):
        assert kept(table, rejected=tmp_path / "r.parquet") == table.take([0, 2])
    assert pq.read_table(tmp_path / "r.parquet")["reasons"].to_pylist() == [["limit"]]


def test_a_null_is_no_text():
    pairs = [{"en": "Go.", "de": "Geh."}, {"en": None, "de": "Geh."}, None]
    found = kept(pa.table({"pair": pairs}), source_column="pair.en", target_column="pair.de")
    assert found["pair"].to_pylist() == pairs[:1]
