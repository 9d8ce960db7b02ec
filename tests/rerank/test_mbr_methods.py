"""What MBR can rank by: the metrics on raw text, pseudo-references, weights and a function."""

import math
import random
import threading

import numpy as np
import pyarrow as pa
import pytest
from sacrebleu import BLEU, CHRF

import wce
from scripts.pools import read_sets
from tests.support import json_lines_of, output_of, refusal_of
from wce.rerank import mbr, mbr_corpus

TEXTS = ["das Heim", "das Haus", "ein Haus"]


def peer_for(metric, language=""):
    if metric == "bleu":
        return BLEU(effective_order=True, tokenize="zh" if language == "zh" else "13a", force=True)
    return CHRF(word_order=2 * (metric == "chrf++"))


def means(peer, texts, references):
    return [
        np.mean([peer.sentence_score(it, [other]).score for other in references]) for it in texts
    ]


def in_given_order(result):
    return [score for _, score in sorted(zip(result.indices, result.scores, strict=True))]


@pytest.mark.parametrize("metric", ["chrf", "chrf++", "bleu"])
@pytest.mark.parametrize("name", ["news21-en-de", "news21-en-ru", "wmt24-en-cs", "wmt24-en-zh"])
def test_real_raw_text_equals_sacrebleu(corpora, name, metric):
    pools = random.Random(0).sample(read_sets(corpora, name)[name], 25)
    lists, peer = (
        [[it["text"] for it in pool["hypotheses"][:4]] for pool in pools],
        peer_for(metric, name[-2:]),
    )
    found = mbr_corpus(lists, metric=metric, target_language=name[-2:])
    for texts, result in zip(lists, found, strict=True):
        assert in_given_order(result) == pytest.approx(means(peer, texts, texts), abs=1e-8)


