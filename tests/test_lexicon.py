import pickle

import pytest

import wce
from tests.reference import model1
from tests.support import LISTS, REFERENCE, SOURCE, lines_of


@pytest.mark.parametrize("iterations", [1, 5])
def test_both_directions_equal_slow_em(iterations):
    texts = [[*lines_of(SOURCE), "the the the", ""], [*lines_of(REFERENCE), "die die", "Ja"]]
    sources, targets = ([line.split() for line in side] for side in texts)
    lexicon = wce.Lexicon.train(*texts, iterations=iterations)
    for pair, expected in model1.train(sources, targets, iterations).items():
        assert lexicon.probability(*pair) == pytest.approx(expected, abs=1e-6)
    for pair, expected in model1.train(targets, sources, iterations).items():
        assert lexicon.reverse_probability(*pair) == pytest.approx(expected, abs=1e-6)
    assert lexicon.probability("unseen", "the") == 0


def test_threads_change_no_byte(tmp_path):
    for threads in (1, 3):
        wce.Lexicon.train(SOURCE, REFERENCE, threads=threads).save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_saving_and_pickling_keep_it_whole(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon")
    expected = wce.featurize(LISTS, source=SOURCE, lexicon=lexicon).values
    for copy in (tmp_path / "lexicon", pickle.loads(pickle.dumps(lexicon))):
        assert (wce.featurize(LISTS, source=SOURCE, lexicon=copy).values == expected).all()


def test_its_text_options_apply_unasked_and_cannot_be_contradicted():
    lexicon = wce.Lexicon.train(["House"], ["Haus"], lowercase=True)
    assert wce.featurize([["HAUS"]], source=["HOUSE"], lexicon=lexicon).values[0, -1] == 1
    with pytest.raises(wce.OptionError, match="lexicon was trained with --lowercase"):
        wce.featurize([["HAUS"]], source=["HOUSE"], lexicon=lexicon, lowercase=False)


@pytest.mark.parametrize(("sources", "targets"), [(5000, 4999), (2048, 2049), (3, 9000)])
def test_unequal_sides_give_both_counts(sources, targets):
    with pytest.raises(wce.InputError, match=f"{targets} lines, but source has {sources} "):
        wce.Lexicon.train(["a"] * sources, ["b"] * targets)
