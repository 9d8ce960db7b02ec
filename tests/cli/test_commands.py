import contextlib
import gzip
import json
import os
import pty
import subprocess
from dataclasses import asdict

import numpy as np
import pytest

import wce
from tests.support import (
    LISTS,
    REFERENCE,
    SOURCE,
    WCE,
    json_lines_of,
    lines_of,
    output_of,
    refusal_of,
)


def test_from_parallel_text_to_measures(tmp_path, model):
    lexicon, trained, scores = (tmp_path / name for name in ("lexicon", "model", "scores.gz"))
    output_of("lexicon", SOURCE, REFERENCE, "-o", lexicon)
    inputs = [LISTS, "--source", SOURCE]
    output_of("train", *inputs, "--references", REFERENCE, "--lexicon", lexicon, "-o", trained)
    output_of("score", *inputs, "--model", trained, "-o", scores)
    expected = list(model.score_corpus(LISTS, source=SOURCE))
    assert list(map(json.loads, lines_of(scores))) == [it.to_dict() for it in expected]
    measures = json.loads(output_of("evaluate", scores, "--references", REFERENCE, "--json"))
    assert measures == asdict(wce.evaluate(expected, references=REFERENCE))
    assert json.loads(output_of("inspect", trained, "--json")) == model.describe()
    assert "lists, source" in output_of("inspect", trained)


def test_standard_input_may_be_compressed():
    packed = gzip.compress(LISTS.read_bytes())
    assert output_of("score", "-", stdin=packed) == output_of("score", LISTS)


def test_tags_are_the_verdicts():
    expected = [
        ["OK" if it["ok"] else "BAD" for it in line["words"]]
        for line in json_lines_of("score", LISTS)
    ]
    tags = output_of("score", LISTS, "--format", "tags").splitlines()
    assert [line.split() for line in tags] == expected


def test_tag_takes_several_references(write):
    files = [
        write(name, text)
        for name, text in [("mt", "a b\nc\n"), ("1", "x y\nc\n"), ("2", "a y\nz\n")]
    ]
    assert output_of("tag", *files) == "OK BAD\nOK\n"


def test_featurize_writes_npz_and_tsv(tmp_path):
    expected = wce.featurize(LISTS, scale=0.5)
    for name in ("out.npz", "out.tsv"):
        output_of("featurize", LISTS, "--scale", 0.5, "-o", tmp_path / name)
    with np.load(tmp_path / "out.npz") as saved:
        assert saved["values"].dtype == np.float32
        for name in ("values", "names", "ids", "offsets"):
            np.testing.assert_array_equal(saved[name], getattr(expected, name))
    header, *rows = (line.split("\t") for line in lines_of(tmp_path / "out.tsv"))
    assert header == ["id", "position", "word", *expected.names]
    assert [row[2] for row in rows] == expected.words
    np.testing.assert_array_equal(np.array([row[3:] for row in rows], np.float32), expected.values)


def on_a_terminal(*arguments, stream="stdout", **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    streams = {"stdout": subprocess.DEVNULL, stream: theirs}
    with subprocess.Popen([*WCE, *map(str, arguments)], env=environment, **streams):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while block := terminal.read(4096):
                shown += block
    return shown.decode()


def test_a_terminal_gets_colour_unless_it_is_unwanted(write):
    lists = write("lists.jsonl", json.dumps({"hypotheses": ["a\x1b[2J b", "c b", "d b", "e b"]}))
    assert "\x1b[31;4ma\\x1b[2J" in on_a_terminal("score", lists, "--threshold", 0.8)
    plain = on_a_terminal("score", lists, "--threshold", 0.8, NO_COLOR="1")
    assert "⟦a\\x1b[2J" in plain
    assert "\x1b" not in plain


def test_progress_shows_on_a_terminal_unless_quiet():
    assert "Reading sample.nbest" in on_a_terminal("score", LISTS, stream="stderr")
    assert on_a_terminal("score", LISTS, "--quiet", stream="stderr") == ""


@pytest.mark.parametrize("earlier", [None, b"earlier"])
def test_a_failure_leaves_the_output_as_it_was(write, tmp_path, earlier):
    source = write("source", SOURCE.read_bytes() + b"one too many\n")
    output = write("out", earlier) if earlier else tmp_path / "out"
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert str(source) in refusal_of("score", LISTS, "--source", source, "-o", output)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_input_is_never_overwritten(write):
    lists = write("lists", LISTS.read_bytes())
    assert "both an input and the output" in refusal_of("score", lists, "-o", lists)


def test_a_bad_line_is_named(write):
    lists = write("lists", "0 ||| a ||| f ||| -1\n0 ||| b ||| f ||| x\n")
    assert f"{lists}, line 2: " in refusal_of("score", lists)
