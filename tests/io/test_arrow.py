import csv
import dataclasses
import json

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from tests.support import output_of

LISTS = [
    {"id": "a", "hypotheses": ["das Haus", "ein Haus", "das Heim"], "scores": [-2.0, -1.0, -3.0]},
    {"id": "b", "hypotheses": ["<think>hm</think> gut so", "gut"], "scores": [-1.0, -2.0]},
    {"id": "c", "hypotheses": [], "scores": []},
    {"id": "d", "hypotheses": ["ein Baum", "der Baum"], "scores": [-0.5, -0.6]},
]
PAIRS = {
    "id": [7, 8, 9, 10],
    "Source": ["Take 4 pills.", "Take 4 pills.", "Hello {name}!", "Save"],
    "target": ["Nimm 4 Pillen.", "Nimm 40 Pillen.", "Hallo {name}!", None],
    "price": [1.5, None, 3.0, 4.0],
}
LIBRARIES = {
    "pyarrow": pa.Table.from_pylist,
    "reader": lambda rows: pa.Table.from_pylist(rows).to_reader(1),
    "polars": pl.DataFrame,
    "pandas": pd.DataFrame,
    "datasets": datasets.Dataset.from_list,
}
PAIR_ROWS = pa.table(PAIRS).to_pylist()


@pytest.mark.parametrize("library", LIBRARIES)
def test_each_library_gives_the_results_of_records(library):
    assert list(wce.score_corpus(LIBRARIES[library](LISTS))) == list(wce.score_corpus(LISTS))
    found = wce.review_corpus(LIBRARIES[library](PAIR_ROWS))
    kinds = {it.id: [issue.kind for issue in it.issues] for it in found}
    assert kinds == {7: [], 8: ["number"], 9: [], 10: ["omission"]}


@pytest.mark.parametrize(
    "text", [pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())]
)
@pytest.mark.parametrize("container", [pa.list_, pa.large_list])
def test_every_layout_of_text_is_read_from_a_slice(text, container):
    schema = pa.schema(
        {"id": text, "hypotheses": container(text), "scores": container(pa.float32())}
    )
    table = pa.Table.from_pylist(LISTS, schema)[1:]
    assert list(wce.score_corpus(table)) == list(wce.score_corpus(LISTS[1:]))


def test_objects_nulls_and_token_ids_are_read():
    rows = [
        {
            "source": None,
            "hypotheses": [{"text": "a b", "score": -2.0}, None, {"text": "a c", "score": -1.0}],
        },
        {"source": "x", "hypotheses": None},
    ]
    assert [it.text for it in wce.score_corpus(pa.Table.from_pylist(rows))] == ["a c", ""]
    ids = [[[1, 2, 3], [1, 4]], [[5], [5], [6]], [[7, 8], [8]]]
    expected = wce.featurize([[" ".join(map(str, it)) for it in own] for own in ids[1:]]).values
    for kind in (pa.int64(), pa.int32(), pa.uint16()):
        table = pa.table({"token_ids": pa.array(ids, pa.list_(pa.list_(kind)))})[1:]
        np.testing.assert_array_equal(wce.featurize(table).values, expected)


def test_columns_can_be_named_and_nested():
    table = pl.DataFrame({"translation": [{"en": "Take 4.", "de": "Nimm 40."}], "b": ["Nimm 4."]})
    table = table.with_columns(pl.col("b").cast(pl.Categorical))
    named = {"source_column": "translation.en", "target_column": "translation.de"}
    found = list(wce.review_corpus(table, **named, with_columns=["b"], all=True))
    assert [(it.system, len(it.issues)) for it in found] == [("translation.de", 1), ("b", 0)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text": ["a"]}, 'no column is named "target", among "text"'),
        ({"target": [1]}, 'column "target" is of type Int64'),
        ({"hypotheses": [[1, 2]]}, 'column "hypotheses"'),
        ({"hypotheses": [["a"]], "scores": ["high"]}, 'column "scores"'),
        ({"hypotheses": [["a"]], "scores": [[1.0, 2.0]]}, "2 scores for 1 hypotheses"),
    ],
)
def test_a_wrong_column_is_named(columns, message):
    with pytest.raises(wce.InputError, match=message):
        wce.featurize(pa.table(columns))


@pytest.mark.parametrize("name", ["hypotheses", "scores", "source", "id"])
def test_two_columns_of_one_name_are_refused(name):
    table = pa.table({"id": [1], "source": ["a"], "hypotheses": [["b"]], "scores": [[-1.0]]})
    with pytest.raises(wce.InputError, match=f'two columns are named "{name}"'):
        wce.featurize(table.append_column(name, table[name]))


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in ("source", "target", "id")]
    + [(name, {"list_column": "id"}) for name in ("source", "target", "id", "score", "system")],
)
def test_two_columns_of_one_name_are_refused_in_rows_of_pairs(name, options):
    row = {"id": "a", "source": "Take 4", "target": "Nimm 4", "score": -1.0, "system": "one"}
    table = pa.Table.from_pylist([row])
    with pytest.raises(wce.InputError, match=f'two columns are named "{name}"'):
        list(wce.rerank.mbr_corpus(table.append_column(name, table[name]), **options))


