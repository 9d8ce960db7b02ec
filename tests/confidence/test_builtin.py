"""The built-in model serves any mix of evidence."""

import numpy as np
import pytest

import wce
from scripts.labelled import PAIRS, beams, post_edits, statistical_lists
from scripts.measure_builtin import measured
from tests.support import column

WORDS = ["Der", "Zug", "hält", "heute", "nicht", "in", "Berlin", "."]
TEXT = " ".join(WORDS)


def output(doubt):
    logprobs = [doubt if word == "heute" else -0.1 for word in WORDS]
    return {"text": TEXT, "tokens": WORDS, "token_logprobs": logprobs}


def marked(result):
    return [word.word for word in result.words if not word.ok]


@pytest.mark.parametrize("source", [None, "The train does not stop in Berlin today ."])
def test_log_probabilities_alone_are_evidence(source):
    sure, unsure = (wce.score(translation=output(it), source=source) for it in (-0.1, -6))
    assert (marked(sure), marked(unsure), unsure.low_evidence) == ([], ["heute"], False)


@pytest.mark.parametrize("hypotheses", [None, ["x x x x x"], ["x x x x x"] * 3])
def test_with_no_evidence_nothing_is_marked(hypotheses):
    result = wce.score(hypotheses, translation="x x x x x", gaps=True)
    assert result.low_evidence
    assert all(it.ok for it in [*result.words, *result.gaps])
    assert marked(wce.score(hypotheses, translation="x x x x x", threshold=1))


def test_a_word_that_a_beam_disputes_is_marked_and_the_others_are_not():
    others = [TEXT.replace("heute", it) for it in ("jetzt", "morgen", "hier", "nun", "mehr")]
    assert marked(wce.score([TEXT, *others])) == ["heute"]


def test_words_on_which_all_samples_agree_are_trusted():
    result = wce.score([TEXT] * 31 + [TEXT.replace("Berlin", "Bonn")], samples=True)
    assert min(word.confidence for word in result.words[:5]) > 0.8


def test_a_missing_input_is_zeros_whatever_the_other_sentences_have():
    records = [
        {"hypotheses": ["a b", "a c"], "source": "a d"},
        {"hypotheses": ["a b"]},
        {"translation": "a b"},
    ]
    room = np.full_like(wce.featurize(records, features="mixed").values, np.nan)
    features = wce.featurize(records, features="mixed", out=room, threads=1)
    for name in ("0-FreqAny", "HasList", "Copied", "SourceGiven"):
        assert column(features, name)[::2].tolist() == [1, 0, 0]
    alone = wce.featurize(records[2:], features="mixed").values
    np.testing.assert_array_equal(features.values[2:], np.vstack([alone, alone]))


@pytest.mark.parametrize("given", [None, "a b"])
def test_mixed_posteriors_are_shares_of_the_other_hypotheses(given):
    record = {"hypotheses": ["a b", "a c", "d b", "d c"], "translation": given}
    features = wce.featurize([record], features="mixed")
    assert column(features, "0-FreqLev") == pytest.approx([1 / 3, 1 / 3])
    assert column(features, "0-RankLev") == pytest.approx([6 / 13, 4 / 13])
    assert column(features, "1-RankLev")[1] == pytest.approx(0, abs=1e-6)


def test_a_related_corpus_teaches_which_words_are_worse_and_not_how_many():
    rng = np.random.default_rng(0)

    def corpus(size, rate_if_long, rate_if_short):
        for _ in range(size):
            words = rng.choice(["ab", "abcdefgh"], 6)
            wrong = rng.random(6) < np.where(words == "ab", rate_if_short, rate_if_long)
            yield {"translation": " ".join(words), "tags": np.where(wrong, "BAD", "OK").tolist()}

    own, related = list(corpus(200, 0.2, 0.05)), list(corpus(1000, 0.9, 0.6))
    model = wce.train(own, related=[related], features="mixed", classifier="logistic")
    short, long = (it.confidence for it in model.score(translation="ab abcdefgh").words)
    assert 0.7 < long < short - 0.1
    with pytest.raises(wce.OptionError, match="logistic"):
        wce.train(own, related=[related])


def test_one_output_against_post_edits(corpora):
    rows = [measured(wce.builtin_model(), post_edits(corpora, it, "dev")) for it in PAIRS]
    aroc, baseline, mcc, ece, *_ = np.mean(rows, axis=0)
    assert (aroc >= 0.74, aroc > baseline, mcc >= 0.3, ece <= 0.09) == (True,) * 4


def test_a_beam_against_post_edits(corpora):
    aroc, _, _, ece, share, _ = measured(wce.builtin_model(), beams(corpora, "test"))
    assert (aroc >= 0.82, ece <= 0.07, share <= 0.25) == (True,) * 3


def test_a_statistical_decoders_lists(corpora):
    aroc, best_feature, *_ = measured(wce.builtin_model(), statistical_lists(corpora, "fr-en"))
    assert aroc > best_feature + 0.05
