import json
import random
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, matthews_corrcoef, roc_auc_score

import wce
from tests.support import POOL, RATED, lines_of, output_of, refusal_of


def level(spans, at):
    own = [it["severity"] for it in spans if it["start"] <= at < it["end"]]
    return 2 if "major" in own else len(own[:1])


def test_the_measures_are_those_of_each_character_and_rating():
    records, rng = [json.loads(it) for it in lines_of(RATED)], random.Random(0)
    outputs = [it for record in records for it in record["hypotheses"]]
    for it in outputs[::2]:
        start = rng.randrange(20)
        it["ratings"].append({"errors": [{"start": start, "end": start + 9, "severity": "major"}]})
    reviewed = [it.to_dict() for it in wce.review_corpus(records, all=True)]
    characters, segments, levels, raters = [], [], [], []
    for ours, output in zip(reviewed, outputs, strict=True):
        inked = [(at, it) for it in ours["words"] for at in range(it["start"], it["end"])]
        for rating in output["ratings"]:
            errors = rating["errors"]
            characters += [
                (level(errors, at) > 0, -it["confidence"], not it["ok"]) for at, it in inked
            ]
            levels += [
                (level(errors, at), level(ours["spans"], at)) for at in range(len(ours["text"]))
            ]
            is_major = rating.get("omissions") or any(it["severity"] == "major" for it in errors)
            segments.append((bool(is_major), ours["risk"], len(inked)))
        for both in permutations(output["ratings"], 2):
            raters += [[level(it["errors"], at) > 0 for it in both] for at, _ in inked]

    found = wce.evaluate(reviewed[::-1], ratings=records)
    truth, doubts, verdicts = zip(*characters, strict=True)
    assert found.ap == pytest.approx(average_precision_score(truth, doubts))
    assert found.mcc == pytest.approx(matthews_corrcoef(truth, verdicts))
    assert found.rater_mcc == pytest.approx(matthews_corrcoef(*zip(*raters, strict=True)))
    major, risks, sizes = zip(*segments, strict=True)
    assert found.risk_aroc == pytest.approx(roc_auc_score(major, risks))
    assert found.length_aroc == pytest.approx(roc_auc_score(major, sizes))
    credit = sum(1 if a == b else 0.5 for a, b in levels if a and b)
    assert found.f1 == pytest.approx(2 * credit / np.count_nonzero(levels))
    assert found.intervals["ap"][0] < found.ap < found.intervals["ap"][1]


def sample(risks, majors, groups):
    """Reviewed segments of one word, and their ratings."""
    word = {"start": 0, "end": 4, "confidence": 0.9, "ok": True}
    common = {"words": [word], "spans": [], "expected_error": 0.1}
    reviewed, rated = [], []
    for id, (risk, major, group) in enumerate(zip(risks, majors, groups, strict=True)):
        text, ratings = f"{id:04}", [{"errors": [], "omissions": int(major)}]
        reviewed.append(common | {"text": text, "risk": risk, "expected_penalty": 5 * risk})
        rated.append({"group": int(group), "hypotheses": [{"text": text, "ratings": ratings}]})
    return reviewed, rated


def test_caught_is_the_penalty_in_the_first_fifth():
    reviewed, rated = sample(np.linspace(0.9, 0, 10), [1, 0, 1, 1, 0, 0, 0, 0, 0, 1], range(10))
    assert wce.evaluate(reviewed, ratings=rated).caught == pytest.approx(0.25)


def test_the_cut_off_holds_where_errors_cluster_in_documents():
    rng, rates = np.random.default_rng(0), []
    for _ in range(20):
        risks, groups = rng.random(1500) * 0.4, np.arange(1500) // 15
        majors = rng.random(1500) < risks * 2 * rng.integers(0, 2, 100)[groups]
        reviewed, rated = sample(risks, majors, groups)
        cutoff = wce.evaluate(reviewed, ratings=rated, max_major_rate=0.15).cutoff
        # Risks are uniform and true, so the rate below a cut-off is half of it.
        rates.append(cutoff["risk"] / 2)
    assert 0.05 < np.mean(rates) < max(rates) <= 0.15


def test_the_command_says_when_a_sample_allows_no_cut_off(tmp_path):
    reviewed, plot = tmp_path / "reviewed.jsonl", tmp_path / "plot.svg"
    output_of("review", *POOL, "-o", reviewed)
    shown = output_of(
        "evaluate", reviewed, "--ratings", RATED, "--max-major-rate", 0.05, "--plot", plot
    )
    assert shown.startswith("16 rated segments")
    assert "allows no cut-off" in shown
    assert "Precision" in plot.read_text()


def test_a_review_of_other_texts_is_refused(write):
    reviewed = write("other.jsonl", json.dumps(wce.review("Guten Tag").to_dict()))
    assert "none of its texts" in refusal_of("evaluate", reviewed, "--ratings", RATED)
