import hashlib
import json
import sys

import pytest
from sklearn.linear_model import LogisticRegression

import wce
from tests.reference.posteriors import read_lists
from tests.support import LISTS, REFERENCE, SOURCE, lines_of, output_of
from wce.evaluation import experiment
from wce.evaluation.tables import render

REFERENCES = lines_of(REFERENCE)
IN_MEMORY = [
    wce.NBestList([" ".join(words) for words, _ in scored], [score for _, score in scored])
    for scored in read_lists(lines_of(LISTS)).values()
]


def methods_of(references=REFERENCES, **settings):
    found = experiment(IN_MEMORY, references=references, tagging="wer", trials=200, **settings)
    return {method["name"]: method for method in found.taggings["wer"]["methods"]}


@pytest.fixture(scope="module")
def others():
    scored = list(wce.score_corpus(IN_MEMORY))
    numbers = [[word.confidence for word in sentence.words] for sentence in scored[32:]]
    scores = {"whole": scored, "test only": numbers}
    return {
        "estimators": {"logistic": LogisticRegression()},
        "scores": scores,
        "interactions": True,
    }


@pytest.fixture(scope="module")
def methods(others):
    return methods_of(**others)


def test_the_test_references_change_no_choice(methods, others):
    changed = methods_of(REFERENCES[:32] + REFERENCES[32:][::-1], **others)
    for name, method in methods.items():
        assert changed[name]["chosen"] == method["chosen"]
        assert changed[name]["curves"].get("importance") == method["curves"].get("importance")
        assert changed[name]["aroc"] != method["aroc"]


def test_pls_in_the_experiment_is_the_model_that_train_gives(methods):
    model = wce.train(IN_MEMORY[:32], references=REFERENCES[:32])
    expected = wce.evaluate(model.score_corpus(IN_MEMORY[32:]), references=REFERENCES[32:])
    found = methods["PLS-DA, 36 features"]
    assert (found["aroc"], found["mcc"]) == pytest.approx((expected.aroc, expected.mcc), abs=1e-3)


def test_other_methods_join_in(methods):
    assert methods["whole"]["aroc"] == methods["test only"]["aroc"] > 0.6
    assert methods["logistic"]["against"] == "PLS-DA, 36 features"
    assert 0 < methods["logistic"]["p_values"]["aroc"] <= 1


def test_separate_test_files_equal_the_split(methods):
    test = {"test_lists": IN_MEMORY[32:], "test_references": REFERENCES[32:]}
    found = experiment(
        IN_MEMORY[:32], references=REFERENCES[:32], tagging="wer", trials=200, **test
    )
    assert found.taggings["wer"]["methods"] == list(methods.values())[:5]


def test_scores_for_other_words_are_refused():
    with pytest.raises(wce.InputError, match="line 1: 1 scores, where the test part has"):
        methods_of(scores={"short": [[0.5]] * 8})


def test_a_missing_extra_is_named_before_any_input_is_read(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(wce.MissingExtraError, match=r'pip install "\.\[report\]"'):
        experiment("no such file", references=REFERENCE, output=tmp_path / "out")


def test_the_command_writes_everything(tmp_path, lexicon, write):
    lexicon.save(tmp_path / "lexicon")
    rival = write("<b>$x_$.jsonl", output_of("score", LISTS))
    files = ["--source", SOURCE, "--references", REFERENCE, "--lexicon", tmp_path / "lexicon"]
    table = output_of("experiment", LISTS, *files, "--scores", rival, "-o", tmp_path / "out")
    assert "PERR AROC" in table
    assert "Naive Bayes, 11 features" in table
    figures = ["features", "roc", "components", "importance", "reliability", "review"]
    expected = {
        "results.json",
        "table.md",
        "table.tex",
        "report.html",
        *(f"{it}.svg" for it in figures),
    }
    assert {path.name for path in (tmp_path / "out").iterdir()} == expected
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert results["inputs"][0]["sha256"] == hashlib.sha256(LISTS.read_bytes()).hexdigest()
    assert (results["version"], results["settings"]["seed"]) == (wce.__version__, 0)
    report = (tmp_path / "out/report.html").read_text()
    assert (report.count("<img"), report.count("<b>")) == (6, 0)


def test_names_stay_text_in_tables():
    rows = [["Method", "AROC"], ["[a|b_1] \\x & 5%", "0.800**"]]
    assert r"| \[a\|b\_1\] \\x \& 5% | 0.800\*\* |" in render(rows, "markdown")
    expected = r"{}[a\textbar{}b\_1] \textbackslash{}x \& 5\% & 0.800$^{**}$ \\"
    assert expected in render(rows, "latex")
