"""Lists that are given as Python's objects."""

import json
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
    assert found.text
    assert found.text == call(hold(TEXTS)).text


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


@each_call
@pytest.mark.parametrize("beside", [{}, {"mine": 1}, {"tokens": [it.split() for it in TEXTS]}])
def test_a_generator_beside_plain_hypotheses_is_read_whole(call, beside):
    def scored(scores):
        return call({"hypotheses": TEXTS, "scores": scores, **beside}).text

    assert scored(iter([-9.0, -9.0, -0.1])) == scored([-9.0, -9.0, -0.1])


def test_the_scores_of_a_call_take_the_place_of_the_lists_own():
    entries = [{"text": text, "score": -float(rank)} for rank, text in enumerate(TEXTS)]
    for item in (entries, wce.NBestList(TEXTS, [0.0, -1.0, -2.0])):
        assert wce.score(item).text == TEXTS[0]
        assert wce.score(item, [-2.0, -1.0, 0.0]).text == TEXTS[2]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_generator_may_fill_one_list_again_and_again(threads, monkeypatch):
    monkeypatch.setattr("wce.io.chunks.BATCH_HYPOTHESES", 20)

    def lists():
        texts = []
        for number in range(500):
            texts[:] = [f"Haus {number} {rank}" for rank in range(1 + number % 7)]
            yield texts

    found = wce.featurize(lists(), threads=threads)
    assert found.words == [it for number in range(500) for it in ("Haus", str(number), "0")]
    one_by_one = [wce.featurize([texts]).values for texts in lists()]
    assert np.array_equal(found.values, np.concatenate(one_by_one))


WORDS = ["das", "Haus", "Tür", "😊", "de_DE", "</s>", "<think>hm</think>", "a>b", " "]
texts = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
floats = st.sampled_from([-0.5, -1.25, -3.0, -1e400])
scores = st.one_of(floats, st.sampled_from([-2, None]))


@st.composite
def decoded(draw, extras):
    """A hypothesis with its tokens, which are its words."""
    entry = draw(st.fixed_dictionaries({"text": texts, "score": floats}, optional=extras))
    tokens = [f" {word}" for word in entry["text"].split()]
    logprobs = st.lists(st.floats(-9, 0), min_size=len(tokens), max_size=len(tokens))
    return entry | {"tokens": tokens, "token_logprobs": draw(logprobs)}


REASONS = {"finish_reason": st.sampled_from(["stop", "length"])}
FORMS = [
    decoded(REASONS),
    decoded(REASONS | {"system": st.just("mine")}),
    texts,
    st.fixed_dictionaries({"text": texts, "score": floats}),
    st.fixed_dictionaries({"text": texts}, optional={"score": scores}),
    st.fixed_dictionaries({"text": texts}, optional=REASONS),
]


@st.composite
def records(draw):
    hypotheses = draw(st.lists(draw(st.sampled_from([*FORMS, st.one_of(FORMS)])), max_size=4))
    size = {"min_size": len(hypotheses), "max_size": len(hypotheses)}
    optional = {
        "scores": st.one_of(st.none(), st.lists(floats, **size), st.lists(scores, **size)),
        "source": texts,
        "translation": texts,
        "ranked": st.booleans(),
        "samples": st.booleans(),
    }
    return draw(st.fixed_dictionaries({"hypotheses": st.just(hypotheses)}, optional=optional))


def features_and_warnings(lists):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = wce.featurize(lists, features="extended")
        written = [it.to_dict() for it in wce.score_corpus(lists)]
    causes = sorted(str(it.message).rsplit(": ", 1)[-1] for it in caught)
    return found.words, found.offsets.tolist(), found.values.tolist(), written, causes


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(records(), min_size=1, max_size=4))
def test_objects_give_what_json_lines_gives(tmp_path_factory, given):
    """Most are copied end to end, whereas JSON is always read into a record."""
    path = tmp_path_factory.getbasetemp() / "objects.jsonl"
    path.write_text("".join(f"{json.dumps(it)}\n" for it in given))
    wanted = features_and_warnings(path)
    assert features_and_warnings(given) == wanted
    assert features_and_warnings([wce.NBestList(**it) for it in given]) == wanted


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(decoded(REASONS), max_size=4), min_size=1, max_size=3))
def test_columns_give_what_a_dict_for_each_hypothesis_gives(lists):
    def as_columns(entries, kind):
        def column(name):
            return kind(it[name] for it in entries)

        return wce.NBestList(
            column("text"),
            column("score"),
            tokens=column("tokens"),
            token_logprobs=column("token_logprobs"),
            details=[{name: it[name] for name in REASONS if name in it} for it in entries],
        )

    wanted = features_and_warnings([tuple(it) for it in lists])
    for kind in (list, tuple):
        assert features_and_warnings([as_columns(it, kind) for it in lists]) == wanted


def test_a_list_that_is_given_up_leaves_nothing_to_the_next():
    odd = [{"finish_reason": "length", "system": "mine", "text": "ein Heim"}]
    with pytest.warns(UserWarning, match="no hypothesis came to its end"):
        assert wce.featurize([odd] * 2 + [odd, TEXTS] * 9).words[-2:] == ["das", "Haus"]


def test_a_misspelt_field_beside_plain_hypotheses_gets_a_warning():
    with pytest.warns(UserWarning, match="sorce"):
        wce.featurize([{"hypotheses": TEXTS, "sorce": "the house"}])


def test_a_texts_first_word_is_kept_if_it_is_verbatim():
    record = {"hypotheses": ["de_DE das Haus", "de_DE ein Haus"]}
    assert wce.featurize([record]).words == ["das", "Haus"]
    assert wce.featurize([record | {"wce:verbatim": True}]).words == ["de_DE", "das", "Haus"]
