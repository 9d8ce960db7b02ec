"""Shards of a corpus keep the rows that one file of them all does."""

from itertools import pairwise

import pytest

import wce
from tests.cleaning.invented import invented
from tests.support import refusal_of, run
from wce.shards import Shard

HEADER = "source\ttarget\n"
OPTIONS = ["--fail-on", "all", "--max-risk", 0.6, "--deduplicate"]


@pytest.fixture
def corpus(write):
    """A file, and the same rows in parts. The first part is too short to show what is usual."""
    pairs = invented(500)
    rows = [
        f"{source}\t{pairs[at - 1][1] if at % 20 == 1 else text}\n"
        for at, (source, text) in enumerate(pairs)
    ]
    rows = [*rows[:300], *rows[5:60], "a\tb\tc\n", *rows[300:], *rows[290:310]]
    cuts = pairwise([0, 7, 7, 320, len(rows)])
    parts = [write(f"p{at}.tsv", HEADER + "".join(rows[a:b])) for at, (a, b) in enumerate(cuts)]
    return write("whole.tsv", HEADER + "".join(rows)), parts


def rows_in(paths):
    return [row for path in paths for row in path.read_text().splitlines()[1:]]


def check_against_one_file(corpus, has_memory, *more):
    whole, parts = corpus
    outputs = ["-o", "{dir}/kept/{name}.tsv", "--rejected", "{dir}/rejected/{name}.tsv"]
    options = [*OPTIONS, *outputs, *["--memory", "{dir}/{name}.tsv"] * has_memory]
    said = [run("filter", *it, *options).stderr.decode() for it in ([whole], [*parts, *more])]
    for folder in ("kept", "rejected"):
        own = [whole.parent / folder / it.name for it in (whole, *parts)]
        assert rows_in(own[1:]) == rows_in(own[:1]) != []
    assert said[0].splitlines()[-2:] == said[1].splitlines()[-2:]
    assert ("duplicate 75" in said[1], "mismatch" in said[1]) == (True, has_memory)
    return lambda: run("filter", *parts, *options).stderr.decode()


@pytest.mark.parametrize("has_memory", [False, True])
def test_shards_give_the_rows_of_one_file(corpus, has_memory):
    again = check_against_one_file(corpus, has_memory)
    assert "Wrote 0 of 4 shards" in (said := again())
    assert "duplicate 75" in said
    # A later shard's duplicates depend on the earlier ones.
    last = corpus[1][-1]
    corpus[1][1].write_text(HEADER + last.read_text().splitlines(keepends=True)[-50])
    assert "duplicate 76" in again()


def test_a_cluster_gives_them_too(corpus, client):
    check_against_one_file(corpus, True, "--scheduler", client.scheduler.address)


def test_the_shards_may_be_the_memory_in_python(corpus):
    whole, parts = corpus
    shards = [Shard(it, output=it.with_suffix(".out.tsv")) for it in parts]
    with pytest.warns(wce.WceWarning, match="the row is rejected"):
        written = wce.shards.filter(shards, memory=shards, fail_on="mismatch")
    with pytest.warns(wce.WceWarning, match="the row is rejected"):
        expected = wce.filter(whole, memory=whole, fail_on="mismatch")
    assert rows_in(written) == ["\t".join(row.values()) for row in expected]


def test_each_shard_needs_its_own_rejected_file(corpus):
    options = [*OPTIONS, "-o", "{dir}/{name}.out.tsv", "--rejected", corpus[0].with_stem("r")]
    assert "put {name} or {dir} in --rejected" in refusal_of("filter", *corpus[1], *options)
