"""Inputs that are easily misread in silence."""

import gzip
import json
import warnings

import pytest

import wce
from tests.support import LISTS, REFERENCE, json_lines_of, output_of, refusal_of


def judged(path, **options):
    return [
        [(it.word, it.logprob) for it in line.words] for line in wce.score_corpus(path, **options)
    ]


@pytest.mark.parametrize(
    "line",
    [
        "▁ein ▁Wal d </s> ||| WordScores= -1 -2 -3 -4 ||| F0= -10 ||| -10",
        "▁ein ▁Wal d ||| F0= -10 WordScores= -1 -2 -3 -4 ||| -10",
        "deu_Latn ▁ein ▁Wal d ||| WordScores= -9 -1 -2 -3 -4 ||| F0= -19 ||| -19",
        "ein Wal ##d ||| WordScores= -1 -2 -3 -4 ||| F0= -10 ||| -10",
        "ein Wal ￭d ||| WordScores= -1 -2 -3 -4 ||| F0= -10 ||| -10",
        "ein ĠWal d <|endoftext|> ||| WordScores= -1 -2 -3 -4 ||| F0= -10 ||| -10",
    ],
)
def test_pieces_and_marks(write, line):
    assert judged(write("lists", f"0 ||| {line}"), subwords=True) == [[("ein", -1), ("Wald", -5)]]


def test_one_scheme_serves_the_list():
    assert wce.score(["Wal d", "▁Wal d"], subwords=True).text == "Wald"


def test_a_mark_that_the_source_has_is_text():
    assert wce.score(["de_DE ist gut"], source="de_DE is good").text == "de_DE ist gut"


def test_travatar_and_marian_totals(write):
    travatar = write("a", "0 ||| a ||| -3 ||| lm=-1\n0 ||| b ||| -2 ||| lm=-7\n")
    assert next(wce.rerank.mbr_corpus(travatar)).to_list().scores == [-2, -3]
    marian = write("b", "0 ||| a b c ||| F0= -4 ||| -1\n0 ||| d ||| F0= -3 ||| -1.5\n")
    found = next(wce.rerank.mbr_corpus(marian, metric="bleu")).to_list()
    assert dict(zip(found.hypotheses, found.scores, strict=True)) == {"a b c": -4, "d": -3}
    assert next(wce.score_corpus(marian)).text == "a b c"


@pytest.mark.parametrize("block", [3, 1 << 20])
def test_flat_lists(write, monkeypatch, block):
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", block)
    path = write("flat", "a\t-1\nb\t-2\n\nc\nd\n\n\n\n")
    with pytest.warns(wce.WceWarning, match="left out"):
        assert [it.text for it in wce.score_corpus(path, list_size=2)] == ["a", "c", "d"]
    with pytest.raises(wce.InputError, match="line 3: the last list has 1 of the 2"):
        wce.featurize(write("short", "a\nb\nc\n"), list_size=2)
    with pytest.raises(wce.InputError, match="--list-size"):
        wce.featurize(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "0 ||| a ||| WordScores= -1 -1 ||| -1\n0 ||| b ||| WordScores= nan -1 ||| -2",
            "line 2: .*NaN",
        ),
        ('{"hypotheses": ["a", "b"], "scores": [-1, Infinity]}', "line 1: a score is inf"),
        ('{"hypotheses": [{"text": "a", "token_logprobs": [Infinity]}]}', "has inf"),
        ('{"hypotheses": [{"text": "a", "token_logprobs": [0.9]}]}', "probabilities"),
        ('{"hypothesis": ["a"]}', 'meant to be "hypotheses"'),
    ],
)
def test_refusals(write, content, cause):
    with pytest.raises(wce.InputError, match=cause):
        wce.featurize(write("lists", content))


