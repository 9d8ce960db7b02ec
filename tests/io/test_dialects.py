"""Each decoder's files give the features of the same lists, written cleanly."""

import json
import math
from collections import defaultdict

import numpy as np
import pytest

import wce
from tests.support import column, lines_of

CLEAN = [wce.NBestList(["das Haus", "ein Haus", "Haus"], [-1, -2, -4])]


def assert_same(found, expected):
    assert found.words == expected.words
    assert found.offsets.tolist() == expected.offsets.tolist()
    np.testing.assert_allclose(found.values, expected.values, atol=1e-6)


def clean_bars(path, total, sign):
    lists = defaultdict(lambda: ([], []))
    for fields in (line.split("|||") for line in lines_of(path)):
        texts, scores = lists[int(fields[0])]
        texts.append(fields[1].strip())
        scores.append(sign * float(fields[total]) if total else 0)
    return [wce.NBestList(*it) for it in lists.values()]


@pytest.mark.parametrize(
    ("name", "total", "options"),
    [
        ("formats/cdec.nbest", 3, {}),
        ("formats/marian.nbest", 3, {}),
        ("formats/marian.first-id-1.nbest", 3, {"first_id": 1, "length_penalty": 0}),
        ("formats/marian.alignments-wordscores.nbest", 5, {"length_penalty": 0}),
        ("formats/moses.old-labels.nbest", 3, {}),
        ("formats/moses.segmentation-alignment.nbest", 3, {}),
        ("formats/nematus.costs.nbest", 2, {"costs": True}),
        ("formats/phrasal.crlf-no-total.nbest", None, {}),
        ("bn-en/nbest.txt", 3, {}),
    ],
)
def test_real_files_with_bars(corpora, name, total, options):
    clean = clean_bars(corpora / name, total, -1 if options.get("costs") else 1)
    assert_same(wce.featurize(corpora / name, **options), wce.featurize(clean))


def test_a_real_fairseq_log(corpora):
    path = corpora / "formats/fairseq.generate.txt"
    lines = defaultdict(lambda: defaultdict(list))
    for head, *fields in (line.split("\t") for line in lines_of(path)):
        lines[int(head[2:])][head[0]].append(fields)
    clean = []
    for _, of in sorted(lines.items()):
        rows = sorted(zip(of["D"], of["P"], strict=True), key=lambda row: -float(row[0][0]))
        scores = [float(d[0]) * math.log(2) * len(p[0].split()) for d, p in rows]
        texts = [d[1].replace("@@ ", "") for d, _ in rows]
        clean.append(wce.NBestList(texts, scores, ranked=True))
    found = wce.featurize(path, subwords=True)
    assert found.ids == sorted(lines)
    assert_same(found, wce.featurize(clean))


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("0 ||| {text} ||| LM0= -1 pp_a~b= 1 ||| {score} ||| 0=0 1=1 ||| 0-0", {}),
        ("0||| {text}  ||| d: 0 lm: -1 -2 ||| {score}", {}),
        ("0 ||| {text} |0-1| ||| f= 1 ||| {score}", {}),
        ("0 ||| {text}|NN|x ||| f= 1 ||| {score}", {"factors": True}),
        ("0 ||| {text} |||  ||| {score:E}", {}),
        ("0 ||| {text} ||| 0-0 1-1 ||| WordScores= -1 ||| F0= -9 ||| {score}", {}),
        ("0 ||| {text} ||| F0= -9 ||| {divided}", {"length_penalty": 1}),
        ("0 ||| {text} ||| {cost}", {"input_format": "nematus"}),
        ("0 ||| {text} ||| {score}", {"input_format": "nematus"}),
        ("0 ||| {text} |0-1,wa=0-0 1-1 ,total=-2, LM0= -3 TM0= 1 2| ||| f= 1 ||| {score}", {}),
        ("0 ||| {text} ||| {base10}", {"log_base": 10}),
    ],
)
def test_shapes_of_a_line(write, line, options):
    lines = [
        line.format(
            text=text,
            score=score,
            cost=-score,
            divided=score / (len(text.split()) + 1),
            base10=score / math.log(10),
        )
        for text, score in zip(CLEAN[0].hypotheses, CLEAN[0].scores, strict=True)
    ]
    assert_same(wce.featurize(write("lists", "\n".join(lines)), **options), wce.featurize(CLEAN))


