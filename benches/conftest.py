"""The data that the benchmarks share, and the table of ratios to each group's peer."""

import gzip
from collections import defaultdict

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


def pytest_terminal_summary(terminalreporter, config):
    """`share` says that a slow baseline ran on only that part of the data."""
    groups = defaultdict(list)
    for result in config._benchmarksession.benchmarks:
        if result.stats.data:
            groups[result.group].append(result)
    for group, results in groups.items():
        seconds = {it.name: it.stats.median / it.extra_info.get("share", 1) for it in results}
        peers = [it.name for it in results if it.extra_info.get("peer")]
        terminalreporter.section(f"{group}: median, and its ratio to {', '.join(peers)}")
        for result, (name, median) in zip(results, seconds.items(), strict=True):
            ratios = "".join(f"{median / seconds[peer]:10.3f}" for peer in peers)
            slowest = np.percentile(result.stats.data, 99) * 1000
            tail = f"   99th percentile {slowest:.3f} ms" if result.stats.rounds >= 1000 else ""
            terminalreporter.line(f"{name:50}{median * 1000:12.3f} ms{ratios}{tail}")
