"""Files that a release stored open, whole, in every later one. Never write these again."""

import json
from pathlib import Path

import pytest

import wce

FOLDER = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


def scores_of(stored):
    lists = FOLDER / "lists.jsonl"
    if isinstance(stored, wce.Lexicon):
        first = json.loads(lists.read_text("utf-8").split("\n")[0])
        pairs = [
            (s, t) for s in first["source"].split()[:4] for t in first["reference"].split()[:4]
        ]
        return [
            p
            for s, t in pairs
            for p in (stored.probability(t, s), stored.reverse_probability(s, t))
        ]
    if stored.describe().get("reviews"):
        reviewed = list(wce.review_corpus(lists, all=True, model=stored))[:12]
        return [x for it in reviewed for x in (it.risk, it.expected_penalty, it.expected_error)]
    if isinstance(stored, wce.Model):
        scored = stored.score_corpus(lists, gaps=stored.describe()["judges_gaps"])
        judged = [it for sentence in scored for it in [*sentence.words, *(sentence.gaps or ())]]
        return [stored.threshold, stored.threshold_at(recall=0.8)["threshold"]] + [
            it.confidence for it in judged
        ]
    parses = FOLDER / "parses.conllu" if "syntax" in stored.describe()["needs"] else None
    return [
        float(x)
        for it in stored.rerank_corpus(lists, syntax=parses)
        for x in [*it.indices, *it.scores]
    ]


@pytest.mark.filterwarnings("ignore:the reranker uses the engines")
@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_and_gives_its_scores(name, tmp_path):
    stored = wce.load(FOLDER / name)
    assert scores_of(stored) == pytest.approx(EXPECTED[name]["scores"], abs=2e-6)
    facts = EXPECTED[name]["facts"]
    # Version 2 has one edition of the rules for splitting, and so no name for it.
    (facts["text"] or {}).pop("edition", None)
    assert json.loads(json.dumps(stored.describe())).items() >= facts.items()
    stored.save(tmp_path / name)
    assert scores_of(wce.load(tmp_path / name)) == scores_of(stored)


def test_every_file_has_its_scores():
    assert {path.name for path in FOLDER.glob("*.wce")} == set(EXPECTED)
