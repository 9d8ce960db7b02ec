"""Prints the tables about the model behind `wce score` in docs/accuracy/confidence.md.

Usage: python -m scripts.measure_builtin CORPORA [--left-out]

With --left-out, each corpus is judged by a model that is trained without it.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import wce
from scripts.build_builtin import trained
from scripts.labelled import PAIRS, STATISTICAL, beams, post_edits, statistical_lists
from scripts.pools import show
from wce.evaluation import measure


def measured(model, records):
    """The model's figures, and the AROC of the simplest rule: the word's log-probability, or else
    the best of the paper's features."""
    features = wce.featurize(records, features="extended")
    words = [word for it in model.score_corpus(records) for word in it.words]
    confidences, ok = np.array([(it.confidence, it.ok) for it in words]).T
    found = measure(features.labels, confidences, ok > 0)
    simple = [features.names.index("LogProb")] if "LogProb" in features.names else range(36)
    baseline = max(roc_auc_score(features.labels, features.values[:, at]) for at in simple)
    return [found.aroc, baseline, found.mcc, found.ece, 1 - ok.mean(), 1 - features.labels.mean()]


def main(corpora, leaves_out):
    def model_without(*names):
        return trained(corpora, names, gaps=False) if leaves_out else wce.builtin_model()

    header = "AROC;Baseline AROC;MCC;ECE;Words marked;Words wrong"
    # The beams of WMT21's `dev` are for the sentences of en-de's `dev`.
    rows = {
        pair: measured(
            model_without(pair, *["en-de-wmt21"] * (pair == "en-de")),
            post_edits(corpora, pair, "dev"),
        )
        for pair in PAIRS
    }
    show(f"One output;{header}", rows)
    test, model = beams(corpora, "test"), wce.builtin_model()
    ways = {
        "A beam and log-probabilities": test,
        "The same, without the source": [it | {"source": None} for it in test],
        "Log-probabilities alone": [it | {"hypotheses": None} for it in test],
        "A beam alone": [it | {"translation": it["translation"]["text"]} for it in test],
    }
    show(f"WMT21's test;{header}", {name: measured(model, it) for name, it in ways.items()})
    rows = {it: measured(model_without(it), statistical_lists(corpora, it)) for it in STATISTICAL}
    show(f"Lists;{header}", rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", wce.WceWarning)
    main(Path(sys.argv[1]), "--left-out" in sys.argv)
