import random

import numpy as np
import pytest
from sacrebleu import BLEU, CHRF

import wce
from tests.reference.posteriors import read_lists
from tests.support import lines_of, random_list

CORPUS = {"bleu": BLEU(force=True), "chrf": CHRF(), "chrf++": CHRF(word_order=2)}
SINGLE = CORPUS | {"bleu": BLEU(effective_order=True, force=True)}


def check_against_sacrebleu(lists, references, metric):
    found = wce.rerank.quality(lists, references, metric=metric)
    expected = [
        SINGLE[metric].sentence_score(text, own).score
        for texts, *own in zip(lists, *references, strict=True)
        for text in texts
    ]
    np.testing.assert_allclose(found.sentence_scores(), expected, rtol=0, atol=1e-9)
    whole = CORPUS[metric].corpus_score([texts[0] for texts in lists], references).score
    assert found.corpus_score() == pytest.approx(whole, abs=1e-9)


def random_texts(seed, size):
    rng = random.Random(seed)
    return [" ".join(words) for words, _ in random_list(rng, rng.choice([1, 2, 4, 30]), size)]


@pytest.mark.parametrize("metric", SINGLE)
@pytest.mark.parametrize("count", [1, 4])
def test_real_lists_equal_sacrebleu(corpora, metric, count):
    scored = read_lists(lines_of(corpora / "bn-en/nbest.txt")).values()
    lists = [[" ".join(words) for words, _ in it[:8]] for it in scored]
    references = [lines_of(corpora / f"bn-en/reference.{k}.txt") for k in range(count)]
    check_against_sacrebleu(lists, references, metric)
    split = wce.rerank.quality(lists, references, tokenize="whitespace").corpus_score()
    expected = BLEU(tokenize="none", force=True).corpus_score([it[0] for it in lists], references)
    assert split == pytest.approx(expected.score, abs=1e-9)


@pytest.mark.parametrize("metric", SINGLE)
def test_short_and_repetitive_lists_equal_sacrebleu(metric):
    texts = [random_texts(seed, 8) for seed in range(60)]
    references = [[it[k] or "z" for it in texts] for k in (6, 7)]
    check_against_sacrebleu([it[:6] for it in texts], references, metric)


def test_delta_bleu_is_the_change_in_corpus_bleu():
    lists = [["a b c d e", "a b c d x y"], ["f g h i j", "f g h i k l", "f"]]
    references = [["a b c d x", "f g h i k"]]

    def bleu(*texts):
        return CORPUS["bleu"].corpus_score(texts, references).score

    found = wce.rerank.quality(lists, references)
    changed = [bleu(it, lists[1][0]) for it in lists[0]] + [
        bleu(lists[0][0], it) for it in lists[1]
    ]
    assert found.delta_bleu() == pytest.approx(np.array(changed) - changed[0])
    assert found.oracle().tolist() == [1, 1]


def test_nothing_in_common_scores_zero_and_an_empty_hypothesis_is_never_best():
    found = wce.rerank.quality([["", "yes"], ["a b c d e"]], ["no", "a b c d e"])
    assert found.sentence_scores()[:2].tolist() == [0, 0]
    assert found.oracle()[0] == 1
    assert wce.rerank.mbr(["", "", "", "yes"]).text == "yes"


def test_references_grouped_by_sentence_are_refused():
    with pytest.raises(wce.InputError, match="one list of lines for each reference file"):
        wce.rerank.quality([["a"], ["b"], ["c"]], [["a", "x"], ["b", "y"], ["c", "z"]])


@pytest.mark.parametrize("metric", SINGLE)
@pytest.mark.parametrize("scale", [0, 0.5])
def test_mbr_is_the_mean_of_sacrebleu(metric, scale):
    for seed in range(10):
        texts, scores = [it or "z" for it in random_texts(seed, 7)], np.sin(np.arange(7))
        pairs = [[SINGLE[metric].sentence_score(a, [b]).score for b in texts] for a in texts]
        expected = np.average(pairs, axis=1, weights=np.exp(scale * scores))
        found = wce.rerank.mbr(texts, scores, metric=metric, scale=scale)
        assert found.scores == pytest.approx(expected[found.indices])
        assert found.scores == sorted(found.scores, reverse=True)


def test_choices_are_indices_into_the_lists_as_they_were_given():
    right, wrong = "a b c d e", "a b c d x"
    lists = [wce.NBestList([right, wrong, "y"], [-2, -1, -3]), [], [wrong, right]]
    found = wce.rerank.quality(lists, [right, "", right])
    assert found.oracle().tolist() == [0, 0, 1]
    assert found.corpus_score([0, None, 1]) == pytest.approx(100)
    assert found.corpus_score([1, None, 0]) == found.corpus_score() < 100
    assert found.p_value([1, None, 0]) == 1
    assert found.p_value([0, None, 1]) == pytest.approx(0.5, abs=0.03)
    for choices, cause in [([0, 1], "2 choices for 3"), ([0, 0, 2], "its own list")]:
        with pytest.raises(wce.InputError, match=cause):
            found.corpus_score(choices)
