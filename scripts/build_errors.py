"""Rebuilds the model behind `wce review`, and for measuring it, one without each set.

Usage: python -m scripts.build_errors CORPORA [FOLDER_FOR_THE_OTHERS]
"""

import sys
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

import wce
from scripts.pools import batches, cut, read_sets
from wce import _core
from wce.base.parallel import one_blas_thread, ordered_map
from wce.classifiers.linear import linear
from wce.classifiers.residual import fit_line, grow_trees, with_trees
from wce.confidence.pieces import read_pieces
from wce.confidence.rated import (
    RatedSegments,
    RatedWords,
    least_weights,
    rated_segments,
    rated_words,
)
from wce.confidence.recipe import Recipe
from wce.io.corpus import Corpus

BUILT_IN = Path(__file__).parent.parent / "python/wce/confidence"
EVIDENCE = {"lists": False, "source": False, "logprobs": False, "word_features": 0}
UNUSED = ("Letters", "Copies", "NearEnd", "Position")
NAMES = [it for it in _core.Columns.allowed("review", EVIDENCE, False) if it not in UNUSED]
RECIPE = Recipe("review", EVIDENCE, NAMES, (1.0,), None)
OF_DECODER = np.array(["Hesitation" in it or "BeamDoubt" in it for it in NAMES])
LOGPROBS, BEAM = NAMES.index("HasLogprobs"), NAMES.index("IsBeam")
# The sizes that pools are cut to, and how many words of each set are drawn at that size.
DRAWS = {99: 14_000, 4: 10_000, 2: 4_000, 1: 3_000}
TREES = 120
# Raters differ fourfold in how much they mark. The model stands for one who marks this share.
USUAL_SHARE = 0.1
MARKED_SHARE = 0.15
# Where all outputs differ much, as language models' do, any one word's novelty says less.
VARIETY = 3.4
# A mark on a word that every output has is hard to believe, though it is right as often.
DISPUTED = 0.25
# The least weights that did best on sets left out. A plain fit is flatter, as it also serves pools
# of one and two, and the older sets, where distance tells less than on language models' paragraphs.
LEAST = {
    "risk": {"Distance": 2.0, "SharpDoubt": 0.6},
    "penalty": {"Distance": 3.5, "SharpDoubt": 0.6, "Outlier": 2.0, "Length": 1.05},
}
UNTRAINED = {"weights": {}, "intercept": 0.0, "engines": {}}


def draw(records):
    """Batches at each size, and words drawn from them by their characters."""
    rng, parts, sized = np.random.default_rng(0), [], []
    for size, count in DRAWS.items():
        sized.append(batches(cut(records, size)))
        rows = rated_words(sized[-1], RECIPE, 2)
        parts.append(
            rows.only(rng.choice(len(rows.words), count, p=rows.weights / rows.weights.sum()))
        )
    rows = RatedWords(*map(np.concatenate, zip(*parts, strict=True)))
    return rows._replace(weights=np.ones(len(rows.words))), [*sized[1], *sized[2], *sized[3]]


def own_level(targets, weights):
    """Each set starts from its own rate, so that no feature is learnt as a sign of the set."""
    return np.concatenate(
        [
            np.full(len(it), logit(np.average(it, weights=own)))
            for it, own in zip(targets, weights, strict=True)
        ]
    )


def post_edits(folder):
    """One decoder's words and tags: with its beam and log-probabilities, and with each alone."""
    lists, scored, plain = (
        folder / it for it in ("nbest.gz", "translation.jsonl", "translation.txt")
    )
    for given, translations in ((lists, scored), (lists, plain), (None, scored)):
        inputs = wce.Inputs(
            given, source=folder / "source.txt", translations=translations, tags=folder / "tags.txt"
        )
        yield from read_pieces(Corpus(inputs, labelled=True), RECIPE, ["wer"])


def decoder_slopes(scorer, threshold, edits):
    """No rated pool has a decoder's scores, so their slopes come from post-edits."""
    values, words = (np.concatenate([it[at] for it in edits]) for at in (1, 2))
    correct = np.concatenate([it.labels["wer"] for it in edits]).astype(float)
    start, slopes = _core.Scorer(scorer)(values, words), np.zeros(len(NAMES))
    fitted = OF_DECODER.copy()
    fitted[[LOGPROBS, BEAM]] = True
    slopes[fitted] = fit_line(values[:, fitted], correct, np.ones(len(start)), start, 1e-3)[0]
    slopes[~OF_DECODER] = 0
    # Editors change more than raters mark. Each kind of evidence is set to mark the usual share.
    kinds, kind = np.unique(values[:, [LOGPROBS, BEAM]], axis=0, return_inverse=True)
    outputs = start + values @ slopes
    edges = [np.quantile(outputs[kind == it], MARKED_SHARE) for it in range(len(kinds))]
    slopes[[LOGPROBS, BEAM]] = np.linalg.lstsq(kinds, logit(threshold) - np.array(edges))[0]
    return slopes


