import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

import wce
from tests.reference.posteriors import read_lists
from tests.support import LISTS, SOURCE, lines_of


def test_the_built_in_model_doubts_the_word_that_varies():
    words = wce.score(["das Haus", "ein Haus", "dieses Haus"], scores=[-0.4, -0.5, -0.6]).words
    assert [word.word for word in words] == ["das", "Haus"]
    assert words[0].confidence < words[1].confidence - 0.15
    words = wce.score(["am Ufer", "am Strand", "am Fluss"], scores=[-0.4, -0.5, -0.6]).words
    assert [word.ok for word in words] == [True, False]


def test_one_sentence_gets_what_it_gets_in_a_corpus(model):
    lists = read_lists(lines_of(LISTS)).values()
    in_corpus = model.score_corpus(LISTS, source=SOURCE)
    for scored, source, expected in zip(lists, lines_of(SOURCE), in_corpus, strict=True):
        texts, scores = [" ".join(words) for words, _ in scored], np.array([s for _, s in scored])
        assert model.score(texts, scores=scores, source=source).words == expected.words


def test_a_saved_model_scores_the_same(model, tmp_path):
    model.save(tmp_path / "model.wce")
    loaded = wce.load(tmp_path / "model.wce")
    assert loaded.describe() == model.describe()
    assert list(loaded.score_corpus(LISTS, source=SOURCE)) == list(
        model.score_corpus(LISTS, source=SOURCE)
    )


def test_a_model_says_which_input_is_missing(model):
    with pytest.raises(wce.InputError, match="give --source"):
        model.score(["das Haus"])


def test_a_model_keeps_its_text_options(model):
    with pytest.raises(wce.OptionError, match="model was trained with --tokenize whitespace"):
        model.score(["das Haus"], source="the house", tokenize="unicode")


@pytest.mark.parametrize("wrong", ["das Haus", LISTS, 3, [1, 2], [["a"]]])
def test_one_sentence_is_never_a_path_or_a_bare_string(wrong):
    with pytest.raises(wce.InputError, match="string"):
        wce.score(wrong)


@pytest.mark.parametrize(
    "options", [{"lowercse": True}, {"threads": 0}, {"tokenize": "x"}, {"log_base": 1}]
)
def test_wrong_options_are_named(options):
    with pytest.raises(wce.OptionError, match=next(iter(options)).replace("_", "-")):
        wce.score(["a"], **options)


def test_a_result_acts_as_plain_data_before_any_field_is_read():
    def fresh():
        return wce.score(["a b", "a c"], alternatives=True, gaps=True)

    for copied in (pickle.loads(pickle.dumps(fresh())), copy.deepcopy(fresh()), replace(fresh())):
        assert copied == fresh()
    changed = fresh()
    changed.words[0].ok = "mine"
    assert changed.to_dict()["words"][0]["ok"] == "mine"
    assert not hasattr(fresh(), "other")


def test_a_model_chooses_its_columns_by_name(model):
    content = model._content()
    scorer = content["words"]["scorer"]
    turned = content["words"] | {"scorer": scorer | {"weights": scorer["weights"][::-1]}}
    other = wce.Model._from_content(
        content | {"feature_names": model.feature_names[::-1], "words": turned}
    )
    ours, theirs = (it.score(["a b", "a c"], source="x").expected_error for it in (model, other))
    assert ours == pytest.approx(theirs, abs=2e-6)
    assert "highest probability" in other.describe()["columns"]["Ibm1Max"]