@pytest.mark.parametrize(("structs", "fields"), [(2, 1), (1, 2)])
def test_two_fields_of_one_name_are_refused(structs, fields):
    struct = pa.StructArray.from_arrays([["Nimm 4"]] * fields, ["de"] * fields)
    table = pa.table([struct] * structs, ["translation"] * structs)
    with pytest.raises(wce.InputError, match='two columns are named "translation'):
        wce.featurize(table, target_column="translation.de")


@pytest.mark.parametrize("unread", ["source", "references"])
def test_two_columns_that_only_stand_in_for_another_are_not_refused(unread):
    names = ["id", "en", "target", "reference", unread, unread]
    table = pa.table([["a"], ["Take 4"], ["Nimm 4"], ["Nimm 4"], ["x"], ["y"]], names)
    chosen = pa.table(wce.rerank.mbr_corpus(table, list_column="id", source_column="en"))
    assert chosen["target"].to_pylist() == ["Nimm 4"]


def test_columns_of_one_name_are_told_apart_by_case_or_number_or_not_read():
    names = ["source", "Target", "target", "note", "note"]
    table = pa.table([["Take 4"], ["Nimm 5"], ["Nimm 4"], ["a"], ["b"]], names)
    assert next(wce.review_corpus(table)).text == "Nimm 4"
    assert next(wce.review_corpus(table, target_column="5")).text == "b"


def test_results_are_tables():
    features = wce.featurize(LISTS)
    expected = pl.DataFrame(features.to_dict() | {"id": features.to_dict()["id"].tolist()})
    assert pl.DataFrame(wce.featurize(LISTS)).equals(expected)
    assert pl.DataFrame(features).equals(expected)

    def without_nulls(value):
        if isinstance(value, dict):
            return {name: without_nulls(it) for name, it in value.items() if it is not None}
        return list(map(without_nulls, value)) if isinstance(value, list) else value

    for results in (
        lambda: wce.review_corpus(pa.table(PAIRS)),
        lambda: wce.score_corpus(LISTS, gaps=True),
    ):
        assert without_nulls(pa.table(results()).to_pylist()) == [it.to_dict() for it in results()]
        assert len(pl.DataFrame(results())) == 4


@pytest.mark.parametrize("order", "CF")
def test_a_long_table_of_features_has_the_columns_of_the_matrix(order):
    features = wce.featurize(LISTS * 111)
    values = np.random.default_rng(1).random(features.values.shape, np.float32).copy(order)
    table = pa.table(dataclasses.replace(features, values=values))
    assert np.array_equal(np.column_stack([table[name] for name in features.names]), values)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("last", [7, "seven"])
def test_the_ids_of_a_table_of_results_are_strings_if_any_is(last, threads):
    ids = [*range(9000), last]
    lists = [{"id": id, "hypotheses": ["das Haus", f"Haus {id}"]} for id in ids]
    table = pa.table(wce.score_corpus(lists, threads=threads))
    assert table["id"].num_chunks > 1
    assert table["id"].to_pylist() == list(map(type(last), ids))
    assert table["expected_error"].to_pylist() == [
        it.expected_error for it in wce.score_corpus(lists)
    ]


def test_no_results_are_a_table_with_the_usual_columns():
    assert pa.table(wce.score_corpus([])).schema == pa.table(wce.score_corpus([["a"]])).schema


def test_results_that_failed_give_no_table_of_the_rest():
    results = wce.score_corpus([["a"], {"hypotheses": ["b"], "scores": [1, 2]}])
    with pytest.raises(wce.InputError, match="2 scores"):
        pa.table(results)
    with pytest.raises(wce.OptionError, match="make the call again"):
        pa.table(results)


def in_chunks(table, rows):
    """As if it had been put together from many small tables, and some empty ones."""
    parts = table.to_batches(rows)
    return pa.Table.from_batches([it for part in parts for it in (part, part.slice(0, 0))])


