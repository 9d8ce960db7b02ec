import json
import math
import random
import sys

import numpy as np
import pytest

import wce
from tests.reference.alignment import links
from tests.support import LISTS, REFERENCE, SOURCE, column, json_lines_of, output_of, random_list
from wce import _core
from wce.classifiers import trees
from wce.classifiers.linear import linear

BEST = [sentence.text for sentence in wce.score_corpus(LISTS)]
TAGS = wce.tag(BEST, REFERENCE)


def extended(lists, **inputs):
    return wce.featurize(lists, features="extended", **inputs)


def test_the_papers_columns_come_first_and_are_the_same(lexicon):
    paper, more = (
        wce.featurize(LISTS, source=SOURCE, lexicon=lexicon, features=it)
        for it in ("paper", "extended")
    )
    assert more.names[:38] == paper.names
    assert len(set(more.names)) == len(more.names)
    assert (more.values[:, :38] == paper.values).all()
    assert np.isfinite(more.values).all()


@pytest.mark.parametrize("length", [1, 5, 33, 70])
def test_rivals_equal_the_plain_table_on_every_instruction_set(length, monkeypatch):
    texts = [words for words, _ in random_list(random.Random(length), length, 20)]
    total = sum(1 / rank for rank in range(1, 21))
    shares = [{} for _ in texts[0]]
    for rank, other in enumerate(texts, 1):
        for place, link in zip(shares, links(texts[0], other), strict=True):
            word = "" if link is None else other[link]
            place[word] = place.get(word, 0) + 1 / rank / total
    for name in _core.instruction_sets():
        monkeypatch.setenv("WCE_SIMD", name)
        found = extended([map(" ".join, texts)])
        entropy = [-sum(p * math.log(p) for p in place.values()) for place in shares]
        assert column(found, "Entropy") == pytest.approx(entropy, abs=1e-5)
        assert column(found, "Deleted") == pytest.approx([it.get("", 0) for it in shares], abs=1e-5)


def test_features_worked_by_hand():
    found = extended(
        [["Das Haus 7 das .", "Das Haus 7 ist das .", "Das Hause 7 das ."]],
        source=["7"],
        lowercase=True,
    )
    expected = {
        "Right1:RankLev": [9 / 11, 9 / 11, 8 / 11, 1, 1],
        "Margin": [1, 7 / 11, 1, 1, 1],
        "FirstDrop": [0, 3**-0.5, 0, 0, 0],
        "InsertedBefore": [0, 0, 0, 3 / 11, 0],
        "Copied": [0, 0, 1, 0, 0],
        "Capital": [1, 1, 0, 0, 0],
        "Next:Punctuation": [0, 0, 0, 1, 1],
        "EarlierCopies": [0, 0, 0, math.log(2), 0],
    }
    for name, values in expected.items():
        assert column(found, name) == pytest.approx(values, abs=1e-6), name
    assert column(found, "NearLev")[1] > column(found, "0-RankLev")[1] + 0.1


def test_a_model_uses_what_there_is_and_names_what_is_missing(write):
    entries = [
        {"text": text, "token_logprobs": [-0.1 if tag == "OK" else -3 for tag in tags]}
        for text, tags in zip(BEST, TAGS, strict=True)
    ]
    translations = write("mt.jsonl", "\n".join(map(json.dumps, entries)))
    model = wce.train(translations=translations, source=SOURCE, tags=TAGS)
    assert model.describe()["needs"] == ["source", "logprobs"]
    result = model.score(translation=entries[0], source="x")
    assert ["OK" if word.ok else "BAD" for word in result.words] == TAGS[0]
    assert not result.low_evidence
    with pytest.raises(wce.InputError, match="token log-probabilities"):
        model.score(translation="Ja", source="x")
    with pytest.raises(wce.InputError, match="give --source"):
        model.score(translation=entries[0])
    fewer = wce.train(
        LISTS, translations=translations, tags=TAGS, features="extended", without=["logprobs"]
    )
    assert fewer.describe()["needs"] == ["lists"]
    with pytest.raises(wce.InputError, match="needs n-best lists"):
        fewer.score(translation="Ja")


def test_the_users_own_column(write, tmp_path):
    oracle = [np.array([tag == "OK" for tag in tags], float) * 1000 for tags in TAGS]
    file = write("own", "".join(" ".join(map(str, row)) + "\n" for row in oracle))
    output_of(
        "train", LISTS, "--references", REFERENCE, "--word-features", file, "-o", tmp_path / "m"
    )
    model = wce.load(tmp_path / "m")
    assert wce.evaluate(model.score_corpus(LISTS, word_features=[oracle]), tags=TAGS).aroc == 1
    assert [word.ok for word in model.score(["a b"], word_features=[[1000, 0]]).words] == [
        True,
        False,
    ]
    with pytest.raises(wce.InputError, match="1 columns of --word-features, and 0"):
        model.score(["a b"])
    with pytest.raises(wce.InputError, match=r"word_features 1, line 1: .*1 values for 2 words"):
        wce.featurize([["a b"]], word_features=[["0.5"]])


