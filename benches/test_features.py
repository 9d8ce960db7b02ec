"""What plainer code takes for the 36 features, and what the extended set adds."""

from pathlib import Path

import numpy as np
import pyximport

import wce
from benches.yardstick import numbered
from tests.reference import posteriors


def test_cython_table(race, yardstick, deep_lists, deep_file, tmp_path, monkeypatch):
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
    values = race(lambda: np.vstack([plain_table.features(*it) for it in prepared]), yardstick, 5)
    np.testing.assert_allclose(values, wce.featurize(deep_file).values, atol=1e-5)


def test_slow_reference(race, yardstick, deep_lists):
    some = deep_lists[::20]
    share = sum(map(len, some)) / sum(map(len, deep_lists))
    race(lambda: [posteriors.features(scored) for scored in some], yardstick, 1, share)


def test_extended_against_paper(race, deep_file, split, corpora):
    inputs = {
        "source": corpora / "zh-en/source.txt",
        "lexicon": split("zh-en").lexicon,
        "threads": 1,
    }
    race(
        lambda: wce.featurize(deep_file, features="extended", **inputs),
        lambda: wce.featurize(deep_file, features="paper", **inputs),
    )
