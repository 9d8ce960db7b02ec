"""One sentence at a time, from Python strings, with a model on the paper's features."""

from itertools import cycle

import pytest
from rapidfuzz.distance import Levenshtein

import wce
from tests.support import lines_of


@pytest.fixture(scope="module", params=[36, 38])
def trained(split, request):
    """The last two features need a lexicon."""
    lexicon = split("zh-en").lexicon if request.param == 38 else None
    return wce.train(split("zh-en").train, lexicon=lexicon, features="paper")


def split_and_editops(texts, scores, source):
    first = texts[0].split()
    return [Levenshtein.editops(first, text.split()) for text in texts]


@pytest.mark.parametrize("size", [5, 100, 1000])
def test_model_score(race, size, trained, split, deep_lists, corpora):
    lists = split("zh-en").train + split("zh-en").test
    if size > 100:
        lists = [
            wce.NBestList([" ".join(words) for words, _ in it], [s for _, s in it], source)
            for it, source in zip(deep_lists, lines_of(corpora / "zh-en/source.txt"), strict=True)
        ]
    full = [(it.hypotheses[:size], it.scores[:size], it.source) for it in lists if len(it) >= size]
    # The two are half the corpus apart, so that neither warms the cache for the other.
    ours, theirs = cycle(full), cycle(full[len(full) // 2 :] + full[: len(full) // 2])

    def score(texts, scores, source):
        return [it.confidence for it in trained.score(texts, scores, source=source).words]

    race(lambda: score(*next(ours)), lambda: split_and_editops(*next(theirs)), 10 * len(full))
