"""The data that the benchmarks share, and how each is timed beside its peer."""

import gzip
import time

import numpy as np
import pytest

from tests.reference.posteriors import read_lists


@pytest.fixture(scope="session")
def deep_file(corpora, tmp_path_factory):
    path = tmp_path_factory.mktemp("deep") / "nbest.deep"
    path.write_bytes(gzip.decompress((corpora / "zh-en/nbest.deep.gz").read_bytes()))
    return path


@pytest.fixture(scope="session")
def deep_lists(deep_file):
    with deep_file.open(encoding="utf-8", newline="\n") as lines:
        return list(read_lists(lines).values())


@pytest.fixture
def race(benchmark):
    """Times a function and its peer in turns, so that a change in the machine's speed hits both.

    `share` says that the function does only that part of the peer's work.
    """

    def run(function, peer, rounds=15, share=1.0):
        seconds = []

        def time_peer():
            start = time.perf_counter()
            peer()
            seconds.append(time.perf_counter() - start)

        result = benchmark.pedantic(function, setup=time_peer, rounds=rounds)
        ours, theirs = np.array(benchmark.stats.stats.data) / share, np.array(seconds)
        benchmark.extra_info["ratio"] = np.median(ours) / np.median(theirs)
        for name, times in {"ms": ours, "peer ms": theirs}.items():
            benchmark.extra_info[name] = np.median(times) * 1000
            if rounds >= 500:
                benchmark.extra_info[f"{name}, 99th percentile"] = np.percentile(times, 99) * 1000
        return result

    return run


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("medians, and their ratio to the peer")
    for result in config._benchmarksession.benchmarks:
        facts = "; ".join(f"{name} {value:.4g}" for name, value in result.extra_info.items())
        terminalreporter.line(f"{result.name:45} {facts}")