@pytest.mark.parametrize("text", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize("rows", [1, 7, 500])
def test_small_chunks_are_gathered_into_batches(rows, text):
    lists = [[f"das Haus Nummer {at}", f"ein Haus {at % 5}"][: at % 3] for at in range(3000)]
    table = pa.table({"hypotheses": pa.array(lists, pa.list_(text)), "id": range(5, 3005)})
    parts, whole = list(wce.iter_features(in_chunks(table, rows))), wce.featurize(table)
    assert 1 < len(parts) < 40
    assert np.array_equal(np.concatenate([it.values for it in parts]), whole.values)
    assert [id for it in parts for id in it.ids] == whole.ids


@pytest.mark.parametrize(
    "column",
    [
        lambda at: pa.array([{"seen": at % 2 == 0, "by": [str(at)], "why": None}]),
        lambda at: pa.array([[at, 0.5]], pa.list_(pa.float32(), 2)),
        # Together they have more values than their keys can number.
        lambda at: pa.array([str(at)], pa.dictionary(pa.int8(), pa.string())),
    ],
)
def test_filter_keeps_the_other_columns_of_small_chunks(column):
    pairs = pa.table(PAIRS)
    rows = [pairs.slice(at % 4, 1).append_column("own", column(at)) for at in range(400)]
    kept = pa.table(wce.filter(pa.concat_tables(rows), fail_on="all"))
    assert kept.schema == rows[0].schema
    assert kept.to_pylist() == pa.concat_tables(rows[::2]).to_pylist()


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    "large",
    [
        lambda: pa.array(["x" * 2_000_000]),
        lambda: pa.ListArray.from_arrays([0, 500_000], np.zeros(500_000, np.float32)),
    ],
)
def test_chunks_with_a_large_column_are_not_copied_into_one(large, is_first):
    """Together they would be too large for Arrow's offsets."""
    large = large()
    rows = [
        pa.table({"hypotheses": [["das Haus", "ein Haus"]], "audio": it})
        for it in (large, pa.nulls(1, large.type))
    ]
    table = pa.concat_tables(rows[:: 1 if is_first else -1] * 1200)
    assert [it.ids for it in wce.iter_features(table)] == [[id] for id in range(2400)]


def test_rows_of_a_live_stream_do_not_wait_for_later_ones():
    table, given = pa.table({"hypotheses": [["das Haus", "ein Haus"]] * 100}), []
    batches = (given.append(it) or it for it in table.to_batches(2))
    reader = pa.RecordBatchReader.from_batches(table.schema, batches)
    assert len(next(wce.iter_features(reader, threads=1)).ids) == 2
    assert len(given) == 1


@pytest.mark.parametrize("column", ["target", "note"])
@pytest.mark.parametrize("job", ["score", "filter"])
def test_parquet_with_text_that_is_not_utf8_is_refused(column, job, tmp_path):
    columns = {name: pa.array(["Haus"] * 3000) for name in ("source", "target", "note")}
    columns[column] = pa.array([b"Haus"] * 2999 + [b"T\xfcr"]).view(pa.string())
    pq.write_table(pa.table(columns), path := tmp_path / "in.parquet")
    with pytest.raises(wce.InputError, match=rf'in\.parquet: the column "{column}" .* not UTF-8'):
        list(wce.score_corpus(path)) if job == "score" else wce.filter(path, fail_on="all")


@pytest.mark.parametrize("library", LIBRARIES)
def test_filter_keeps_every_column(library):
    kept = wce.filter(LIBRARIES[library](PAIR_ROWS), fail_on="all")
    assert pa.table(kept).to_pylist() == PAIR_ROWS[::2]
    rest = wce.filter(LIBRARIES[library](PAIR_ROWS), fail_on="all", invert=True)
    assert pl.DataFrame(rest)["id"].to_list() == [8, 10]


def test_commands_take_and_give_parquet(tmp_path):
    pq.write_table(pa.table(PAIRS), source := tmp_path / "in.parquet", row_group_size=1)
    output_of("filter", source, "--fail-on", "all", "-o", tmp_path / "kept.parquet")
    assert pq.read_table(tmp_path / "kept.parquet").equals(pa.Table.from_pylist(PAIR_ROWS[::2]))
    output_of("review", source, "-o", tmp_path / "review.parquet")
    assert pq.read_table(tmp_path / "review.parquet")["id"].to_pylist() == PAIRS["id"]
    source.write_bytes(source.read_bytes()[:-9])
    with pytest.raises(wce.InputError, match=r"in\.parquet: the table cannot be read"):
        wce.featurize(source)


def test_filter_keeps_the_rows_of_csv_and_json_lines(write, tmp_path):
    table = write("in.csv", 'id;source;target;note\n01;-5 °C;-5 °C;"a;b"\n02;Take 4.;Nimm 40.;x\n')
    output_of("filter", table, "--fail-on", "number", "-o", tmp_path / "kept.csv")
    rows = list(csv.reader((tmp_path / "kept.csv").read_text().splitlines(), delimiter=";"))
    assert rows == [["id", "source", "target", "note"], ["01", "-5 °C", "-5 °C", "a;b"]]
    records = [{"source": "Take 4.", "hypotheses": [f"Nimm {n}."], "own": [n]} for n in (40, 4)]
    lines = write("in.jsonl", "".join(f"{json.dumps(it)}\n" for it in records))
    output_of("filter", lines, "--fail-on", "number", "-o", tmp_path / "kept.jsonl")
    assert (tmp_path / "kept.jsonl").read_text() == f"{json.dumps(records[1])}\n"
    assert (
        wce.filter(lines, fail_on="number") == wce.filter(records, fail_on="number") == records[1:]
    )
