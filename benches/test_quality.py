"""BLEU statistics against sacrebleu, on one thread."""

from sacrebleu import BLEU

import wce


def test_bleu_statistics_against_sacrebleu(race, split):
    """sacrebleu has each list's reference counted beforehand."""
    lists = split("en-sw").train[:200]
    scorers = [BLEU(tokenize="none", force=True, references=[[it.reference]]) for it in lists]

    def theirs():
        for scorer, it in zip(scorers, lists, strict=True):
            for text in it.hypotheses:
                scorer._compute_segment_statistics(text, scorer._ref_cache[0])

    race(lambda: wce.rerank.quality(lists, tokenize="whitespace", threads=1), theirs, 7)
