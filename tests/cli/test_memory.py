import subprocess
import sys

import pytest

from tests.support import WCE, lines_of

# A child inherits its parent's peak, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def peak_megabytes(arguments, blocks):
    command = [sys.executable, "-c", MEASURE, *WCE, *arguments, "-", "--threads", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.writelines(blocks)
        return float(process.communicate()[0])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count in other units")
@pytest.mark.parametrize("command", ["score", "featurize -o {}/x.npz", "rerank mbr"])
def test_ten_times_the_lists_need_no_more_memory(corpora, tmp_path, command):
    lists = {}
    for line in lines_of(corpora / "zh-en/nbest.gz"):
        id, rest = line.split(" ", 1)
        lists.setdefault(id, [b""]).append(f" {rest}\n".encode())

    def blocks(times):
        return (str(id).encode().join(it) for id, it in enumerate([*lists.values()] * times))

    arguments = [word.format(tmp_path) for word in command.split()]
    once, tenfold = (peak_megabytes(arguments, blocks(times)) for times in (1, 10))
    assert once < 200
    assert tenfold < once + 15
