"""Each limit refuses under a cap on memory and processor time, and can be raised."""

import gzip
import json
import sys

import pytest

import wce
from tests.support import refusal_of, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

WORDS = "a " * 5_000_000
LIST = "0 ||| a b ||| -1\n"


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def endless_line():
    """Two gigabytes, as gzip members end to end."""
    return gzip.compress(b"a" * (1 << 24)) * 128


def endless_list(line):
    return lambda: gzip.compress(line.encode() * 1_000_000) * 128


@pytest.mark.parametrize(
    ("command", "content", "variable"),
    [
        ("score BIG", lambda: f"0 ||| {WORDS} ||| -1\n", "WORDS"),
        ("score BIG", lambda: f"{LIST}0 ||| {WORDS} ||| -2\n", "WORDS"),
        ("score BIG", lambda: json.dumps({"hypotheses": [WORDS]}), "WORDS"),
        ("score BIG", lambda: f"S-0\ta\nH-0\t-1\t{WORDS}\n", "WORDS"),
        ("score BIG --tokenize unicode", lambda: f"0 ||| {'!' * 5_000_000} ||| -1\n", "WORDS"),
        ("score list --translations BIG", lambda: WORDS, "WORDS"),
        ("score list --source BIG", lambda: WORDS, "WORDS"),
        ("tag line BIG", lambda: WORDS, "WORDS"),
        ("lexicon line BIG -o out", lambda: WORDS, "WORDS"),
        ("evaluate BIG --references line", lambda: "0.5 " * 5_000_000, "WORDS"),
        ("rerank mbr BIG", lambda: f"{LIST}0 ||| {WORDS} ||| -2\n", "WORDS"),
        ("score BIG", endless_line, "LINE_BYTES"),
        ("tag line BIG", endless_line, "LINE_BYTES"),
        ("import-lexicon BIG -o out", endless_line, "LINE_BYTES"),
        ("score BIG", endless_list(LIST), "HYPOTHESES"),
        ("score BIG", endless_list("H-0\t-1\ta\n"), "HYPOTHESES"),
        ("score BIG", lambda: json.dumps({"hypotheses": ["a"] * 10_000_000}), "HYPOTHESES"),
        ("score BIG", lambda: f"{LIST}4000000000 ||| a ||| -1\n", "ID_JUMP"),
        ("score BIG", lambda: "H-4000000000\t-1\ta\n", "ID_JUMP"),
        ("score BIG", lambda: '{"hypotheses": ' + "[" * 10_000_000, "JSON_DEPTH"),
    ],
)
def test_too_much_is_refused(write, tmp_path, command, content, variable):
    write("list", LIST), write("line", "a b\n"), write("BIG", content())
    message = refusal_of(
        *command.split(), cwd=tmp_path, preexec_fn=capped, env={"OPENBLAS_NUM_THREADS": "1"}
    )
    assert "BIG, line " in message
    assert f"set WCE_MAX_{variable} to raise this limit" in message


@pytest.mark.parametrize(
    ("variable", "needed", "content"),
    [
        ("WORDS", 3, "0 ||| a b c ||| -1"),
        ("LINE_BYTES", 16, LIST),
        ("HYPOTHESES", 3, LIST * 3),
        ("ID_JUMP", 4, f"{LIST}5 ||| a ||| -1"),
        ("JSON_DEPTH", 3, '{"hypotheses": [{"text": "a"}]}'),
    ],
)
def test_a_limit_is_exact_and_can_be_moved(write, monkeypatch, variable, needed, content):
    path = write("lists", content)
    monkeypatch.setenv(f"WCE_MAX_{variable}", str(needed))
    assert wce.featurize(path).words[0] == "a"
    monkeypatch.setenv(f"WCE_MAX_{variable}", str(needed - 1))
    with pytest.raises(wce.InputError, match=f"more than {needed - 1} "):
        wce.featurize(path)


def test_the_largest_jump_that_is_allowed_fits_the_cap(write):
    path = write("lists", f"{LIST}9999999 ||| a ||| -1\n")
    done = run("rerank", "texts", path, preexec_fn=capped, env={"OPENBLAS_NUM_THREADS": "1"})
    assert (done.returncode, done.stdout) == (0, b"a b\na\n")
