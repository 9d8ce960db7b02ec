"""Rebuilds the built-in model, and measures it with each corpus left out of its training.

Usage: python scripts/build_builtin.py CORPORA
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import wce
from wce import _core
from wce.classifiers.linear import linear
from wce.classifiers.logistic import fit_line
from wce.confidence.pieces import read_pieces
from wce.confidence.recipe import Recipe
from wce.evaluation import measure
from wce.io.corpus import Corpus

CORPORA = {
    "en-sw": ("en-sw/nbest.gz", "en-sw/reference.txt"),
    "zh-en": ("zh-en/nbest.gz", "zh-en/reference.txt"),
    "bn-en": ("bn-en/nbest.txt", "bn-en/reference.0.txt"),
    "fr-en": ("fr-en/nbest.gz", "fr-en/reference.txt"),
    "en-de-wmt21/dev": ("en-de-wmt21/dev/nbest.gz", "en-de-wmt21/dev/postedit.txt"),
}
DEEP = {"zh-en": "zh-en/nbest.deep.gz"}
DEPTHS = (5, 20)
EVIDENCE = _core.Evidence(lists=True)
NAMES = _core.Columns.allowed("extended", EVIDENCE, False)
RECIPE = Recipe("extended", EVIDENCE, NAMES, (1.0,), None)
# Scores have no known scale. Capitals and the list's size would only tell the corpora apart.
UNUSED = ("Prob", "Scale", "Capital", "Hypotheses")
PENALTY = 0.2


def examples(lists, references):
    """The features and the labels of the words, and of the gaps."""
    corpus, parts = Corpus(wce.Inputs(lists, references=references), labelled=True), []
    for survey, values, words, labels in read_pieces(corpus, RECIPE, ["wer", "gaps"]):
        gaps, _ = _core.gap_rows(values, words, survey.length.tolist())
        parts.append((values, labels["wer"], gaps, labels["gaps"]))
    values, labels, gaps, gap_labels = map(np.concatenate, zip(*parts, strict=True))
    return {"words": (values, labels), "gaps": (gaps, gap_labels)}


def variants(folder, name):
    """The corpus as it is, then at other depths."""
    lists, references = (folder / it for it in CORPORA[name])
    whole = Corpus(wce.Inputs(lists)).map(lambda batch: _core.rankings(batch, None, max(DEPTHS)))
    texts = [texts for batch in whole for _, texts, _, _ in batch]
    others = [[it[:depth] for it in texts] for depth in DEPTHS]
    others += [folder / DEEP[name]] if name in DEEP else []
    return [examples(it, references) for it in [lists, *others]]


def fit(corpora, kind):
    """Logistic regression, where each corpus weighs the same and has an intercept of its own."""
    names = NAMES if kind == "words" else [*NAMES, *NAMES, "First", "Last"]
    used = np.array([not any(part in name for part in UNUSED) for name in names])
    parts = [(k, *it[kind], len(each)) for k, each in enumerate(corpora) for it in each]
    values = np.vstack([values[:, used] for _, values, _, _ in parts]).astype(float)
    labels = np.concatenate([labels for _, _, labels, _ in parts])
    corpus = np.concatenate([np.full(len(labels), k) for k, _, labels, _ in parts])
    shares = np.concatenate(
        [np.full(len(it), 1 / len(it) / n / len(corpora)) for _, _, it, n in parts]
    )
    design = np.hstack([values, np.eye(len(corpora))[corpus]])
    penalties = np.append(np.full(used.sum(), PENALTY), np.zeros(len(corpora)))
    slopes, intercept = fit_line(design, labels, shares, 0.0, penalties)
    weights = np.zeros(len(names))
    weights[used] = slopes[: used.sum()].round(6)
    intercept += slopes[used.sum() :].mean()
    scorer = linear(weights, round(float(intercept), 6))
    confidences = expit(values @ weights[used] + intercept).round(6)
    percentiles = {
        name: np.percentile(
            confidences[rows], range(101), method="inverted_cdf", weights=shares[rows]
        ).tolist()
        for name, rows in {"all": slice(None), "wrong": ~labels}.items()
    }
    # As many are marked as are wrong, since few gaps would ever fall below a half.
    threshold = percentiles["all"][round(100 * shares[~labels].sum())]
    return _core.Head(
        scorer,
        _core.Calibration(slope=1.0, intercept=0.0),
        threshold=0.5 if kind == "words" else threshold,
        percentiles=percentiles["all"],
        wrong_percentiles=percentiles["wrong"],
    )


def main(folder):
    corpora = {name: variants(folder, name) for name in CORPORA}
    print("| Corpus left out | Best single feature | Built-in AROC | Gain | ECE | AROC on 5-best |")
    print("| --- " * 6 + "|")
    for name, (whole, five, *_) in corpora.items():
        head = fit([it for other, it in corpora.items() if other != name], "words")
        found, short = (
            measure(labels, confidences := expit(head.scorer(values)), confidences >= 0.5)
            for values, labels in (whole["words"], five["words"])
        )
        values, labels = whole["words"]
        best = max(roc_auc_score(labels, column) for column in values.T[:36])
        cells = f"{best:.3f} | {found.aroc:.3f} | {found.aroc - best:+.3f} | {found.ece:.3f}"
        print(f"| {name} | {cells} | {short.aroc:.3f} |")
    heads = (fit(list(corpora.values()), kind) for kind in ("words", "gaps"))
    model = wce.Model(RECIPE, *heads, None, {"classifier": "logistic", "corpora": list(CORPORA)})
    model.save(Path(__file__).parent.parent / "python/wce/confidence/reference.wce")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
