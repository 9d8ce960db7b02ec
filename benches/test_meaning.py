"""What `--meaning` costs. It needs the extra."""

import json
import time

import pytest

import wce
from benches.running import peak_megabytes
from scripts.pools import batches, cut, read_sets
from wce.io.encoder import DEFAULT, DEFAULT_REVISION, Encoder

pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def pools(corpora):
    return cut(read_sets(corpora, "ted21-en-de")["ted21-en-de"], 4)


def test_the_columns_against_the_encoder(benchmark, pools):
    encoder, columns, seconds = (
        Encoder(DEFAULT, DEFAULT_REVISION, None),
        wce.builtin_model("meaning")._recipe.columns,
        [],
    )

    def encode():
        fresh, start = batches(pools), time.perf_counter()
        encoder._known.clear()
        encoded = [encoder.attach(it, 1) for it in fresh]
        seconds.append(time.perf_counter() - start)
        return (encoded,), {}

    benchmark.pedantic(lambda it: list(map(columns.compute, it)), setup=encode, rounds=1)
    benchmark.extra_info["share of the encoder's time"] = benchmark.stats.stats.median / seconds[0]


@pytest.mark.parametrize("flags", [[], ["--meaning"]], ids=["spelling", "meaning"])
def test_the_whole_command(benchmark, pools, tmp_path, flags):
    file, output = tmp_path / "pools.jsonl", tmp_path / "reviewed.jsonl"
    file.write_text("".join(json.dumps(it) + "\n" for it in pools))

    arguments = ["review", file, "--all", "-o", output, *flags]
    benchmark.extra_info["peak MB"] = benchmark.pedantic(peak_megabytes, arguments, rounds=1)
    words = sum(len(json.loads(it)["words"]) for it in output.read_bytes().splitlines())
    benchmark.extra_info |= {"words": words, "words a second": words / benchmark.stats.stats.median}
