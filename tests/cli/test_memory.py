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


def peak_megabytes(blocks):
    command = [sys.executable, "-c", MEASURE, *WCE, "score", "-", "--threads", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.writelines(blocks)
        return float(process.communicate()[0])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count in other units")
def test_ten_times_the_lists_need_no_more_memory(corpora):
    lists = {}
    for line in lines_of(corpora / "zh-en/nbest.deep.gz"):
        id, rest = line.split(" ", 1)
        lists.setdefault(id, [b""]).append(f" {rest}\n".encode())

    def blocks(times):
        return (str(id).encode().join(it) for id, it in enumerate([*lists.values()] * times))

    once, tenfold = peak_megabytes(blocks(1)), peak_megabytes(blocks(10))
    assert once < 200
    assert tenfold < once + 15
