from itertools import pairwise

import pytest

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
