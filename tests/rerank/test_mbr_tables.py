"""Tables with a row for each sample, in and out."""

import datetime
import json
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from tests.reference.posteriors import read_lists
from tests.support import LISTS, REFERENCE, lines_of, output_of, refusal_of
from wce.io import grouping
from wce.rerank import mbr, mbr_corpus

SAMPLES = {
    "key": [7, 8, 7, 8, 7],
    "source": ["the house", "a tree"] * 2 + ["the house"],
    "target": ["das Heim", "ein Baum", "das Haus", "ein Baum", "ein Haus"],
    "comet": [0.9, 0.5, 0.2, 0.4, 0.1],
}
HOUSE = mbr(["das Heim", "das Haus", "ein Haus"]).scores
KEY = ["--list-column", "key"]


def sample_rows():
    """The sample's lists, with a row for each hypothesis."""
    lists = read_lists(lines_of(LISTS)).items()
    return [
        {"key": int(id), "target": " ".join(words), "score": score}
        for id, scored in lists
        for words, score in scored
    ]


@pytest.fixture
def small_batches(monkeypatch):
    for name, size in {"BATCH_HYPOTHESES": 50, "READ_ROWS": 7, "_OPENING_ROWS": 60}.items():
        monkeypatch.setattr(grouping, name, size)


def saved(rows, path):
    frame = pd.DataFrame(rows)
    if path.suffix == ".parquet":
        pq.write_table(
            pa.Table.from_pandas(frame).replace_schema_metadata(), path, row_group_size=13
        )
    elif path.suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True, double_precision=15)
    else:
        frame.to_csv(path, index=False)
    return path


def streamed(rows):
    table = pa.Table.from_pylist(rows)
    return pa.RecordBatchReader.from_batches(table.schema, table.to_batches(11))


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("order", ["sorted", "shuffled", "by sample"])
@pytest.mark.parametrize("kind", ["parquet", "jsonl", "csv", "polars", "stream", "dicts"])
def test_rows_in_any_order_and_format_are_the_same_lists(tmp_path, kind, order):
    rows = sample_rows()
    if order == "shuffled":
        random.Random(0).shuffle(rows)
    elif order == "by sample":
        ranks = pd.DataFrame(rows).groupby("key").cumcount()
        rows = [rows[at] for at in np.argsort(ranks, kind="stable")]
    makers = {"polars": pl.DataFrame, "stream": streamed, "dicts": iter}
    given = makers.get(kind, lambda it: saved(it, tmp_path / f"rows.{kind}"))(rows)
    found = {int(it.id): it for it in mbr_corpus(given, list_column="key", scale=1)}
    assert list(found) == list(dict.fromkeys(it["key"] for it in rows))
    for expected in mbr_corpus(LISTS, scale=1):
        assert found[expected.id].scores == pytest.approx(expected.scores)
        assert sorted(found[expected.id].hypotheses) == sorted(expected.hypotheses)


def test_other_calls_take_the_same_lists():
    given = wce.Inputs(pa.Table.from_pylist(sample_rows()), list_column="key")
    np.testing.assert_array_equal(wce.featurize(given).values, wce.featurize(LISTS).values)
    assert [it.words for it in wce.score_corpus(given)] == [
        it.words for it in wce.score_corpus(LISTS)
    ]
    reranker = wce.rerank.train(given, references=REFERENCE, always_rerank=True)
    chosen = pa.table(reranker.rerank_corpus(given))["target"].to_pylist()
    assert chosen == [it.text for it in reranker.rerank_corpus(given)]


@pytest.mark.usefixtures("small_batches")
def test_a_sorted_stream_is_not_read_ahead_and_must_stay_sorted():
    rows, read = sample_rows(), []
    results = mbr_corpus(
        (read.append(it) or it for it in [*rows, rows[0]]), list_column="key", threads=1
    )
    assert next(results).id == 0
    assert len(read) < len(rows) / 2
    with pytest.raises(wce.InputError, match=f"line {len(rows) + 1}: its list has come before"):
        list(results)


@pytest.mark.parametrize("written", ["parquet", "jsonl"])
@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_the_chosen_rows_have_all_their_columns_and_their_score(tmp_path, kind, written):
    path, best = saved(SAMPLES, tmp_path / f"rows.{kind}"), tmp_path / f"best.{written}"
    output_of("rerank", "mbr", path, *KEY, "--top", 2, "-o", best)
    found = pl.read_parquet(best) if written == "parquet" else pl.read_ndjson(best)
    expected = pl.DataFrame(SAMPLES)[[2, 0, 1, 3]].with_columns(
        rerank_score=pl.Series([*HOUSE[:2], 100, 100])
    )
    assert found.to_dicts() == expected.to_dicts()


def test_a_spreadsheet_comes_back_as_one(write, tmp_path):
    path = write("rows.csv", 'key,target,note\n1,"a, b",007\n1,"a, c",=1\n1,"a, b",x\n')
    output_of("rerank", "mbr", path, *KEY, "--top", 3, "-o", tmp_path / "best.csv")
    found = pd.read_csv(tmp_path / "best.csv", dtype=str)
    assert found.columns.tolist() == ["key", "target", "note", "rerank_score"]
    assert found["note"].tolist() == ["007", "x", "=1"]


def test_a_frame_keeps_its_types_and_its_index():
    frame = pd.DataFrame(SAMPLES, index=list("abcde")).astype(
        {"key": "category", "comet": "float32"}
    )
    frame["rerank_score"] = pd.Timestamp("2024-01-01")
    found = pd.DataFrame.from_arrow(mbr_corpus(frame, list_column="key"))
    assert found.pop("wce_rerank_score").tolist() == [HOUSE[0], 100]
    pd.testing.assert_frame_equal(found, frame.loc[["c", "b"]])


