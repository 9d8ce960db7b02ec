"""The six speeds that have a target, on zh-en."""

import pytest
from nltk.translate import AlignedSent, IBMModel1

import wce
from tests.support import lines_of
from wce.confidence.recipe import open_corpus
from wce.io.files import reading

ROUNDS = 41


def test_file(race, yardstick, deep_file):
    race(lambda: wce.featurize(deep_file, threads=1), yardstick, ROUNDS)


def test_kernel(race, yardstick, deep_file):
    """A scanned list is still text, so this includes finding and comparing the words."""
    corpus, recipe = open_corpus(wce.Inputs(deep_file), None, "paper", (), 1.0)
    batches = list(corpus.batches())
    race(lambda: [recipe.columns.compute(batch) for batch in batches], yardstick, ROUNDS)


def test_two_threads(race, deep_file):
    race(*(lambda n=n: wce.featurize(deep_file, threads=n) for n in (2, 1)), ROUNDS)


def test_compressed(race, corpora):
    path = corpora / "zh-en/nbest.deep.gz"

    def unpack():
        with reading(path) as (stream, _):
            while stream.read(1 << 16):
                pass

    race(lambda: wce.featurize(path, threads=2), unpack, ROUNDS)


@pytest.fixture
def bitext(corpora):
    return [corpora / f"zh-en/parallel.{side}.gz" for side in ("source", "target")]


def test_model_1(race, bitext):
    """Ours reads the files and runs ten iterations. NLTK runs one, on lists of words."""
    pairs = [
        AlignedSent(target.split(), source.split())
        for source, target in zip(*map(lines_of, bitext), strict=True)
    ]
    peer = IBMModel1(pairs[:1], 0)
    peer.init_vocab(pairs)
    peer.set_uniform_probabilities(pairs)
    race(lambda: wce.Lexicon.train(*bitext, threads=1), lambda: peer.train(pairs), 5, share=10)


def test_model_1_two_threads(race, bitext):
    race(*(lambda n=n: wce.Lexicon.train(*bitext, threads=n) for n in (2, 1)), ROUNDS)
