import random

import numpy as np
import pytest

import wce
from tests.support import RATED, json_lines_of, run
from wce.rerank.learners import LEARNERS

WORDS = [f"{a}{b}{c}wort" for a in "bdfg" for b in "aeiou" for c in "lmnr"]
# How often each engine fails, and the minor errors that it always makes.
ENGINES = {
    "plain": (0.3, 1),
    "best": (0.25, 0),
    "poor": (0.3, 2),
    "odd": (0.3, 1),
    "last": (0.3, 2),
}


def pools(count, seed, can_be_seen=True):
    rng = random.Random(seed)
    for _ in range(count):
        words, hypotheses = rng.sample(WORDS, 12), []
        for system, (rate, minors) in ENGINES.items():
            fails = rng.random() < rate
            text = " ".join(
                words[:6] + (rng.sample(WORDS, 6) if fails and can_be_seen else words[6:])
            )
            errors = [{"start": 0, "end": 3, "severity": "minor"}] * minors
            ratings = [{"errors": errors, "omissions": int(fails)}]
            hypotheses.append({"system": system, "text": text, "ratings": ratings})
        yield {"hypotheses": hypotheses}


def penalty(output):
    [rating] = output["ratings"]
    return len(rating["errors"]) + 5 * rating["omissions"]


@pytest.mark.parametrize("learner", [it for it in LEARNERS if it != "boosting"])
def test_it_beats_the_best_engine_where_failures_show(learner, tmp_path):
    wce.rerank.train(list(pools(200, 0)), ratings=True, learner=learner).save(tmp_path / "r")
    held = list(pools(200, 1))
    chosen = zip(held, wce.load(tmp_path / "r").rerank_corpus(held), strict=True)
    ours = np.mean([penalty(pool["hypotheses"][it.index]) for pool, it in chosen])
    assert ours < 0.9 * np.mean([penalty(it["hypotheses"][1]) for it in held])


@pytest.mark.parametrize("learner", ["log-linear", "boosting"])
def test_with_nothing_to_see_it_takes_the_best_engine(learner):
    reranker = wce.rerank.train(list(pools(200, 0, False)), ratings=True, learner=learner)
    assert {it.system for it in reranker.rerank_corpus(list(pools(20, 1, False)))} == {"best"}


def test_outputs_with_no_rating_do_not_count_as_flawless():
    records = list(pools(200, 0, False))
    for record in records[10:]:
        del record["hypotheses"][2]["ratings"]
    assert wce.rerank.train(records, ratings=True).describe()["training"]["best_engine"] == "best"


def test_with_references_the_baseline_is_the_best_engine_too():
    records = [
        {
            "hypotheses": [{"system": "a", "text": "x y z w"}, {"system": "b", "text": text}],
            "reference": text,
        }
        for text in (" ".join(WORDS[at : at + 5]) for at in range(20))
    ]
    facts = wce.rerank.train(records).describe()["training"]
    assert (facts["best_engine"], facts["first_bleu"]) == ("b", pytest.approx(100))


def test_the_commands_name_the_engine(tmp_path):
    said = run("rerank", "train", RATED, "--ratings", "-o", tmp_path / "r").stderr
    assert b"the model takes llm" in said
    lists = json_lines_of("rerank", "apply", RATED, "--model", tmp_path / "r", "--format", "jsonl")
    assert {it["hypotheses"][0]["system"] for it in lists} == {"llm"}


def test_lists_with_no_ratings_are_refused():
    with pytest.raises(wce.InputError, match='two hypotheses with "ratings"'):
        wce.rerank.train([["a", "b"]] * 9, ratings=True)


def test_what_fails_a_check_is_ranked_last():
    texts = [
        "Nehmen Sie 40 Tabletten pro Tag.",
        "Nehmen Sie 40 Tabletten am Tag.",
        "Nimm täglich 4.",
    ]
    lists = [{"source": "Take 4 tablets a day.", "hypotheses": it} for it in (texts, [], texts[:2])]
    plain, screened = (list(wce.rerank.mbr_corpus(lists, **it)) for it in ({}, {"fail_on": "all"}))
    assert screened[0].indices == [2, *plain[0].indices[:2]]
    assert screened[2].indices == plain[2].indices
    reranker = wce.rerank.train(list(pools(20, 0)), ratings=True)
    assert next(reranker.rerank_corpus(lists, fail_on="number")).index == 2
    with pytest.raises(wce.OptionError, match="glossary"):
        wce.rerank.mbr_corpus(lists, fail_on="glossary")
