"""MBR from Parquet to Parquet. Ours is the whole command, and the peer has its texts in memory."""

import compileall
import os
import random
from itertools import cycle, islice

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from dask.distributed import Client, LocalCluster
from fastchrf import aggregate_chrf, pairwise_chrf

import wce
from benches.running import peak_megabytes
from scripts.pools import read_sets
from tests.support import lines_of

os.environ |= {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
ROWS = 400_000


@pytest.fixture(scope="module")
def lists(corpora, deep_lists):
    """Gives lists of a size, each with its source. Those of 16 are other engines' outputs, which
    differ as much as a language model's samples. The longer ones are the tops of Moses' lists."""
    compileall.compile_dir(wce.__path__[0], quiet=1)
    pools = read_sets(corpora, "news21-en-de")["news21-en-de"]
    texts = [[" ".join(words) for words, _ in it] for it in deep_lists]
    sources = lines_of(corpora / "zh-en/source.txt")

    def of_size(size, count):
        found = zip(sources, texts, strict=True)
        if size < 100:
            found = ((it["source"], [own["text"] for own in it["hypotheses"]] * 3) for it in pools)
        return list(islice(cycle((a, b[:size]) for a, b in found if len(b) >= size), count))

    return of_size


def table_of(lists, first=0):
    rows = [(key, a, text) for key, (a, texts) in enumerate(lists, first) for text in texts]
    return pa.table(list(map(list, zip(*rows, strict=True))), ["key", "source", "target"])


def choosing(table, path, threads=1):
    pq.write_table(table, path, row_group_size=100_000)
    options = [
        "--list-column",
        "key",
        "--threads",
        threads,
        "-o",
        path.with_stem(f"best-{path.stem}"),
    ]
    return lambda: peak_megabytes("rerank", "mbr", path, *options)


@pytest.mark.parametrize("size", [16, 100, 1000])
def test_against_aggregate_chrf(race, lists, tmp_path, size):
    """The peer only approximates the scores. It is slow, so it gets a quarter of the lists."""
    own = lists(size, ROWS // size)
    texts = [it for _, it in own[: len(own) // 4]]
    race(
        choosing(table_of(own), tmp_path / "a.parquet"),
        lambda: aggregate_chrf(texts, texts),
        3,
        share=4,
    )


@pytest.mark.parametrize("size", [16, 100, 1000])
def test_against_pairwise_chrf(race, lists, tmp_path, size):
    """The peer gives the same scores. It gets a million pairs, from all over the table."""
    own = lists(size, ROWS // size)
    step = ROWS * size // 1_000_000
    texts, theirs = [it for _, it in own[::step]], []

    def peer():
        theirs[:] = [np.mean(it, axis=1).max() for it in pairwise_chrf(texts, texts)]

    race(choosing(table_of(own), tmp_path / "a.parquet"), peer, 1, share=len(own) / len(texts))
    ours = pq.read_table(tmp_path / "best-a.parquet")["rerank_score"].to_pylist()
    assert ours[::step] == pytest.approx(theirs, abs=1e-3)


def test_a_hundred_thousand_sources(race, benchmark, lists, tmp_path):
    """With 32 samples each, against a tenth of them. Shuffling and Dask change nothing."""
    own = lists(32, 100_000)
    parts = [table_of(own[at : at + 10_000], at) for at in range(0, len(own), 10_000)]
    whole, facts = pa.concat_tables(parts), benchmark.extra_info
    small = choosing(parts[0], tmp_path / "small.parquet", 2)
    facts["peak MB"] = race(choosing(whole, tmp_path / "whole.parquet", 2), small, 1)
    facts["peak MB for a tenth"] = small()
    expected = pq.read_table(tmp_path / "best-whole.parquet")

    order = random.Random(0).sample(range(len(whole)), len(whole))
    facts["peak MB, shuffled"] = choosing(whole.take(order), tmp_path / "mixed.parquet", 2)()
    mixed = pq.read_table(tmp_path / "best-mixed.parquet").sort_by("key")
    np.testing.assert_allclose(mixed["rerank_score"], expected["rerank_score"], atol=1e-9)

    shards = []
    for at, part in enumerate(parts):
        pq.write_table(part, tmp_path / f"{at}.parquet")
        shards.append(
            wce.shards.Shard(tmp_path / f"{at}.parquet", output=tmp_path / f"best-{at}.parquet")
        )
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        written = wce.shards.mbr(shards, list_column="key", client=client)
    assert pa.concat_tables(map(pq.read_table, written)) == expected