def test_our_trees_equal_lightgbms():
    values = np.random.default_rng(0).normal(size=(900, 5)).round(1).astype(np.float32)
    words, correct = (
        np.resize(np.array([*"abcdefg"], object), 900),
        values[:, 0] * values[:, 1] > 0.1,
    )
    rates, _, columns = _core.fit_word_rates(words, correct, words)
    plain, values = values, np.hstack([values, columns])
    booster = trees.grow(values, correct, 40, 0.04, 0)
    found = _core.Boosted(linear(np.zeros(5), 0), trees.forest_of(booster, 40), rates)(plain, words)
    np.testing.assert_allclose(found, booster.predict(values, raw_score=True), atol=1e-9)
    np.testing.assert_allclose(found, trees.staged_outputs(booster, values, [10, 40])[1], atol=1e-9)


def test_a_boosted_model_is_stored_whole_and_scores_without_lightgbm(tmp_path, monkeypatch):
    model = wce.train(
        LISTS, references=REFERENCE, features="extended", classifier="boosted", gaps=True
    )
    model.save(tmp_path / "model")
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    scored = list(wce.load(tmp_path / "model").score_corpus(LISTS, gaps=True))
    assert scored == list(model.score_corpus(LISTS, gaps=True))


def test_boosted_trees_learn_what_no_line_can_on_sentences_left_out():
    rng = np.random.default_rng(0)
    own = rng.normal(size=(300, 8))
    tags = np.where(abs(own) < 0.7, "OK", "BAD").tolist()
    texts = ["w " * 8] * 300

    def aroc(classifier):
        inputs = {"translations": texts[:200], "word_features": [own[:200]]}
        model = wce.train(**inputs, tags=tags[:200], features="paper", classifier=classifier)
        inputs = {"translations": texts[200:], "word_features": [own[200:]]}
        return wce.evaluate(model.score_corpus(**inputs), tags=tags[200:]).aroc

    assert aroc("boosted") > 0.9
    assert aroc("pls") < 0.6


def test_boosted_trees_join_the_experiment():
    settings = {"features": "extended", "classifier": "boosted", "tagging": "wer", "trials": 9}
    table = wce.evaluation.experiment(LISTS, references=REFERENCE, **settings).table()
    assert f"Boosted trees, {len(extended(LISTS).names)} features" in table


def test_gaps_are_learnt_where_other_hypotheses_have_more_words(tmp_path):
    rng, lists = random.Random(0), []
    for _ in range(100):
        words, at = list("abcdef"), rng.randrange(7)
        longer = " ".join([*words[:at], "new", *words[at:]])
        lists.append(wce.NBestList([" ".join(words), longer], reference=longer.replace("a", "z")))
    model = wce.train(lists, features="extended", gaps=True)
    gaps = model.score(["a b c d e f", "a b c new d e f"], gaps=True).gaps
    assert [gap.ok for gap in gaps] == [True] * 3 + [False] + [True] * 3
    with pytest.raises(wce.InputError, match="2N \\+ 1 tags"):
        wce.train(LISTS, tags=TAGS, gaps=True)


def test_gaps_are_written_in_wmts_layout():
    plain, with_gaps = (
        output_of("score", LISTS, "--format", "tags", *it) for it in ([], ["--gaps"])
    )
    for words, both in zip(plain.splitlines(), with_gaps.splitlines(), strict=True):
        assert both.split()[1::2] == words.split()
        assert len(both.split()) == 2 * len(words.split()) + 1


def test_alternatives_of_doubtful_words():
    texts = ["das Haus", "Ein Haus", "Haus", "ein Haus"]
    result = wce.score(
        texts, np.log([0.4, 0.3, 0.2, 0.1]), alternatives=True, threshold=1, lowercase=True
    )
    assert result.words[0].alternatives == [wce.Alternative("Ein", 0.4), wce.Alternative("", 0.2)]
    expected = [it.to_dict() for it in wce.score_corpus(LISTS, alternatives=True, gaps=True)]
    assert json_lines_of("score", LISTS, "--alternatives", "--gaps") == expected
    assert all(("alternatives" in word) != word["ok"] for word in expected[0]["words"])


def test_the_built_in_model_needs_no_score_scale():
    texts, scores = ["a b c", "a x c", "a b", "y b c"], np.array([-1, -2, -2.5, -7])
    assert wce.score(texts, scores) == wce.score(texts, scores * 500) == wce.score(texts)


def test_a_threshold_for_a_recall_or_a_budget(split):
    lists = split("en-sw").train
    model = wce.train(lists, features="extended")
    assert model.describe()["training"]["cross_validated"]["ece"] < 0.03
    scored = list(model.score_corpus(lists))
    confidences = np.array([word.confidence for it in scored for word in it.words])
    wrong = (
        np.concatenate(wce.tag([it.text for it in scored], [it.reference for it in lists])) == "BAD"
    )
    for wanted in ({"recall": 0.8}, {"budget": 0.2}):
        found = model.threshold_at(**wanted)
        marked = confidences < found.pop("threshold")
        assert found == pytest.approx(
            {"recall": marked[wrong].mean(), "budget": marked.mean()} | wanted, abs=0.02
        )
