"""BLEU statistics against sacrebleu, and MBR against fastchrf, on one thread."""

import os

import numpy as np
from sacrebleu import BLEU

import wce

os.environ["RAYON_NUM_THREADS"] = "1"


def test_bleu_statistics_against_sacrebleu(race, split):
    """sacrebleu has each list's reference counted beforehand."""
    lists = split("en-sw").train[:200]
    scorers = [BLEU(tokenize="none", force=True, references=[[it.reference]]) for it in lists]

    def theirs():
        for scorer, it in zip(scorers, lists, strict=True):
            for text in it.hypotheses:
                scorer._compute_segment_statistics(text, scorer._ref_cache[0])

    race(lambda: wce.rerank.quality(lists, threads=1), theirs, 7)


def test_mbr_against_fastchrf(race, split):
    from fastchrf import pairwise_chrf

    lists = [it.hypotheses for it in split("zh-en").train[:20]]
    theirs = []

    def peer():
        theirs[:] = [np.mean(it, axis=1) for it in pairwise_chrf(lists, lists)]

    ours = race(lambda: list(wce.rerank.mbr_corpus(lists, threads=1)), peer, 3)
    for texts, found, utilities in zip(lists, ours, theirs, strict=True):
        # Texts that differ only in spaces tie.
        assert found.text.replace(" ", "") == texts[utilities.argmax()].replace(" ", "")
