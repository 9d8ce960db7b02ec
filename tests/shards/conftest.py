from itertools import pairwise

import dask
import pytest
from distributed import Client, LocalCluster

from tests.support import LISTS, REFERENCE, SOURCE, lines_of
from wce.shards import Shard

STARTS = [0, 3, 17, 30, 40]


@pytest.fixture
def cut(write):
    """Gives a function that cuts the sample in four, each part with an output of that ending."""

    def into(ending=".tsv", copies=1):
        rows = [line.split(" ||| ", 1) for line in lines_of(LISTS)]
        shards = []
        for part, (start, stop) in enumerate(pairwise(STARTS)):
            lists = "".join(
                f"{int(id) - start + copy * (stop - start)} ||| {rest}\n"
                for copy in range(copies)
                for id, rest in rows
                if start <= int(id) < stop
            )
            source, references = (
                write(
                    f"p{part}{path.suffix}", ("\n".join(lines_of(path)[start:stop]) + "\n") * copies
                )
                for path in (SOURCE, REFERENCE)
            )
            output = source.parent / "out" / f"p{part}{ending}"
            lists = write(f"p{part}.nbest", lists)
            shards.append(Shard(lists, source=source, references=references, output=output))
        return shards

    return into


@pytest.fixture
def client():
    """Each test has its own workers, and needs no more than these two.

    Dask does not replace a worker that dies while it starts, so no test waits for a replacement.
    """
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        LocalCluster(**settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        yield client
