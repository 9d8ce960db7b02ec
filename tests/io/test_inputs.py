import dataclasses

import pytest

import wce
from tests.support import LISTS, REFERENCE, SOURCE
from wce.io.options import Options


def test_one_value_serves_training_and_scoring(model, lexicon):
    dev = wce.Inputs(LISTS, source=SOURCE, references=REFERENCE)
    assert wce.train(dev, lexicon=lexicon)._digest() == model._digest()
    assert list(model.score_corpus(dev)) == list(model.score_corpus(LISTS, source=SOURCE))


def test_an_argument_replaces_the_field():
    inputs = wce.Inputs([["A, b"]], tokenize="unicode", translations=["x, y"])
    assert wce.featurize(inputs).words == ["x", ",", "y"]
    assert wce.featurize(inputs, tokenize="whitespace", translations=["u, v"]).words == ["u,", "v"]


def test_it_has_every_option_and_checks_them():
    assert set(Options.__annotations__) <= {it.name for it in dataclasses.fields(wce.Inputs)}
    with pytest.raises(wce.OptionError, match="--tokenize"):
        wce.featurize(wce.Inputs(LISTS, tokenize="bytes"))


@pytest.mark.parametrize("role", ["source", "translations", "references"])
def test_a_string_that_is_not_text_is_named_with_its_line(role):
    lines = ["a"] * 5 + [b"caf\xe9".decode(errors="surrogateescape")]
    with pytest.raises(wce.InputError, match=rf"^{role}( 1)?, line 6: .*surrogates"):
        wce.featurize([["a"]] * 6, **{role: lines})
