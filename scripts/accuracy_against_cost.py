"""Prints the table of accuracy against cost, on the Chinese-to-English lists.

Usage: python scripts/accuracy_against_cost.py CORPORA
"""

import gzip
import sys
import tempfile
import timeit
from collections import defaultdict
from pathlib import Path

import wce

TRAINING = 652
METHODS = [("paper", "naive-bayes"), ("paper", "pls"), ("paper", "boosted")]
METHODS += [("extended", "naive-bayes"), ("extended", "pls"), ("extended", "boosted")]


def write_lists(path, lists, depth):
    path.write_bytes(
        b"".join(b"%d %s" % (id, rest) for id, it in enumerate(lists) for rest in it[:depth])
    )
    return path


def main(folder, scratch):
    by_id = defaultdict(list)
    for line in gzip.decompress((folder / "nbest.deep.gz").read_bytes()).splitlines(keepends=True):
        id, rest = line.split(b" ", 1)
        by_id[id].append(rest)
    lists = list(by_id.values())
    source, references = (
        (folder / f"{it}.txt").read_text("utf-8").split("\n") for it in ("source", "reference")
    )
    lexicon = wce.Lexicon.train(folder / "parallel.source.gz", folder / "parallel.target.gz")
    rows = defaultdict(list)
    for depth in (5, 20, 100, 1000):
        train = write_lists(scratch / "train", lists[:TRAINING], depth)
        test = write_lists(scratch / "test", lists[TRAINING:], depth)
        inputs = {
            "source": source[:TRAINING],
            "references": references[:TRAINING],
            "lexicon": lexicon,
        }
        models = {"built-in": wce.builtin_model()}
        for features, classifier in METHODS:
            trained = wce.train(train, features=features, classifier=classifier, **inputs)
            models[f"{features}, {classifier}"] = trained
        for name, model in models.items():

            def score(model=model, test=test):
                return list(model.score_corpus(test, source=source[TRAINING:], threads=1))

            found = wce.evaluate(score(), references=references[TRAINING:])
            rate = found.words / min(timeit.repeat(score, number=1, repeat=7))
            rows[name].append(f"{found.aroc:.3f}, {rate / 1000:.0f}k")
    print("| Model | 5-best | 20-best | 100-best | 1000-best |\n" + "| --- " * 5 + "|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1], "zh-en"), Path(scratch))
