"""One sentence at a time, from Python strings, with a model on the paper's 38 features."""

from itertools import cycle

import pytest
from rapidfuzz.distance import Levenshtein

import wce
from tests.support import lines_of


@pytest.fixture(scope="module")
def trained(split):
    return wce.train(split("zh-en").train, lexicon=split("zh-en").lexicon, features="paper")


@pytest.fixture(params=[5, 100, 1000])
def calls(request, benchmark, split, deep_lists, corpora):
    """Times a function on each list that has this many hypotheses, five times over."""
    size = request.param
    benchmark.group = f"latency, {size} hypotheses"
    lists = split("zh-en").train + split("zh-en").test
    if size > 100:
        lists = [
            wce.NBestList([" ".join(words) for words, _ in it], [s for _, s in it], source)
            for it, source in zip(deep_lists, lines_of(corpora / "zh-en/source.txt"), strict=True)
        ]
    full = [(it.hypotheses[:size], it.scores[:size], it.source) for it in lists if len(it) >= size]
    turn = cycle(full)
    return lambda call: benchmark.pedantic(
        call, setup=lambda: (next(turn), {}), rounds=5 * len(full)
    )


def test_split_and_editops(calls, benchmark):
    def align(texts, scores, source):
        first = texts[0].split()
        return [Levenshtein.editops(first, text.split()) for text in texts]

    benchmark.extra_info["peer"] = True
    calls(align)


def test_model_score(calls, trained):
    calls(lambda texts, scores, source: trained.score(texts, scores=scores, source=source))
