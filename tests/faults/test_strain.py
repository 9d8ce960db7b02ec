"""The largest inputs that the limits allow, and streams that fail."""

import json
import os
import pty
import random
import resource
import subprocess

import pytest

from tests.support import LISTS, WCE, run

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def limit(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def long_list(size, length):
    rng = random.Random(0)
    return [" ".join(f"w{rng.randrange(5000)}" for _ in range(length)) for _ in range(size)]


@pytest.mark.parametrize(
    "hypotheses",
    [lambda: long_list(20, 9700), lambda: [f"{it} {'x' * 2**20}" for it in long_list(3, 3000)]],
)
def test_the_longest_sentences_fit_in_a_gigabyte(write, tmp_path, hypotheses):
    path = write("lists", json.dumps({"hypotheses": hypotheses()}))
    command = ["score", path, "--alternatives", "--threads", 1, "-o", tmp_path / "out"]
    done = run(*command, preexec_fn=limit(resource.RLIMIT_AS, 10**9), env=ONE_THREAD)
    assert done.returncode == 0, done.stderr
    assert len(json.loads((tmp_path / "out").read_text())["words"]) > 3000


def test_a_short_write_is_an_error(tmp_path):
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [*WCE, "score", LISTS, "--format", "html"],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=limit(resource.RLIMIT_FSIZE, 1024),
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)


@pytest.mark.parametrize(("stream", "status", "lines"), [(0, 1, 1), (1, 1, 1), (2, 0, 0)])
def test_a_closed_stream_gives_no_traceback(stream, status, lines):
    done = run(
        "filter",
        LISTS if stream else "-",
        "--min-confidence",
        0.1,
        preexec_fn=lambda: os.close(stream),
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (status, lines)


@pytest.mark.parametrize(
    "command", [["featurize"], ["filter", "--min-confidence", "0"], ["rerank", "mbr"]]
)
def test_a_terminal_is_shown_escapes_as_text(write, command):
    ours, theirs = pty.openpty()
    path = write("lists", json.dumps({"hypotheses": ["a\x1b[2J", "a\x1b[2J b"]}))
    subprocess.run([*WCE, *command, path], stdout=theirs, check=True)
    shown = os.read(ours, 1 << 16)
    assert b"\\x1b[2J" in shown
    assert b"\x1b" not in shown
