import random

import pytest

import wce
from tests.reference import alignment
from tests.support import lines_of, random_list


@pytest.mark.parametrize(
    ("tagging", "expected"),
    [("wer", "OK BAD BAD BAD OK"), ("per", "OK OK BAD BAD OK"), ("perr", "OK OK OK BAD OK")],
)
def test_each_tagging(tagging, expected):
    assert wce.tag(["a b b x c"], ["a y z w c b"], tagging) == [expected.split()]


@pytest.mark.parametrize("tagging", ["wer", "per", "perr", "wmt"])
def test_several_references_equal_the_slow_tags(tagging):
    rng = random.Random(0)
    for length in [1, 3, 10, 40, 70, 140]:
        sentences = [
            [word.upper() if rng.random() < 0.2 else word for word in words]
            for words, _ in random_list(rng, length, 4)
        ]
        texts = [[" ".join(words)] for words in sentences]
        expected = alignment.tags(sentences[0], sentences[1:], tagging)
        assert [tag == "OK" for tag in wce.tag(texts[0], texts[1:], tagging)[0]] == expected


def test_gaps_mark_missing_words():
    assert wce.tag(["a c"], ["a b c"], gaps=True) == [["OK", "OK", "BAD", "OK", "OK"]]


def test_the_published_wmt21_tags(corpora):
    folder = corpora / "en-de-wmt21/dev"
    published = [line.split()[1::2] for line in lines_of(folder / "tags.txt")]
    assert wce.tag(folder / "translation.txt", folder / "postedit.txt", "wmt") == published


def test_references_grouped_by_sentence_are_refused():
    with pytest.raises(wce.InputError, match="one list of lines for each reference file"):
        wce.tag(["a", "b", "c"], [["a", "x"], ["b", "y"], ["c", "z"]])


def test_an_empty_translation_keeps_its_line():
    assert wce.tag(["a", "", "b", ""], ["a", "", "b", "c", ""]) == [["OK"], [], ["OK"], []]
