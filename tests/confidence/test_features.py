import csv
import pickle
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wce
from tests.reference import model1, posteriors
from tests.support import LISTS, REFERENCE, SOURCE, column, lines_of, random_list
from wce import _core


def as_list(scored, **fields):
    return wce.NBestList([" ".join(w) for w, _ in scored], [s for _, s in scored], **fields)


def assert_close(values, expected):
    np.testing.assert_allclose(values, np.reshape(expected, values.shape), rtol=0, atol=1e-5)


def test_a_list_worked_by_hand():
    features = wce.featurize([["a b c", "a x c", "b c"]])
    assert features.names == posteriors.NAMES
    assert_close(column(features, "0-FreqLev"), [2 / 3, 2 / 3, 1])
    assert_close(column(features, "0-FreqTarget"), [2 / 3, 1 / 3, 2 / 3])
    assert_close(column(features, "1-FreqAny"), [2 / 3, 1 / 3, 2 / 3])
    assert_close(column(features, "0-RankLev"), [9 / 11, 8 / 11, 1])


def test_a_repeated_word_aligns_as_the_plain_table_does():
    assert column(wce.featurize([["a a", "a"]]), "0-FreqLev").tolist() == [0.5, 1]


@pytest.mark.parametrize("length", [0, 1, 2, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129])
def test_random_lists_equal_the_equations_on_every_instruction_set(length, monkeypatch):
    rng = random.Random(length)
    lists = [random_list(rng, length, rng.choice([2, 8, 20])) for _ in range(5)]
    expected = [row for scored in lists for row in posteriors.features(scored, scale=0.7)]
    for name in _core.instruction_sets():
        monkeypatch.setenv("WCE_SIMD", name)
        assert_close(wce.featurize(map(as_list, lists), scale=0.7).values, expected)


def assert_same_bits_everywhere(lists, monkeypatch):
    found = set()
    for name, threads in product(_core.instruction_sets(), [1, 2, 5]):
        monkeypatch.setenv("WCE_SIMD", name)
        found.add(wce.featurize(lists, features="extended", threads=threads).values.tobytes())
    assert len(found) == 1


def test_every_instruction_set_and_thread_count_gives_the_same_bits(monkeypatch):
    rng = random.Random(2)
    lists = [random_list(rng, rng.randint(1, 140), rng.randint(1, 70)) for _ in range(200)]
    assert_same_bits_everywhere([as_list(it) for it in lists], monkeypatch)


@pytest.mark.parametrize("name", ["zh-en/nbest.deep.gz", "en-sw/nbest.gz"])
def test_real_lists_give_the_same_bits_everywhere(corpora, name, monkeypatch):
    assert_same_bits_everywhere(corpora / name, monkeypatch)


def test_a_given_translation_is_judged_in_place_of_the_best():
    rng = random.Random(1)
    (judged, _), *scored = random_list(rng, 20)
    features = wce.featurize([as_list(scored)], translations=[" ".join(judged)])
    assert features.words == judged
    assert_close(features.values, posteriors.features(scored, judged))


def check_all_38(lists, sources, parallel):
    table = model1.train(*([line.split() for line in side] for side in parallel), 5)
    expected = [
        own + lexical
        for scored, source in zip(lists, sources, strict=True)
        for own, lexical in zip(
            posteriors.features(scored),
            model1.features(table, source.split(), max(scored, key=lambda it: it[1])[0]),
            strict=True,
        )
    ]
    lexicon = wce.Lexicon.train(*parallel)
    features = wce.featurize(map(as_list, lists), source=sources, lexicon=lexicon)
    assert features.names == [*posteriors.NAMES, "Ibm1Avg", "Ibm1Max"]
    assert_close(features.values, expected)


def test_all_38_equal_the_equations_on_the_sample():
    lists = posteriors.read_lists(lines_of(LISTS)).values()
    check_all_38(lists, lines_of(SOURCE), [lines_of(SOURCE), lines_of(REFERENCE)])


@pytest.mark.parametrize("name", ["en-sw", "zh-en"])
def test_all_38_equal_the_equations_on_real_lists(corpora, name):
    lists = list(posteriors.read_lists(lines_of(corpora / name / "nbest.gz")).values())
    parallel = [lines_of(corpora / name / f"parallel.{it}.gz")[:300] for it in ("source", "target")]
    check_all_38(lists[::30], lines_of(corpora / name / "source.txt")[::30], parallel)


def test_agrees_with_portage(corpora):
    features = wce.featurize(corpora / "fr-en/nbest.gz")
    theirs = list(
        csv.DictReader(lines_of(corpora / "fr-en/portage-posteriors.tsv"), delimiter="\t")
    )

    def agreeing(name, key):
        sums = np.add.reduceat(np.log(column(features, name).astype(float)), features.offsets[:-1])
        return np.isclose(sums, [float(row[key]) for row in theirs], rtol=0, atol=0.001).sum()

    assert agreeing("0-FreqTarget", "target") == 100
    # Portage breaks ties between alignments in another way.
    assert agreeing("0-FreqLev", "lev") == 92


def test_ibm1avg_on_wmt12(corpora):
    folder = corpora / "en-es-wmt12"
    lexicon = wce.Lexicon.train(folder / "parallel.source.gz", folder / "parallel.target.gz")
    translations = lines_of(folder / "test/translation.txt")
    lists = [[line] for line in translations]
    features = wce.featurize(lists, source=folder / "test/source.txt", lexicon=lexicon)
    for tagging, expected in {"wer": 0.671, "per": 0.715, "perr": 0.771}.items():
        tags = wce.tag(translations, folder / "test/reference.txt", tagging)
        aroc = roc_auc_score(np.concatenate(tags) == "OK", column(features, "Ibm1Avg"))
        assert aroc == pytest.approx(expected, abs=0.005)


def test_threads_and_batch_sizes_change_no_bit(monkeypatch):
    whole = wce.featurize(LISTS, threads=1)
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", 700)
    for threads in (1, 2, 5):
        parts = wce.featurize(LISTS, threads=threads)
        assert parts.values.tobytes() == whole.values.tobytes()
        assert (parts.ids, parts.offsets.tolist()) == (whole.ids, whole.offsets.tolist())


@pytest.mark.parametrize("threads", [1, 2])
def test_an_endless_generator_is_read_a_bounded_way_ahead(threads):
    taken = 0

    def endless():
        nonlocal taken
        while True:
            taken += 1
            yield ["a b", "a c"] * 50

    given = 0
    for batch, _ in zip(wce.iter_features(endless(), threads=threads), range(40), strict=False):
        given += len(batch.ids)
        assert taken - given < 1000


def test_scores_far_apart_stay_finite():
    features = wce.featurize([wce.NBestList(["a", "b", "c"], [-1e6, -2e6, -np.inf])], scale=100)
    assert column(features, "0-ProbLev").tolist() == [1]


def test_no_lists_give_an_empty_matrix():
    features = wce.featurize([])
    assert (features.values.shape, features.offsets.tolist()) == ((0, 36), [0])


def test_features_can_be_copied_before_their_words_are_read():
    lists = [["das  Haus", "ein Haus"], [], ["é"]]
    copies = [pickle.loads(pickle.dumps(wce.featurize(lists))), replace(wce.featurize(lists))]
    assert [it.words for it in copies] == [["das", "Haus", "é"]] * 2