@pytest.mark.parametrize(
    ("record", "text", "warning"),
    [
        ({"hypotheses": [None, "b"], "scores": [0, -1]}, "b", "left out"),
        ({"hypotheses": [{"text": None}, "b"]}, "b", "left out"),
        ({"hypotheses": ["", "b"], "scores": [-0.1, -1]}, "b", "put last"),
        ({"hypotheses": ["a"], "Source": "x"}, "a", '"Source" .* "source"'),
        ({"hypotheses": [{"text": "a", "scoer": 1}]}, "a", '"scoer" .* "score"'),
        ({"hypotheses": ["今天下午会下雨。"]}, "今天下午会下雨。", "--tokenize unicode"),
        ({"hypotheses": ["a"], "reference": " "}, "a", "reference is blank"),
    ],
)
def test_warnings(write, record, text, warning):
    for score in (wce.score, lambda it: [*wce.score_corpus(write("a", json.dumps(it)))].pop()):
        with pytest.warns(wce.WceWarning, match=warning):
            assert score(record).text == text


def test_own_fields_and_segmented_text_pass_in_silence():
    record = {
        "hypotheses": ["今天 下午 会 下雨 。"],
        "score": 1,
        "source_lang": "en",
        "note": {"a": 1},
    }
    with warnings.catch_warnings(action="error"):
        assert len(wce.score(record).words) == 5


@pytest.mark.parametrize("missing", ["", None])
def test_a_blank_among_references_is_missing(missing):
    assert wce.tag(["so ist"], [["genau so ist es nun mal"], [missing]]) == [["OK", "OK"]]


def test_training_on_single_hypotheses_names_the_way_out():
    lists = [{"hypotheses": [f"a {k}"], "reference": "a b"} for k in range(9)]
    with pytest.warns(wce.WceWarning, match="--features extended"):
        wce.train(lists)


def test_wmt22_blames_the_word_after_an_omission():
    assert wce.tag(["a c", "a <EOS>"], ["a b c", "a b"], "wmt22") == [["OK", "BAD"], ["OK", "BAD"]]


def test_an_imported_lexicon_follows_the_text_options(write):
    table = write("table", "House Haus -0.1\nhouse Haus -0.1\n")
    found = wce.featurize([["HAUS"]], source=["HOUSE"], lexicon=table, lowercase=True)
    assert found.values[0, -1] == pytest.approx(0.905, abs=1e-3)


def test_the_outputs_ending_names_its_format(tmp_path):
    output_of("score", LISTS, "-o", tmp_path / "a.CSV.GZ")
    assert gzip.decompress((tmp_path / "a.CSV.GZ").read_bytes()).startswith(b"id,position,word,")
    assert ".jsonl" in refusal_of("score", LISTS, "-o", tmp_path / "a.xlf")
    output_of("rerank", "mbr", LISTS, "-o", tmp_path / "a.jsonl")
    assert (tmp_path / "a.jsonl").read_bytes().startswith(b'{"id":')
    assert "cannot write" in refusal_of(
        "train", "none", "--references", REFERENCE, "-o", tmp_path / "no/m"
    )


def test_zstandard_without_its_extra_says_what_to_install(write, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise ImportError("no zstd")

    monkeypatch.setattr("xopen._open_zst", refuse)
    with pytest.raises(wce.MissingExtraError, match=r"\[zstd\]"):
        wce.featurize(write("a.zst", b"\x28\xb5\x2f\xfd" + bytes(20)))


def test_reranking_keeps_every_field(write):
    hypotheses = [
        {
            "text": "x y",
            "score": -1.0,
            "system": "A",
            "tokens": ["x", " y"],
            "token_logprobs": [-1.0, -2.0],
        },
        *({"text": "a b", "score": -2.0 - it, "system": "B"} for it in range(2)),
    ]
    record = {
        "id": "s",
        "source": "src",
        "mine": [1],
        "reference": "r",
        "group": 3,
        "samples": True,
    }
    [line] = json_lines_of(
        "rerank",
        "mbr",
        write("a", json.dumps(record | {"hypotheses": hypotheses})),
        "--format",
        "jsonl",
    )
    assert line.items() >= record.items()
    assert [it["index"] for it in line["hypotheses"]] == [1, 2, 0]
    assert all(it.items() >= hypotheses[it["index"]].items() for it in line["hypotheses"])
    again = wce.rerank.mbr(record | {"hypotheses": hypotheses}).to_list()
    assert (again.scores, again.source, again.extra) == ([-2, -3, -1], "src", {"mine": [1]})
    assert ([it["system"] for it in again.details], again.tokens[2]) == (
        ["B", "B", "A"],
        ["x", " y"],
    )
    assert wce.score(again) == wce.score(line)
