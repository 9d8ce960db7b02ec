"""Other models' scores and spans as evidence."""

import json
import random

import numpy as np
import pytest

import wce
from tests.rerank.test_engines import penalty
from tests.rerank.test_engines import pools as engine_pools
from tests.support import RATED, lines_of
from wce.confidence.builtin import with_judges


def pools(count, seed):
    """Nothing in the text shows the errors. One judge has their places, and one has a score."""
    rng = random.Random(seed)
    for pool in engine_pools(count, seed, can_be_seen=False):
        for output in pool["hypotheses"]:
            start = 8 * rng.randrange(12)
            errors = [{"start": start, "end": start + 7, "severity": "minor"}] * rng.randrange(2)
            output["ratings"][0]["errors"] = errors
            score = 100 - 4 * penalty(output) + rng.gauss(0, 1)
            output["judges"] = {"spans": {"errors": errors}, "a:b": {"score": score}}
        yield pool


def test_a_review_learns_from_judges_and_then_needs_them(tmp_path):
    wce.train(list(pools(80, 0)), ratings=True).save(tmp_path / "m.wce")
    model, held = wce.load(tmp_path / "m.wce"), list(pools(40, 1))
    found = wce.evaluate(wce.review_corpus(held, all=True, model=model), ratings=held)
    assert found.ap > 0.9
    assert found.risk_aroc > 0.95
    assert "judges" in model.describe()["needs"]
    del held[3]["hypotheses"][0]["judges"]["a:b"]
    with pytest.raises(wce.InputError, match=r'line 4.*"score" from the judge .a:b'):
        list(wce.review_corpus(held, model=model))


def test_the_default_reranker_follows_a_strong_judge():
    reranker, held = wce.rerank.train(list(pools(150, 0)), ratings=True), list(pools(100, 1))
    chosen = zip(held, reranker.rerank_corpus(held), strict=True)
    ours = np.mean([penalty(pool["hypotheses"][it.index]) for pool, it in chosen])
    assert ours < 0.1 + np.mean([min(map(penalty, it["hypotheses"])) for it in held])
    with pytest.raises(wce.InputError, match='"judges"'):
        list(reranker.rerank_corpus(engine_pools(3, 2)))


def test_a_judges_span_must_lie_in_the_text():
    judges = {"x": {"errors": [{"start": 0, "end": 9, "severity": "major"}]}}
    with pytest.raises(wce.InputError, match="from 0 to 9"):
        list(wce.review_corpus([{"hypotheses": [{"text": "Haus", "judges": judges}]}]))


def test_columns_with_no_weight_change_no_confidence():
    records = [json.loads(line) for line in lines_of(RATED)]
    for record in records:
        for output in record["hypotheses"]:
            output["judges"] = {"x": {"score": 50}}
    start = wce.builtin_model("errors")
    before, after = (
        [word.confidence for it in wce.review_corpus(records, model=model) for word in it.words]
        for model in (start, with_judges(start, ["Judge:x:Score"]))
    )
    np.testing.assert_allclose(after, before, atol=1e-6)
