"""A full disk, a kill, a closed pipe and Ctrl-C."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import LISTS, WCE, refusal_of

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="it uses Linux's signals and devices"
)

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def many_lists():
    return "".join(f"{id} ||| a b c ||| -1\n{id} ||| a c ||| -2\n" for id in range(20_000)).encode()


def small_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


@pytest.mark.parametrize(
    "command",
    [
        "score lists -o out.jsonl",
        "score lists -o out.jsonl.gz",
        "featurize lists -o out.npz",
        "featurize lists -o out.parquet",
        "train lists --references references -o out.wce",
        "lexicon source references -o out.lex",
        "rerank mbr lists -o out.txt",
    ],
)
def test_a_full_disk_keeps_the_earlier_file(folder, command):
    output = Path(command.split()[-1])
    output.write_text("earlier")
    before = set(folder.iterdir())
    assert f"{output}: cannot write" in refusal_of(*command.split(), preexec_fn=small_disk)
    assert (output.read_text(), set(folder.iterdir())) == ("earlier", before)


def test_a_full_standard_output_is_reported():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*WCE, "score", LISTS], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr == b"wce: error: standard output: cannot write: No space left on device\n"


def as_from_a_terminal():
    # A shell's background jobs ignore Ctrl-C, and their children inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", 9)])
def test_a_signal_half_way_keeps_the_earlier_file(folder, number):
    command = [*WCE, "score", "-", "-o", "out.tsv"]
    with subprocess.Popen(command, preexec_fn=as_from_a_terminal, **PIPES) as process:
        process.stdin.write(many_lists())
        process.stdin.flush()
        while not any(draft.stat().st_size for draft in folder.glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(30) in (128 + number, -number)
        assert process.stderr.read().strip() == b""
    assert Path("out.tsv").read_text() == "earlier"
    assert number == signal.SIGKILL or not any(folder.glob(".*.part"))


# As the output is opened, the signal comes inside a finalizer, where Python drops any exception.
SWALLOWED = """
import os, pathlib, sys, time
from wce.__main__ import main

class Signalling:
    def __del__(self):
        os.kill(os.getpid(), int(os.environ["NUMBER"]))
        time.sleep(0.001)

def opened(path, mode="r", *rest, open=pathlib.Path.open, **more):
    file = open(path, mode, *rest, **more)
    if mode == "xb":
        Signalling()
    return file

pathlib.Path.open = opened
main()
"""


@pytest.mark.parametrize("lists", [LISTS, "-"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_whose_exception_is_dropped_still_stops_the_run(
    folder, monkeypatch, number, lists
):
    monkeypatch.setenv("NUMBER", str(int(number)))
    command = [sys.executable, "-c", SWALLOWED, "rerank", "mbr", lists, "-o", "new.txt"]
    with subprocess.Popen(command, **PIPES) as process:
        assert (process.wait(30), process.stderr.read()) == (128 + number, b"")
    assert not any(folder.glob("*new.txt*"))


def test_a_bad_variable_is_not_blamed_on_a_file():
    said = refusal_of("review", LISTS, env={"WCE_SIMD": "banana"})
    assert said.startswith('wce: error: WCE_SIMD is "banana"')


@pytest.mark.parametrize("command", ["score", "featurize", "rerank mbr --format jsonl"])
def test_a_closed_pipe_ends_it_quietly(write, command):
    with subprocess.Popen(
        [*WCE, *command.split(), write("lists", many_lists())], **PIPES
    ) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


SET_UP = """
import itertools, random, numpy as np, wce
from wce.classifiers import PLSDA
rng = random.Random(0)
def texts(count, length):
    return [" ".join(rng.choices("abcdefgh", k=length)) for _ in range(count)]
"""
# What to prepare, and a call that would take minutes.
ENDLESS = {
    "featurize": ("texts(100, 20)", "for _ in wce.iter_features(itertools.repeat(it)): pass"),
    "one huge list": ("texts(2, 10_000) * 5_000", "wce.featurize([it], threads=1)"),
    "mbr": ("texts(150_000, 8)", "wce.rerank.mbr(it)"),
    "mbr on threads": ("texts(150_000, 8)", "list(wce.rerank.mbr_corpus([it] * 4, threads=2))"),
    "lexicon": ("texts(2_000, 300)", "wce.Lexicon.train(it, it, iterations=1_000)"),
    "pls": ("np.zeros((400_000, 70))", "PLSDA(interactions=True).fit(it, np.arange(len(it)) % 2)"),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_ends_a_long_call_from_python(name):
    prepare, call = ENDLESS[name]
    command = [sys.executable, "-c", f"{SET_UP}it = {prepare}\nprint(flush=True)\n{call}"]
    with subprocess.Popen(command, preexec_fn=as_from_a_terminal, **PIPES) as process:
        process.stdout.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        try:
            assert process.communicate(timeout=20)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            process.kill()
