import json
import random

import numpy as np
import pytest

import wce
from tests.reference.posteriors import read_lists
from tests.support import LISTS, REFERENCE, SOURCE, lines_of


def confidences(model, lists=LISTS, **inputs):
    return [word.confidence for it in model.score_corpus(lists, **inputs) for word in it.words]


@pytest.mark.parametrize(("name", "least"), [("en-sw", 0.80), ("zh-en", 0.72)])
def test_reaches_the_reference_accuracy(split, name, least):
    data = split(name)
    model = wce.train(data.train, lexicon=data.lexicon, features="paper", classifier="pls")
    scored = list(model.score_corpus(data.test))
    found = wce.evaluate(scored, references=data.test_references)
    assert found.aroc >= least
    assert found.cer < found.baseline_cer
    base_rate = 1 - model.describe()["training"]["cross_validated"]["baseline_cer"]
    assert np.mean(confidences(model, data.train)) == pytest.approx(base_rate, abs=0.01)


def test_labels_from_references_tags_and_json_fields_give_one_model(write):
    expected = confidences(wce.train(LISTS, references=REFERENCE))
    tags = wce.tag([sentence.text for sentence in wce.score_corpus(LISTS)], REFERENCE)
    assert confidences(wce.train(LISTS, tags=tags)) == expected
    lists = [
        [{"text": " ".join(words), "score": score} for words, score in scored]
        for scored in read_lists(lines_of(LISTS)).values()
    ]
    for field, values in {"reference": lines_of(REFERENCE), "tags": tags}.items():
        records = [
            {"hypotheses": it, field: value} for it, value in zip(lists, values, strict=True)
        ]
        path = write("lists.jsonl", "\n".join(map(json.dumps, records)))
        assert confidences(wce.train(path)) == expected


def test_cross_validation_finds_the_scale_that_made_the_labels():
    rng = random.Random(0)
    lists = []
    for _ in range(3000):
        gap = rng.uniform(0, 40)
        reference = "a" if rng.random() < 1 / (1 + np.exp(-0.1 * gap)) else "b"
        lists.append(wce.NBestList(["a", "b"], [0, -gap], reference=reference))
    assert wce.train(lists).describe()["scale"] == 0.1


def test_the_same_input_gives_the_same_file(model, lexicon, tmp_path):
    again = wce.train(LISTS, source=SOURCE, references=REFERENCE, lexicon=lexicon, threads=1)
    model.save(tmp_path / "one")
    again.save(tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


def test_lists_of_one_hypothesis_give_the_base_rate():
    lists = [["a b c d"]] * 30
    model = wce.train(lists, references=["a b c x"] * 30)
    assert confidences(model, lists[:1]) == pytest.approx([0.75] * 4, abs=0.01)


def test_one_class_is_refused():
    with pytest.raises(wce.InputError, match=r"all 60 words are OK.*one class"):
        wce.train([["a b", "a c"]] * 30, references=["a b"] * 30)


def test_one_group_cannot_be_cross_validated():
    with pytest.raises(wce.InputError, match="different groups"):
        wce.train([wce.NBestList(["a b", "a c"], reference="a c", group="one")] * 30)


def test_missing_labels_are_named():
    with pytest.raises(wce.InputError, match="line 1: the sentence has no labels"):
        wce.train(LISTS)


def test_the_threshold_follows_the_criterion(split):
    found = {
        it: wce.train(split("zh-en").train, threshold_for=it).describe()["training"]
        for it in ("mcc", "cer")
    }
    assert found["mcc"]["cross_validated"]["mcc"] > found["cer"]["cross_validated"]["mcc"]
    assert found["cer"]["cross_validated"]["cer"] < found["mcc"]["cross_validated"]["cer"]