def percentiles(confidences, rows):
    curves = {"all": confidences, "wrong": confidences[rows.unmarked < 0.5]}
    return {name: np.percentile(it, range(101)).round(6).tolist() for name, it in curves.items()}


def fit_words(sets, edits):
    rows = RatedWords(*map(np.concatenate, zip(*sets, strict=True)))
    level = own_level([it.unmarked for it in sets], [it.weights for it in sets])
    slopes, intercept = fit_line(rows.values, rows.unmarked, rows.weights, level, 1e-3)
    start = level + rows.values @ slopes + intercept
    trees = islice(grow_trees(rows.values, rows.unmarked, rows.weights, start, 0), TREES)
    slopes[NAMES.index("Variety")] += VARIETY
    slopes[NAMES.index("Disputed")] -= DISPUTED
    intercept += DISPUTED
    nothing = {"vocabulary": np.empty(0, np.uint8), "counts": np.zeros((1, 2)), "base_rate": 0.0}
    scorer = (
        linear(slopes, intercept + logit(1 - USUAL_SHARE)).content
        | nothing
        | {"kind": "boosted", "width": len(NAMES) + 2}
    )
    scorer |= with_trees({"nodes": np.empty((0, 4)), "roots": []}, trees)
    confidences = expit(_core.Scorer(scorer)(rows.values, rows.words))

    in_pool = confidences[rows.values[:, NAMES.index("Alone")] == 0]
    threshold = round(float(np.quantile(in_pool, MARKED_SHARE)), 4)
    slopes += decoder_slopes(scorer, threshold, edits)
    marked = rows.only(rows.unmarked < 1)
    severity = fit_line(
        marked.values,
        marked.major / (1 - marked.unmarked),
        1 - marked.unmarked,
        np.zeros(len(marked.words)),
        0.01,
    )
    return {
        "scorer": scorer | {"weights": slopes.tolist()},
        "calibration": {"slope": 1.0, "intercept": 0.0},
        "threshold": threshold,
        "percentiles": percentiles(confidences, rows),
    }, linear(*severity).content


def fit_segments(sets):
    rows = RatedSegments(*map(np.concatenate, zip(*sets, strict=True)))
    shares, lines = [it.weights / it.weights.sum() for it in sets], {}
    which = np.repeat(np.eye(len(sets)), [len(it) for it in shares], axis=0)
    for name in ("risk", "penalty"):
        least = np.append(least_weights(name), [-np.inf] * len(sets))
        least[list(map(_core.segment_features().index, LEAST[name]))] = list(LEAST[name].values())
        targets, weights = getattr(rows, name), np.concatenate(shares)
        start = logit(targets.mean())
        slopes, intercept = fit_line(
            np.hstack([rows.values, which]),
            targets,
            weights,
            np.full(len(which), start),
            1e-4,
            least,
        )
        lines[name] = {
            "weights": dict(zip(_core.segment_features(), slopes.tolist(), strict=False)),
            "intercept": start + intercept + slopes[-len(sets) :].mean(),
            "engines": {},
        }
    return lines


def build(drawn, edits):
    words, severity = fit_words([rows for rows, _ in drawn.values()], edits)
    raters = {
        "severity": severity,
        "engines": {},
        "segments": {"risk": UNTRAINED, "penalty": UNTRAINED},
    }
    training = {"classifier": "boosted", "labels": "ratings", "corpora": list(drawn)}
    partial = wce.Model(RECIPE, words, None, None, training, raters)
    segments = fit_segments([rated_segments(some, partial, 1) for _, some in drawn.values()])
    return wce.Model(RECIPE, words, None, None, training, raters | {"segments": segments})


def main(corpora, folder=None):
    drawn = {name: draw(records) for name, records in read_sets(corpora).items()}
    edits = list(post_edits(corpora / "en-de-wmt21/dev"))
    targets = {None: BUILT_IN / "errors.wce"}
    targets |= {name: folder / f"{name}.wce" for name in drawn} if folder else {}

    def save(without):
        build({name: it for name, it in drawn.items() if name != without}, edits).save(
            targets[without]
        )

    with one_blas_thread():
        save(None)
        list(ordered_map(save, [*targets][1:], 2))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
