import json
import pickle
import random

import pytest

import wce
from tests.support import LISTS, json_lines_of, output_of, refusal_of, run


def corpus(seed, telling):
    """If `telling`, a feature that the total ignores counts the wrong words."""
    rng, lines, references = random.Random(seed), [], []
    for id in range(80):
        words = [f"w{rng.randrange(10**6)}" for _ in range(12)]
        references.append(" ".join(words))
        for rank in range(8):
            wrong = rng.sample(range(12), rng.randint(0, 5))
            text = " ".join(f"x{rank}" * (at in wrong) + word for at, word in enumerate(words))
            lines.append(
                f"{id} ||| {text} ||| Wrong= {len(wrong) if telling else rng.random()} ||| {-rank}"
            )
    return "\n".join(lines), "\n".join(references)


@pytest.fixture
def files(write):
    return lambda *how: [write(f"{how}.{k}", text) for k, text in enumerate(corpus(*how))]


def test_train_inspect_apply_and_score(files, tmp_path):
    (lists, references), (new, new_references), model = (
        files(0, True),
        files(1, True),
        tmp_path / "m",
    )
    assert (
        b"a gain of +"
        in run("rerank", "train", lists, "--references", references, "-o", model).stderr
    )
    assert "decoder:feature:Wrong" in output_of("inspect", model)
    best = output_of("rerank", "apply", new, "--model", model).splitlines()
    quality = wce.rerank.quality(new, new_references)
    chosen = wce.rerank.quality([[text] for text in best], new_references)
    assert chosen.corpus_score() > quality.corpus_score(quality.oracle()) - 3
    resorted = output_of("rerank", "apply", new, "--model", model, "--format", "jsonl").encode()
    assert [it["text"] for it in json_lines_of("score", "-", stdin=resorted)] == best
    copy = pickle.loads(pickle.dumps(wce.load(model)))
    assert [it.text for it in copy.rerank_corpus(new)] == best
    assert "holds a reranker, not a confidence model" in refusal_of("score", new, "--model", model)
    with pytest.warns(wce.WceWarning, match="decoder's features"):
        assert copy.rerank(["", "a"], scores=[0, -9]).text == "a"
    with pytest.warns(wce.WceWarning, match="decoder's features"):
        list(copy.rerank_corpus(LISTS))


def test_without_a_gain_the_decoders_order_is_kept(files, tmp_path):
    (lists, references), model = files(0, False), tmp_path / "model"
    done = run(
        "rerank", "train", lists, "--references", references, "--features", "decoder", "-o", model
    )
    assert b"keeps the decoder's order" in done.stderr
    assert {tuple(it.indices) for it in wce.load(model).rerank_corpus(lists)} == {tuple(range(8))}


def test_threads_and_batches_change_nothing(files, monkeypatch):
    lists, references = files(0, True)
    one, other = (wce.rerank.train(lists, references=references, threads=it) for it in (1, 3))
    assert one.weights == other.weights
    whole = list(one.rerank_corpus(lists))
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", 900)
    assert list(one.rerank_corpus(lists)) == whole


def test_own_columns_in_memory():
    texts, features = ["a b c x y", "a b c d e"], [{"lm": -9}, {"lm": -1}]
    lists = [wce.NBestList(texts, features=features, reference=texts[1])] * 20
    model = wce.rerank.train(lists, features="columns")
    assert model.rerank(lists[0]).index == 1
    with pytest.raises(wce.InputError, match="needs columns:lm"):
        model.rerank(texts)


def test_evaluate_compares_every_learner(files):
    lists, references = files(0, True)
    arguments = [
        "--references",
        references,
        "--learner",
        "all",
        "--features",
        "decoder",
        "--folds",
        2,
    ]
    found = json.loads(output_of("rerank", "evaluate", lists, *arguments, "--trials", 99, "--json"))
    rows = {row["learner"]: row for row in found["rerankers"]}
    # Boosting has no binary feature to weigh here.
    assert rows.pop("boosting")["gain"] == 0
    assert len(rows) == 7
    for row in rows.values():
        assert found["first_bleu"] + 10 < row["test_bleu"] <= found["oracle_bleu"]
        assert row["p_value"] == 0.01


def test_rivals_are_tested_against_the_best(files):
    lists, references = files(0, True)
    weak, best = wce.evaluation.compare_rerankers(
        lists, references=references, learners="svm", features=["words", "decoder"], trials=99
    ).rerankers
    assert (weak["p_value_to_best"], best["p_value_to_best"]) == (0.01, 1)


def test_training_takes_every_features_flag(files, tmp_path):
    (lists, references), model = files(0, True), tmp_path / "model"
    flags = ["--features", "decoder", "--features", "length"]
    output_of("rerank", "train", lists, "--references", references, *flags, "-o", model)
    assert wce.load(model).describe()["features"] == ["decoder", "length"]


def test_mbr_from_the_shell():
    assert output_of("rerank", "mbr", LISTS).splitlines() == [
        it.text for it in wce.rerank.mbr_corpus(LISTS)
    ]
