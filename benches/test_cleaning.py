"""Filtering a million pairs from Parquet to Parquet. Each run is a whole command."""

import gzip
import json
import subprocess
from itertools import cycle
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benches.running import peak_megabytes
from tests.support import lines_of

ROWS = 1_000_000


@pytest.fixture(scope="module")
def corpus(corpora, tmp_path_factory):
    """Gives a file of so many en-de pairs: 9,000 crawled or post-edited ones, repeated.

    Spaces after the texts make the rows distinct, as they would be in a real corpus.
    """
    crawl = gzip.decompress((corpora / "crawls/en-de.jsonl.gz").read_bytes()).splitlines()
    pairs = [(it["source"], it["translation"]) for it in map(json.loads, crawl)]
    sides = [corpora / "en-de-wmt21/train" / it for it in ("source.txt.gz", "postedit.txt.gz")]
    pairs += zip(*map(lines_of, sides), strict=True)
    folder = tmp_path_factory.mktemp("cleaning")

    def of_size(count):
        turns = (divmod(at // len(pairs), 20) for at in range(count))
        rows = [
            (a + " " * x, b + " " * y) for (a, b), (x, y) in zip(cycle(pairs), turns, strict=False)
        ]
        table = pa.table(list(map(list, zip(*rows, strict=True))), ["source", "target"])
        pq.write_table(table, path := folder / f"{count}.parquet", row_group_size=100_000)
        return path

    return of_size


def filtering(path, *options, threads=1):
    output = path.with_stem("kept")
    options = ["--fail-on", "all", "--threads", threads, "-o", output, *options]
    return lambda: peak_megabytes("filter", path, *options)


def rule_filters(path):
    script = Path(__file__).parent / "baselines/rule_filters.py"
    command = ["uv", "run", "--no-project", "--isolated", "--with", "opusfilter==3.3.1,pyarrow"]
    return lambda: subprocess.run([*command, "python", script, path], check=True)


def test_against_opusfilter(race, benchmark, corpus):
    """Ours has the file as its memory. The peer is slow, so it gets a tenth of the same rows."""
    # This installs the peer.
    rule_filters(corpus(10))()
    path = corpus(ROWS)
    ours, peer = filtering(path, "--memory", path), rule_filters(corpus(ROWS // 10))
    benchmark.extra_info["peak MB"] = race(ours, peer, 1, share=10)


def test_without_a_memory(race, corpus):
    path = corpus(ROWS)
    race(filtering(path), filtering(path, "--memory", path), 1)


def test_two_threads(race, corpus):
    path = corpus(ROWS)
    race(*(filtering(path, "--memory", path, threads=it) for it in (2, 1)), 5)


@pytest.mark.parametrize("options", [[], ["--deduplicate"]], ids=["plain", "deduplicate"])
def test_ten_times_the_rows(race, benchmark, corpus, options):
    """Without a memory, whose training would hide how the rest grows."""
    large, small = (filtering(corpus(it), *options, threads=2) for it in (3 * ROWS, 3 * ROWS // 10))
    benchmark.extra_info["peak MB"] = race(large, small, 1)
    benchmark.extra_info["peak MB for a tenth"] = small()
