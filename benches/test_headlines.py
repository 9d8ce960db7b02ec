"""The speeds that have a target. Each is on one thread, unless its name says two."""

import gzip
import json
import os
import subprocess

import pytest
from sacrebleu import BLEU
from systran_align import generate_alignment_probabilities

import wce
from benches.yardstick import aligner
from tests.reference.posteriors import read_lists
from tests.support import WCE, lines_of
from wce.confidence.recipe import open_corpus
from wce.io.files import reading

ROUNDS = 21
os.environ |= {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def test_file(race, yardstick, deep_file):
    race(lambda: wce.featurize(deep_file, threads=1), yardstick, ROUNDS)


def test_kernel(race, yardstick, deep_file):
    """A scanned list is still text, so this includes finding and comparing the words."""
    corpus, recipe = open_corpus(wce.Inputs(deep_file), {})
    batches = list(corpus.batches())
    race(lambda: [recipe.columns.compute(batch) for batch in batches], yardstick, ROUNDS)


def test_two_threads(race, deep_file):
    race(*(lambda n=n: wce.featurize(deep_file, threads=n) for n in (2, 1)), ROUNDS)


def test_compressed_on_two_threads(race, corpora):
    path = corpora / "zh-en/nbest.deep.gz"

    def unpack():
        with reading(path) as (stream, _):
            while stream.read(1 << 16):
                pass

    race(lambda: wce.featurize(path, threads=2), unpack, ROUNDS)


@pytest.mark.parametrize("how", ["whole", "with words", "streamed"])
def test_five_best(race, en_sw_cut, how):
    path = en_sw_cut(5, 999 * 40)
    ours = {
        "whole": lambda: wce.featurize(path, threads=1),
        "with words": lambda: wce.featurize(path, threads=1).words,
        "streamed": lambda: sum(len(it.values) for it in wce.iter_features(path, threads=1)),
    }
    race(ours[how], aligner(read_lists(lines_of(path)).values()), ROUNDS)


def test_review(race, corpora, tmp_path):
    """Ours is the whole command, with its start."""
    from fastchrf import pairwise_chrf

    path = tmp_path / "pools.jsonl"
    path.write_bytes(gzip.decompress((corpora / "pools/news21-zh-en.jsonl.gz").read_bytes()) * 4)
    pools = [[it["text"] for it in json.loads(line)["hypotheses"]] for line in lines_of(path)]
    command = [*WCE, "review", path, "--all", "--threads", "1", "-q", "-o", tmp_path / "out.jsonl"]
    race(lambda: subprocess.run(command, check=True), lambda: pairwise_chrf(pools, pools), 3)


def test_rerank_train(race, en_sw_cut, en_sw_references):
    path, references = en_sw_cut(20, 3000), lines_of(en_sw_references(3000))
    lists = [[" ".join(words) for words, _ in it] for it in read_lists(lines_of(path)).values()]

    def theirs(bleu=BLEU(effective_order=True).sentence_score):  # noqa: B008
        return [
            bleu(it, [own]) for texts, own in zip(lists, references, strict=True) for it in texts
        ]

    race(lambda: wce.rerank.train(path, references=references, threads=1), theirs, 2)


def test_boosted(race, benchmark, en_sw_cut, corpora):
    """Both are trained on 5-best lists. Each word's confidence is read, as a user would."""
    path, references = en_sw_cut(5, 999 * 4), corpora / "en-sw/reference.txt"
    models = [
        wce.train(en_sw_cut(5, 999), references=references, classifier=it)
        for it in ("boosted", "pls")
    ]
    benchmark.extra_info["trees"] = len(models[0]._words["scorer"]["roots"])

    def scoring(model):
        return lambda: sum(
            w.confidence for it in model.score_corpus(path, threads=1) for w in it.words
        )

    race(*map(scoring, models), ROUNDS)


@pytest.fixture
def bitext(corpora):
    return [corpora / f"zh-en/parallel.{side}.gz" for side in ("source", "target")]


def test_lexicon(race, bitext, tmp_path):
    """Each reads its files and runs five iterations in both directions. The peer, a build of
    fast_align, also writes its tables."""
    pairs = zip(*map(lines_of, bitext), strict=True)
    (tmp_path / "text").write_text("".join(f"{a} ||| {b}\n" for a, b in pairs if a and b))
    files = [str(tmp_path / it) for it in ("text", "forward", "backward")]
    race(
        lambda: wce.Lexicon.train(*bitext, threads=1),
        lambda: generate_alignment_probabilities(*files),
        2,
    )


def test_lexicon_on_two_threads(race, bitext):
    race(*(lambda n=n: wce.Lexicon.train(*bitext, threads=n) for n in (2, 1)), 11)
