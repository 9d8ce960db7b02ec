"""Each limit refuses under a cap on memory and processor time, and can be raised."""

import gzip
import json
import sys

import pytest
import xlsxwriter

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


def workbook(path, cells):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, column, text in [(0, 0, "source"), (0, 1, "target"), (1, 1, "Ja."), *cells]:
            sheet.write_string(row, column, text)
    return path


def test_a_far_cell_costs_nothing_and_a_repeated_one_meets_a_limit(tmp_path):
    settings = {"preexec_fn": capped, "env": {"OPENBLAS_NUM_THREADS": "1"}}
    far = workbook(tmp_path / "far.xlsx", [(1_048_575, 16_383, "x")])
    assert json.loads(run("review", far, **settings).stdout)["text"] == "Ja."
    long = "word " * 6000
    for cells in (
        [(k, 1, long) for k in range(2, 20_000)],
        [(k, k, "x") for k in range(2, 3_000)],
    ):
        path = workbook(tmp_path / "large.xlsx", cells)
        assert "set WCE_MAX_CELL_BYTES" in refusal_of("review", path, **settings)
    assert "WORKBOOK_BYTES" in refusal_of("review", far, env={"WCE_MAX_WORKBOOK_BYTES": "1000"})


def test_deep_xml_is_reviewed_or_meets_a_limit(write):
    def nested(depth):
        target = '<g id="1">' * depth + "b" + "</g>" * depth
        unit = f"<trans-unit><source>a</source><target>{target}</target></trans-unit>"
        return write("a.xlf", f"<xliff><file>{unit}</file></xliff>")

    assert run("review", nested(2000), "--format", "xliff").returncode == 0
    assert "2048 levels of XML nesting" in refusal_of("review", nested(100_000))
