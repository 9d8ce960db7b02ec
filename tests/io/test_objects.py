"""Lists that are given as Python's objects."""

import pytest

import wce

TEXTS = ["das Haus", "ein Haus", "ein Heim"]
HOLDERS = {
    "alone": lambda texts: texts,
    "dict": lambda texts: {"hypotheses": texts},
    "with a field of the user's": lambda texts: {"hypotheses": texts, "mine": 1},
    "with a column": lambda texts: {"hypotheses": texts, "tokens": map(str.split, TEXTS)},
    "NBestList": wce.NBestList,
}
CALLS = {
    "score": lambda item: wce.score(item),
    "score_corpus": lambda item: next(wce.score_corpus([item])),
    "mbr_corpus": lambda item: next(wce.rerank.mbr_corpus([item])),
}
each_holder = pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_holder
@each_call
def test_a_generator_of_hypotheses_is_read_whole(hold, call):
    found = call(hold(it for it in TEXTS))
    assert found.text and found.text == call(hold(TEXTS)).text


@each_holder
@each_call
def test_a_wrong_value_from_a_generator_is_refused(hold, call):
    with pytest.raises(wce.InputError, match=r"hypotheses\[2\].*integer"):
        call(hold(it for it in [*TEXTS[:2], 3]))


@each_holder
@each_call
@pytest.mark.parametrize("error", [ConnectionError, KeyboardInterrupt])
def test_what_a_generator_of_hypotheses_raises_comes_through(hold, call, error):
    def failing():
        yield TEXTS[0]
        raise error

    with pytest.raises(error):
        call(hold(failing()))


def test_a_wrong_value_from_a_generator_is_refused_in_any_argument():
    with pytest.raises(wce.InputError, match=r"pseudo_references.*integer"):
        wce.rerank.mbr(TEXTS, pseudo_references=iter(["ein Haus", 3]))
