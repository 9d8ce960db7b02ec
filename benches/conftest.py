"""The data that the benchmarks share, and how each is timed beside its peer."""

import gc
import gzip
import time
from itertools import cycle, groupby, islice

import numpy as np
import pytest

from benches.yardstick import aligner
from tests.reference.posteriors import read_lists
from tests.support import lines_of


@pytest.fixture(scope="session")
def deep_file(corpora, tmp_path_factory):
    path = tmp_path_factory.mktemp("deep") / "nbest.deep"
    path.write_bytes(gzip.decompress((corpora / "zh-en/nbest.deep.gz").read_bytes()))
    return path


@pytest.fixture(scope="session")
def deep_lists(deep_file):
    with deep_file.open(encoding="utf-8", newline="\n") as lines:
        return list(read_lists(lines).values())


@pytest.fixture(scope="session")
def yardstick(deep_lists):
    return aligner(deep_lists)


@pytest.fixture(scope="session")
def en_sw_cut(corpora, tmp_path_factory):
    """Gives a file with the top of each of en-sw's lists, repeated up to a number of lists."""
    lines = (it.split(" |||", 1) for it in lines_of(corpora / "en-sw/nbest.gz"))
    lists = [[rest for _, rest in own] for _, own in groupby(lines, lambda it: it[0])]

    def cut(size, count):
        path = tmp_path_factory.mktemp("cut") / "nbest"
        tops = zip(range(count), cycle(lists), strict=False)
        path.write_text("".join(f"{id} |||{it}\n" for id, own in tops for it in own[:size]))
        return path

    return cut


@pytest.fixture(scope="session")
def en_sw_references(corpora, tmp_path_factory):
    """Gives a file with the references of that many of `en_sw_cut`'s lists."""
    lines = lines_of(corpora / "en-sw/reference.txt")

    def repeated(count):
        path = tmp_path_factory.mktemp("references") / "reference.txt"
        path.write_text("".join(f"{it}\n" for it in islice(cycle(lines), count)))
        return path

    return repeated


@pytest.fixture
def race(benchmark):
    """Times a function and its peer in turns, so that a change in the machine's speed hits both.

    `share` says that the function does only that part of the peer's work. If it `shows_processor`,
    it also compares the processor time of all their threads. That of two threads rises by half
    while the host of a virtual machine has both on one physical core.
    """

    def run(function, peer, rounds=15, share=1.0, shows_processor=False):
        seconds, processor = [], []
        # Both sides would pay for collecting among the fixtures' millions of objects.
        gc.collect()
        gc.freeze()

        def time_peer():
            processor.append(time.process_time())
            start = time.perf_counter()
            peer()
            seconds.append(time.perf_counter() - start)
            processor.append(time.process_time())

        result = benchmark.pedantic(function, setup=time_peer, rounds=rounds)
        turns = np.diff([*processor, time.process_time()])
        ours, theirs = np.array(benchmark.stats.stats.data) / share, np.array(seconds)
        benchmark.extra_info["ratio"] = np.median(ours) / np.median(theirs)
        benchmark.extra_info["speed-up"] = 1 / benchmark.extra_info["ratio"]
        if shows_processor:
            benchmark.extra_info["processor ratio"] = np.median(turns[1::2]) / np.median(turns[::2])
        for name, times in {"ms": ours, "peer ms": theirs}.items():
            benchmark.extra_info[name] = np.median(times) * 1000
            if rounds >= 500:
                benchmark.extra_info[f"{name}, 99th percentile"] = np.percentile(times, 99) * 1000
        return result

    return run


def pytest_terminal_summary(terminalreporter, config):
    results = config._benchmarksession.benchmarks
    terminalreporter.section("medians, and their ratio to the peer's time")
    for result in results:
        facts = "; ".join(f"{name} {value:.4g}" for name, value in result.extra_info.items())
        terminalreporter.line(f"{result.name:45} {facts}")
