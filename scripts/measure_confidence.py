"""Prints the tables about trained confidence models in docs/accuracy/confidence.md.

Usage: python -m scripts.measure_confidence CORPORA
"""

import sys
from pathlib import Path

import wce
from scripts.measure_review import show
from tests.reference.posteriors import read_lists
from tests.support import lines_of


def first_and_last(folder):
    """The first 80% of the lists, the rest, and a lexicon."""
    texts = (lines_of(folder / f"{it}.txt") for it in ("source", "reference"))
    lists = [
        wce.NBestList(
            [" ".join(it) for it, _ in own], [it for _, it in own], source, reference=reference
        )
        for own, source, reference in zip(
            read_lists(lines_of(folder / "nbest.gz")).values(), *texts, strict=True
        )
    ]
    lexicon = wce.Lexicon.train(folder / "parallel.source.gz", folder / "parallel.target.gz")
    return lists[: len(lists) * 4 // 5], lists[len(lists) * 4 // 5 :], lexicon


def against_references(corpora):
    rows = {}
    for name in ("en-sw", "zh-en"):
        train, test, lexicon = first_and_last(corpora / name)
        for features, classifier in [
            ("paper", "pls"),
            ("extended", "pls"),
            ("extended", "boosted"),
        ]:
            model = wce.train(train, lexicon=lexicon, features=features, classifier=classifier)
            it = wce.evaluate(model.score_corpus(test), references=[it.reference for it in test])
            folds = model.describe()["training"]["cross_validated"]
            rows[f"{name}, {features}, {classifier}"] = [
                it.aroc,
                it.cer,
                it.baseline_cer,
                it.mcc,
                folds["ece"],
                it.ece,
            ]
    show("Model;AROC;CER;CER if all are called correct;MCC;ECE in folds;ECE in test", rows, False)


def against_post_edits(folder):
    dev, test = (
        wce.Inputs(
            it / "nbest.gz",
            source=it / "source.txt",
            translations=it / "translation.jsonl",
            tags=it / "tags.txt",
        )
        for it in (folder / "dev", folder / "test")
    )
    lexicon, rows = (
        wce.Lexicon.train(folder / "train/source.txt.gz", folder / "train/postedit.txt.gz"),
        {},
    )
    for classifier in ("pls", "boosted"):
        model = wce.train(
            dev, lexicon=lexicon, features="extended", classifier=classifier, gaps=True
        )
        it, facts = (
            wce.evaluate(model.score_corpus(test), tags=test.tags),
            model.describe()["training"],
        )
        rows[classifier] = [
            it.aroc,
            it.mcc,
            facts["gaps"]["cross_validated"]["mcc"],
            facts["cross_validated"]["ece"],
            it.ece,
        ]
    show("Classifier;Word AROC;Word MCC;Gap MCC;ECE in folds;ECE in test", rows, False)


if __name__ == "__main__":
    against_references(Path(sys.argv[1]))
    against_post_edits(Path(sys.argv[1], "en-de-wmt21"))
