import json

import pytest

import wce
from tests.support import LISTS as LISTS_FILE
from tests.support import REFERENCE, output_of

LISTS = [["a b", "a c", "a d"], ["e f", "g f", "h f"]]


def test_the_verdicts_are_the_scores_own_unless_a_threshold_is_asked_for():
    scored = list(wce.score_corpus(LISTS, threshold=0))
    assert wce.evaluate(scored, references=["a x", "y f"]).cer == 0.5
    assert wce.evaluate(scored, tags=["OK BAD", "BAD OK"], threshold_for="cer").cer == 0


def test_skipped_ids_keep_their_references(write):
    lists = write("lists", "0 ||| a b ||| f ||| 0\n2 ||| c d ||| f ||| 0\n")
    found = wce.evaluate(wce.score_corpus(lists), references=["a b", "lost", "c x"])
    assert (found.words, found.baseline_cer) == (4, 0.25)


def test_other_word_boundaries_than_scoring_used_are_refused():
    scored = list(wce.score_corpus([["Ja, gut."]], tokenize="unicode"))
    with pytest.raises(wce.InputError, match="--tokenize"):
        wce.evaluate(scored, references=["Ja, gut."])
    assert wce.evaluate(scored, references=["Ja, gut!"], tokenize="unicode").baseline_cer == 0.25


def test_scored_text_is_not_unescaped_twice():
    scored = wce.score_corpus([["&amp;lt;"]], unescape=True)
    assert wce.evaluate(scored, references=["&amp;lt;"], unescape=True).baseline_cer == 0


def test_two_files_are_compared_with_a_p_value(write):
    scores = write("ours", output_of("score", LISTS_FILE))
    tags = wce.tag([it.text for it in wce.score_corpus(LISTS_FILE)], REFERENCE)
    oracle = write(
        "oracle", "".join(" ".join(str(int(it == "OK")) for it in line) + "\n" for line in tags)
    )
    arguments = ["evaluate", oracle, scores, "--references", REFERENCE, "--trials", 999]
    found = json.loads(output_of(*arguments, "--json"))
    assert (found["first"]["aroc"], found["p_values"]["aroc"]) == (1, 0.001)
    assert found["second"]["aroc"] == wce.evaluate(scores, references=REFERENCE).aroc
    assert "0.001" in output_of(*arguments)


def test_scores_of_other_text_are_not_compared():
    first, second = (wce.score_corpus([[text]]) for text in ("a b", "a c"))
    with pytest.raises(wce.InputError, match="the text is not that of"):
        wce.evaluation.compare(first, second, tags=["OK BAD"])


def test_numbers_that_are_no_probabilities_need_a_threshold_of_their_own():
    votes, tags = [[8, 2, 7]], ["OK BAD OK"]
    with pytest.warns(wce.WceWarning, match="--threshold-for"):
        assert wce.evaluate(votes, tags=tags).aroc == 1
    assert wce.evaluate(votes, tags=tags, threshold_for="mcc").mcc == 1
