"""From a file of 505,381 hypotheses to all 36 features, against three baselines."""

from pathlib import Path

import numpy as np
import pytest
import pyximport
from rapidfuzz.distance import Levenshtein

import wce
from tests.reference import posteriors

pytestmark = pytest.mark.benchmark(group="features", min_rounds=9)


def numbered(scored):
    numbers = {}
    return [[numbers.setdefault(word, len(numbers)) for word in words] for words, _ in scored]


def test_yardstick_only_aligns(benchmark, deep_lists):
    lists = [["".join(map(chr, words)) for words in numbered(it)] for it in deep_lists]

    def align(editops=Levenshtein.editops):
        for texts in lists:
            first = texts[0]
            for text in texts:
                editops(first, text)

    benchmark.extra_info["peer"] = True
    benchmark(align)


@pytest.mark.parametrize("threads", [1, 2])
def test_featurize(benchmark, deep_file, threads):
    benchmark(wce.featurize, deep_file, threads=threads)


def test_cython_table(benchmark, deep_lists, deep_file, tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O3 -march=native")
    monkeypatch.syspath_prepend(Path(__file__).parent / "baselines")
    pyximport.install(build_dir=tmp_path)
    import plain_table

    prepared = [
        (
            np.array([word for words in numbered(scored) for word in words], np.intc),
            np.cumsum([0] + [len(words) for words, _ in scored]),
            np.array([score for _, score in scored]),
        )
        for scored in (sorted(it, key=lambda pair: -pair[1]) for it in deep_lists)
    ]
    values = benchmark(lambda: np.vstack([plain_table.features(*it) for it in prepared]))
    np.testing.assert_allclose(values, wce.featurize(deep_file).values, atol=1e-5)


def test_slow_reference(benchmark, deep_lists):
    some = deep_lists[::20]
    benchmark.extra_info["share"] = sum(map(len, some)) / sum(map(len, deep_lists))
    benchmark.pedantic(lambda: [posteriors.features(scored) for scored in some], rounds=1)
