"""MBR on shards gives the rows that one table would."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from tests.rerank.test_mbr_tables import sample_rows
from tests.support import SOURCE, lines_of, output_of
from wce.shards import Shard

TABLE = pa.Table.from_pylist([it | {"source": lines_of(SOURCE)[it["key"]]} for it in sample_rows()])
SECOND_HALF = TABLE["key"].to_pylist().index(20)


def shards_of(folder, *parts):
    for at, part in enumerate(parts):
        pq.write_table(part, folder / f"{at}.parquet")
    return [
        Shard(folder / f"{at}.parquet", output=folder / f"best-{at}.parquet")
        for at in range(len(parts))
    ]


def joined(paths):
    return pa.concat_tables(map(pq.read_table, paths))


@pytest.mark.parametrize(
    "more", [{}, {"fail_on": "all", "weights": {"score": 0.5}, "metric": "chrf++"}]
)
def test_workers_give_the_rows_of_the_whole(tmp_path, client, more):
    shards, options = (
        shards_of(tmp_path, TABLE[:SECOND_HALF], TABLE[SECOND_HALF:]),
        {"list_column": "key", "top": 2} | more,
    )
    written = wce.shards.mbr(shards, client=client, **options)
    assert joined(written) == pa.table(wce.rerank.mbr_corpus(TABLE, **options))
    assert wce.shards.mbr(shards, **options) == []
    assert wce.shards.mbr(shards, **options | {"top": 1}) == written


def test_the_command_takes_several_files(tmp_path):
    shards = shards_of(tmp_path, TABLE[:SECOND_HALF], TABLE[SECOND_HALF:])
    output_of(
        "rerank",
        "mbr",
        *(it.lists for it in shards),
        "--list-column",
        "key",
        "-o",
        "{dir}/best-{name}.parquet",
    )
    assert joined(it.output for it in shards) == pa.table(
        wce.rerank.mbr_corpus(TABLE, list_column="key")
    )


def test_a_function_is_run_again_each_time(tmp_path):
    shards = shards_of(tmp_path, TABLE)

    def utility(hypotheses, references):
        return [[-abs(len(a) - len(b)) for b in references] for a in hypotheses]

    for _ in range(2):
        assert wce.shards.mbr(shards, list_column="key", utility=utility)


def test_a_list_in_two_shards_is_refused(tmp_path):
    shards = shards_of(tmp_path, TABLE[: SECOND_HALF + 1], TABLE[SECOND_HALF + 1 :])
    with pytest.raises(
        wce.InputError, match=r"1\.parquet: an earlier shard has rows with the same"
    ):
        wce.shards.mbr(shards, list_column="key")
    assert not any(it.output.exists() for it in shards)