@pytest.mark.parametrize("language", ["de", "zh"])
@pytest.mark.parametrize("metric", ["chrf++", "bleu"])
def test_odd_punctuation_and_spaces_are_split_as_sacrebleu_does(metric, language):
    rng, peer = random.Random(0), peer_for(metric, language)
    parts = [*"ab1 2  ..,,--'(/&\n\x1c\xa0é中。“—ね𠀀हि", "&amp;", "&lt;", "<skipped>", "-\n"]
    for _ in range(150):
        texts = ["".join(rng.choices(parts, k=12)) + "a" for _ in range(3)]
        result = mbr(texts, metric=metric, target_language=language)
        assert in_given_order(result) == pytest.approx(means(peer, texts, texts), abs=1e-8), texts


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["请打开 Microsoft Word。", "打开 Microsoft Word。"], "zh"),
        (["Die Stadt heißt „北京“, und sie ist sehr alt.", "Sie heißt „北京“, und ist alt."], "de"),
        (["猫が好きです。 はい、 そう。", "犬が好きです。 はい、 そう。"], "ja"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_chinese_is_known_without_its_language(texts, language):
    expected = means(peer_for("bleu", language), texts, texts)
    assert in_given_order(mbr(texts, metric="bleu")) == pytest.approx(expected)
    found = wce.rerank.quality([texts], [texts[0]]).sentence_scores()
    assert found == pytest.approx(means(peer_for("bleu", language), texts, texts[:1]))


def test_text_that_is_split_already_keeps_its_words():
    texts, peer = (
        ["a &apos;s 1-2 b", "a &apos;d 1-2 b"],
        BLEU(effective_order=True, tokenize="none"),
    )
    found = mbr(texts, metric="bleu", tokenize="whitespace")
    assert in_given_order(found) == pytest.approx(means(peer, texts, texts))


def test_pseudo_references_serve_as_an_argument_a_field_or_a_column():
    references = ["das Heim dort", "das Heim", "das Heim", "", None]
    expected = pytest.approx(means(CHRF(), TEXTS, references[:3]))
    record = {"hypotheses": TEXTS, "pseudo_references": references}
    rows = pa.table({"key": [1] * 3, "target": TEXTS, "pseudo_references": [references] * 3})
    results = [
        mbr(TEXTS, pseudo_references=references),
        mbr(wce.NBestList(TEXTS, pseudo_references=references)),
        *mbr_corpus([record]),
        *mbr_corpus(pa.Table.from_pylist([record])),
        *mbr_corpus(rows, list_column="key"),
    ]
    assert [in_given_order(it) for it in results] == [expected] * 5
    assert mbr(record).to_list().pseudo_references == references[:3]
    assert mbr(TEXTS, pseudo_references=[]).scores == mbr(TEXTS).scores


def test_weights_are_on_features_fields_and_columns():
    comet, consensus = [0.9, 0.2, 0.1], np.array(in_given_order(mbr(TEXTS)))
    ways = [
        [wce.NBestList(TEXTS, features=[{"comet": it} for it in comet])],
        [{"hypotheses": [{"text": a, "comet": b} for a, b in zip(TEXTS, comet, strict=True)]}],
        pa.table({"hypotheses": [TEXTS], "comet": [comet]}),
        wce.Inputs(pa.table({"key": [1] * 3, "target": TEXTS, "comet": comet}), list_column="key"),
    ]
    for given in ways:
        [result] = mbr_corpus(given, weights={"comet": 100})
        assert in_given_order(result) == pytest.approx(consensus + 100 * np.array(comet))
    found = mbr(TEXTS, [-3, -2, -1], weights={"score": -1, "consensus": 0})
    assert (found.indices, found.scores) == ([0, 1, 2], [3, 2, 1])


@pytest.mark.parametrize("weight", [1, -1])
def test_a_hypothesis_that_lacks_a_score_is_last(weight):
    rows = pa.table(
        {"key": [1] * 4, "target": [*TEXTS, "x"], "qe": [None, math.nan, math.inf, 0.1]}
    )
    chosen = pa.table(mbr_corpus(rows, list_column="key", weights={"qe": weight}, top=4))
    assert chosen["target"].to_pylist() == ["x", *TEXTS]
    assert chosen["rerank_score"].to_pylist()[1:] == [None] * 3


def test_bad_weights_are_refused_by_name(write):
    path = write("rows.tsv", "key\tsource\ttarget\tqe\n1\ts\ta\t0.5\n1\ts\tb\tgood\n")
    command = ["rerank", "mbr", path, "--list-column", "key", "--weight"]
    assert 'line 3: the column "qe" has "good", which is not' in refusal_of(*command, "qe=1")
    assert 'no column is named "comet"' in refusal_of(*command, "comet=1")
    assert "as in comet=1" in refusal_of(*command, "qe")
    assert "nothing to rank by" in refusal_of(*command, "consensus=0")
    with pytest.raises(wce.InputError, match='"comet"'):
        mbr(TEXTS, weights={"comet": 1})


def test_a_function_scores_each_distinct_pair_once_on_the_calling_thread():
    calls = []

    def utility(hypotheses, references, source):
        calls.append((hypotheses, references, source, threading.current_thread()))
        return [[CHRF().sentence_score(a, [b]).score for b in references] for a in hypotheses]

    lists = [wce.NBestList(TEXTS + TEXTS[:1] * 2, [-1, -2, -3, -4, -5], "house"), []]
    found, empty = mbr_corpus(lists, utility=utility, scale=0.5, threads=2)
    assert calls == [(TEXTS, TEXTS, "house", threading.current_thread())]
    assert found.scores == pytest.approx(mbr(lists[0], scale=0.5).scores)
    assert empty.hypotheses == []


def test_a_function_that_gives_no_matrix_of_scores_is_refused():
    with pytest.raises(wce.OptionError, match=r"shape \(1, 3\), and \(3, 1\)"):
        mbr(TEXTS, pseudo_references=["a"], utility=lambda *_: np.zeros((1, 3)))
    with pytest.raises(wce.InputError, match="not finite"):
        mbr(TEXTS, utility=lambda *_: np.full((3, 3), np.nan))
    with pytest.raises(wce.OptionError, match="only one"):
        mbr(TEXTS, metric="bleu", utility=lambda *_: np.zeros((3, 3)))


def test_the_top_of_each_list_keeps_the_lines_in_step(write):
    path = write("lists.jsonl", '{"hypotheses": ["a"]}\n{"hypotheses": ["x", "b c", "b d"]}\n')
    assert output_of("rerank", "mbr", path, "--top", 2) == "a\n\nb c\nb d\n"
    lists = json_lines_of("rerank", "mbr", path, "--top", 2, "--format", "jsonl")
    assert [len(it["hypotheses"]) for it in lists] == [1, 2]
    assert mbr(TEXTS, top=1).hypotheses == ["das Haus"]


@pytest.mark.parametrize("rest", ["Hilfe ||| F0= -1", "Seite 2 ||| F0= -1", "Hilfe ||| -1"])
def test_a_text_that_holds_the_separator_is_not_cut(write, rest):
    path = write("lists", f"0 ||| a ||| F0= -1 ||| -1\n0 ||| Start ||| {rest} ||| -1\n")
    assert "line 2: the text seems to hold the separator" in refusal_of("rerank", "mbr", path)


def test_a_last_list_of_empty_samples_gets_its_line(write):
    path = write("samples.txt", "Das Haus.\nEin Haus.\n\n\n\n")
    assert output_of("rerank", "mbr", path, "--list-size", 2) == "Das Haus.\n\n"
