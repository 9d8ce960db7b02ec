"""Runs the command, and measures its memory."""

import subprocess
import sys

# A child's own count of its peak starts from its parent's, so the kernel's table is read instead.
_WATCHED = r"""
import atexit, pathlib, re, runpy
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]))
runpy.run_module("wce", run_name="__main__")
"""


def peak_megabytes(*arguments, cwd=None):
    command = [sys.executable, "-c", _WATCHED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True, cwd=cwd)
    return int(done.stdout.split()[-1]) / 1024