def test_values_that_json_lacks_are_written_as_it_can_hold_them(tmp_path):
    odd = {"day": [datetime.date(2024, 1, 2)] * 5, "hash": [b"\xff"] * 5, "qe": [float("nan")] * 5}
    pq.write_table(pa.table(SAMPLES | odd), path := tmp_path / "rows.parquet")
    row = json.loads(output_of("rerank", "mbr", path, *KEY, "--format", "jsonl").split("\n")[0])
    assert [row[name] for name in odd] == ["2024-01-02", "/w==", None]


def test_lists_with_no_rows_of_their_own_become_rows(tmp_path):
    expected = [
        {"id": it.id, "target": it.text, "index": it.index, "rerank_score": it.scores[0]}
        for it in mbr_corpus(LISTS)
    ]
    output_of("rerank", "mbr", LISTS, "-o", tmp_path / "best.parquet")
    assert (
        pq.read_table(tmp_path / "best.parquet").select(list(expected[0])).to_pylist() == expected
    )
    table = pa.table({"doc": ["x", "y"], "hypotheses": [["das Heim", "das Haus", "ein Haus"], []]})
    found = pa.table(mbr_corpus(table)).select(["doc", "target", "index"]).to_pydict()
    assert found == {"doc": ["x", "y"], "target": ["das Haus", None], "index": [1, None]}


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("best.tsv", [], "not as .tsv"),
        ("best.xlf", [], "not as .xlf"),
        ("best.parquet", ["--format", "text"], "what its name says"),
        ("best.jsonl", ["--format", "parquet"], "what its name says"),
    ],
)
def test_no_file_has_another_format_than_its_name(tmp_path, name, options, cause):
    assert cause in refusal_of("rerank", "mbr", LISTS, *options, "-o", tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["parquet", "jsonl", "csv"])
def test_a_table_of_lists_of_one_is_refused(tmp_path, kind):
    path = saved(SAMPLES, tmp_path / f"rows.{kind}")
    assert "--list-column" in refusal_of("rerank", "mbr", path)
    assert "no two rows have the same 'comet'" in refusal_of(
        "rerank", "mbr", path, "--list-column", "comet"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"key": [7, 8, None, 8, 7]}, 'line 3: the column "key" has null'),
        ({"key": [7.0, 8.0, 7.0, float("nan"), 7.0]}, 'line 4: the column "key" has null'),
        ({"key": [7, 7, 8, 8, 8]}, 'line 1: line 2 has the same "key", but another source'),
        ({"target": [1, 2, 3, 4, 5]}, 'the column "target" is of type Int64'),
    ],
)
def test_a_bad_cell_is_named(change, cause):
    with pytest.raises(wce.InputError, match=cause):
        list(mbr_corpus(pa.table(SAMPLES | change), list_column="key"))


def test_null_and_empty_samples_are_never_chosen_over_a_text():
    rows = {"key": [1, 1, 1, 1, 2, 2], "target": [None, "", "", "ja", None, None], "row": range(6)}
    with pytest.warns(wce.WceWarning, match="left out"):
        found = pa.table(mbr_corpus(pa.table(rows), list_column="key")).to_pydict()
    assert (found["row"], found["rerank_score"]) == ([3, 4], [pytest.approx(100 / 3), None])


@pytest.mark.filterwarnings("ignore::wce.WceWarning")
def test_a_sample_that_fails_a_check_is_passed_over():
    targets = [None, "Nimm 40 Tabletten.", "Nimm 40 Tabletten.", "Nimm 4 Pillen.", "Nimm 4 davon."]
    rows = pa.table(
        {"source": ["Take 4 tablets."] * 5, "target": targets, "qe": [1, 1, 1, 1, None]}
    )
    options = {"list_column": "source", "weights": {"qe": 1}}
    assert next(mbr_corpus(rows, **options)).index == 1
    assert next(mbr_corpus(rows, fail_on="number", **options)).index == 3


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_a_filter_keeps_or_rejects_whole_lists(tmp_path, kind):
    rows = {"source": ["Take 4.", "Go."] * 2, "target": ["Nimm 40.", "Geh.", "Nimm 4.", "Los."]}
    path, kept, rejected = (tmp_path / f"{it}.{kind}" for it in ("rows", "kept", "rejected"))
    options = ["--list-column", "source", "--fail-on", "number", "-o", kept, "--rejected", rejected]
    output_of("filter", saved(rows, path), *options)
    read = pl.read_parquet if kind == "parquet" else pl.read_ndjson
    assert read(kept)["target"].to_list() == ["Geh.", "Los."]
    assert read(rejected)["target", "reasons"].rows() == [
        ("Nimm 40.", ["number"]),
        ("Nimm 4.", ["number"]),
    ]


def test_checks_with_no_source_say_what_they_lack():
    texts = ["Nimm 40 Tabletten.", "Nimm 40 Tabletten ein.", "Nimm 4 Tabletten."]
    table = pa.table({"prompt": ["Take 4 tablets."] * 3, "target": texts})
    options = {"list_column": "prompt", "fail_on": "number"}
    with pytest.warns(wce.WceWarning, match="--source-column"):
        list(mbr_corpus(table, **options))
    assert [it.text for it in mbr_corpus(table, source_column="prompt", **options)] == texts[2:]