@pytest.mark.parametrize("nest", [lambda cost: cost, lambda cost: [cost, 9.0]])
def test_sockeye(write, nest):
    texts = CLEAN[0].hypotheses
    several = {
        "translation": texts[0],
        "translations": texts,
        "scores": [*map(nest, [1 / 3, 2 / 3, 2])],
    }
    single = {"sentence_id": 2, "translation": "Ja", "score": 0.1}
    path = write("out.json", f"{json.dumps(several)}\n{json.dumps(single)}\n")
    assert_same(wce.featurize(path), wce.featurize([*CLEAN, ["Ja"]]))


def test_sockeyes_empty_line_keeps_its_id(write):
    lines = [
        {"sentence_id": 1, "translation": "Ja", "score": 0.1},
        {"sentence_id": 2, "translation": "", "score": -math.inf},
    ]
    assert wce.featurize(write("out.json", "\n".join(map(json.dumps, lines)))).ids == [1, 2]


LOG = """\
[2024-01-01 10:00:00][fairseq_cli.generate][INFO] - {'_name': None}
S-1\tyes
T-1\tja wohl
H-1\t-1.0\tj@@ a
D-1\t-1.0\tja
P-1\t-1.0 -0.5 -1.5
| a line between
S-0\tno
H-0\t-2.0\t
D-0\t-2.0\t
P-0\t-2.0
Generate test with beam=1: BLEU4 = 0.00
"""


@pytest.mark.parametrize("block", [7, 1 << 20])
def test_a_fairseq_log_comes_in_order_of_id_with_natural_logarithms(write, monkeypatch, block):
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", block)
    empty, yes = wce.score_corpus(write("log", LOG), source=["no", "yes"])
    assert (empty.id, empty.text, yes.id, yes.text) == (0, "", 1, "ja")
    assert yes.words[0].logprob == pytest.approx(-1.5 * math.log(2))


def test_two_fairseq_runs_in_one_log_are_refused(write):
    with pytest.raises(wce.InputError, match="line 14: id 1 has come before"):
        wce.featurize(write("log", LOG * 2))


def test_rising_scores_in_a_file_name_the_flag_but_json_is_sorted(write):
    rising = "".join(f"{id} ||| w{k} ||| {k}\n" for id in range(3) for k in range(3))
    with pytest.raises(wce.InputError, match="--costs"):
        wce.featurize(write("lists", rising))
    assert wce.featurize(write("lists", rising), costs=False).words == ["w2"] * 3
    entries = [{"text": f"w{k}", "score": k} for k in range(3)]
    assert wce.featurize(write("json", json.dumps({"hypotheses": entries}))).words == ["w2"]


@pytest.mark.parametrize("first", [1, 800])
def test_ids_that_start_late_name_the_flag(write, first):
    lists = write("lists", f"{first} ||| a ||| 0\n{first + 1} ||| b ||| 0\n")
    with pytest.raises(wce.InputError, match=f"--first-id {first}"):
        wce.featurize(lists, source=["x", "y"])
    assert wce.featurize(lists, source=["x", "y"], first_id=first).ids == [first, first + 1]


def test_samples_all_weigh_the_same():
    features = wce.featurize([wce.NBestList(["a", "b", "b", "b"], [0, -9, -9, -9])], samples=True)
    assert {column(features, f"0-{it}Lev")[0] for it in ("Prob", "Rank", "Freq")} == {0.25}


@pytest.mark.parametrize(
    ("translations", "tags"),
    [
        (["a b", "c"], ["OK BAD", "BAD"]),
        (["a b", "c"], ["BAD OK OK BAD OK", "OK BAD OK"]),
        (["a b <EOS>", "c <EOS>"], ["OK BAD OK", "BAD OK"]),
    ],
)
def test_the_three_layouts_of_wmt_tags(translations, tags):
    scored = list(wce.score_corpus([["a x"], ["y"]], translations=translations))
    found = wce.evaluate(scored, tags=tags)
    assert (found.words, found.aroc, found.baseline_cer) == (3, 1, 2 / 3)


def test_a_tag_too_many_does_not_pass_as_another_layout():
    with pytest.raises(wce.InputError, match="line 2: 3 tags for 2 words"):
        wce.evaluate(wce.score_corpus([["a b"]] * 2), tags=["OK BAD", "OK BAD OK"])
