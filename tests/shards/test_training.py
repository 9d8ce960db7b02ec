import numpy as np
import pytest

import wce
from tests.support import LISTS, REFERENCE, SOURCE, lines_of, output_of


def confidences(model):
    scored = list(model.score_corpus(LISTS, source=SOURCE, gaps=model.describe()["judges_gaps"]))
    return [
        it.confidence for sentence in scored for it in [*sentence.words, *(sentence.gaps or ())]
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"interactions": True, "seed": 3},
        {"features": "extended", "gaps": True},
        {"classifier": "naive-bayes", "scale": 1},
    ],
    ids=str,
)
def test_the_model_is_that_of_the_joined_corpus(cut, lexicon, settings):
    whole = wce.train(LISTS, source=SOURCE, references=REFERENCE, lexicon=lexicon, **settings)
    summed = wce.shards.train(cut(), lexicon=lexicon, **settings)
    np.testing.assert_allclose(confidences(summed), confidences(whole), atol=1e-5)
    assert summed.threshold == pytest.approx(whole.threshold, abs=1e-5)
    assert summed.describe()["training"]["sentences"] == 40


def test_a_source_that_recurs_in_another_shard_stays_in_its_fold(cut, model, lexicon):
    """Twice the same data gives the same held-out outputs only if no copy leaks."""
    twice = wce.shards.train(cut() * 2, lexicon=lexicon).describe()["training"]["cross_validated"]
    once = model.describe()["training"]["cross_validated"]
    assert (twice["words"], twice["aroc"]) == (
        2 * once["words"],
        pytest.approx(once["aroc"], abs=1e-4),
    )


def test_many_words_are_sampled_for_calibration_but_all_are_summed(
    cut, model, lexicon, monkeypatch
):
    monkeypatch.setattr("wce.confidence.learners.pls.MOST_HELD_OUT", 200)
    sampled = wce.shards.train(cut(), lexicon=lexicon)
    assert 100 < sampled.describe()["training"]["cross_validated"]["words"] < 210
    np.testing.assert_allclose(
        sampled._words.scorer.weights, model._words.scorer.weights, atol=1e-8
    )


def test_one_class_is_refused(cut):
    shard = cut()[1]
    shard.references.write_text("nothing\n" * 14)
    with pytest.raises(wce.InputError, match="words are BAD"):
        wce.shards.train([shard])


def test_summed_counts_give_the_lexicon_of_the_joined_text(cut, lexicon):
    summed = wce.shards.train_lexicon(cut())
    assert summed.describe() == lexicon.describe()
    for source, target in zip(lines_of(SOURCE), lines_of(REFERENCE), strict=True):
        for s in ["", *source.split()]:
            for t in ["", *target.split()]:
                found = summed.probability(t, s), summed.reverse_probability(s, t)
                wanted = lexicon.probability(t, s), lexicon.reverse_probability(s, t)
                assert found == pytest.approx(wanted, rel=1e-6)


def test_the_commands_train_on_shards(cut, model, tmp_path):
    shards, lexicon, trained = cut(), tmp_path / "lex", tmp_path / "model"
    output_of("lexicon", *(it.source for it in shards), "{dir}/{name}.de", "-o", lexicon)
    sides = ["--source", "{dir}/{name}.en", "--references", "{dir}/{name}.de", "--lexicon", lexicon]
    output_of("train", *(it.lists for it in shards), *sides, "-o", trained)
    np.testing.assert_allclose(confidences(wce.load(trained)), confidences(model), atol=1e-5)
