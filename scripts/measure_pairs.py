"""Prints the tables about crawled pairs and hallucinations in docs/accuracy/cleaning.md.

Usage: python -m scripts.measure_pairs CORPORA MODELS [TABLE...]

MODELS is the folder where `scripts.build_errors` has put a model without each language and fold.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

import wce
from scripts.pools import show
from scripts.verdicts import HALLUCINATION_FOLDS, is_bad, read_crawls, read_hallucinations

LOST_SHARE = 0.05


def aroc(scores, bad):
    count = bad.sum()
    return (rankdata(scores)[bad].sum() - count * (count + 1) / 2) / count / (~bad).sum()


def found(scores, bad):
    """The share of the bad pairs that score above all but a few of the good ones."""
    return np.mean(scores[bad] > np.quantile(scores[~bad], 1 - LOST_SHARE))


def length_gap(records):
    """The simplest baseline: how far the ratio of the two lengths is from the file's median."""
    ratios = np.log([(len(it["translation"]) + 1) / (len(it["source"]) + 1) for it in records])
    return np.abs(ratios - np.median(ratios))


def risks(records, **options):
    return np.array([it.risk for it in wce.review_corpus(records, **options)])


def crawls(corpora, models):
    rows = {}
    for name, records in read_crawls(corpora).items():
        model = wce.load(models / f"crawl-{name}.wce")
        is_judged = np.array([is_bad(it) is not None for it in records])
        bad = np.array([is_bad(it) for it in records if is_bad(it) is not None])
        risk = risks(records, model=model, memory=records)[is_judged]
        kept = set(map(id, wce.filter(records, model=model, memory=records, fail_on="all")))
        is_dropped = np.array([id(it) not in kept for it in records])[is_judged]
        others = [risks(records, model=model), length_gap(records)]
        others += [-np.array([it[tool] for it in records]) for tool in ("bicleaner", "zipporah")]
        rows[name] = [aroc(risk, bad), found(risk, bad), is_dropped[bad].mean()]
        rows[name] += [is_dropped[~bad].mean(), *(aroc(it[is_judged], bad) for it in others)]
    show("Pair;AROC;Found;Bad dropped;Good dropped;No memory;Length;Bicleaner;Zipporah", rows)


def _held_out(records, models, prefix, **options):
    risk = np.empty(len(records))
    for fold in range(HALLUCINATION_FOLDS):
        own = slice(fold, None, HALLUCINATION_FOLDS)
        risk[own] = risks(records[own], model=models / f"{prefix}-{fold}.wce", **options)
    return risk


def hallucinations(corpora, models):
    records = read_hallucinations(corpora)
    ways = {
        "Length": length_gap(records),
        "No memory": _held_out(records, models, "hallucinations"),
        "Its own memory": _held_out(records, models, "hallucinations", memory=records),
        "Trained on none of it": risks(
            records, model=models / "hallucinations.wce", memory=records
        ),
    }
    if (models / "meaning-0.wce").exists():
        ways["With meaning"] = _held_out(records, models, "meaning", memory=records)
    bad = np.array(list(map(is_bad, records)))
    show(
        "Risk;AROC;Found",
        {name: [aroc(it, bad), found(it, bad)] for name, it in ways.items()},
        False,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", wce.WceWarning)
    tables = {it.__name__: it for it in (crawls, hallucinations)}
    for table in sys.argv[3:] or tables:
        tables[table](*map(Path, sys.argv[1:3]))
