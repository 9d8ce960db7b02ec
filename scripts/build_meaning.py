"""Rebuilds the model behind `wce review --meaning`, on top of what `build_errors` has made.

Usage: python -m scripts.build_meaning CORPORA [FOLDER_FOR_THE_OTHERS]
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

import wce
from scripts.build_errors import BUILT_IN, MARKED_SHARE, fit_segments, percentiles
from scripts.pools import alone, batches, cut, read_sets
from wce import _core
from wce.classifiers.residual import fit_line
from wce.confidence.adapting import widened
from wce.confidence.rated import RatedWords, rated_segments, rated_words
from wce.io.encoder import open_encoder

# How much of the spelling model's log-odds is kept, since the new columns say much the same.
KEPT = 0.7
VARIETY = 1.0
# Some sets have outputs that translate another sentence, and that raters left unmarked. A pool
# shows those up. Without one, they would teach that the source does not matter.
UNRELATED = 0.4
# A mark from the source alone is right less often.
MARKED_ALONE = 0.1


def draw(records, recipe):
    """Batches of pools and of single outputs, and words drawn from each by their characters."""
    four, rng, parts, sized = cut(records, 4), np.random.default_rng(0), [], []
    for pools, count in [(four, 10_000), (cut(four, 2), 2_500), (alone(four), 7_000)]:
        sized.append(batches(pools, meaning=True))
        rows = rated_words(sized[-1], recipe, 2)
        lone = rows.values[:, recipe.names.index("Mean:Unvouched")]
        weights = rows.weights * ((lone < UNRELATED) | (rows.unmarked < 1))
        parts.append(rows.only(rng.choice(len(weights), count, p=weights / weights.sum())))
    return parts, [it for some in sized for it in some]


def scaled(scorer):
    nodes = scorer["nodes"].copy()
    nodes[nodes[:, 2] == 0, 1] *= KEPT
    return scorer | {"weights": (KEPT * np.array(scorer["weights"])).tolist(), "nodes": nodes}


def fit_words(base, parts):
    """Each part is centred on its own, so that no column is learnt as a sign of the set."""
    names, scorer = base.feature_names, scaled(base._words["scorer"])
    new, rows = names.index("Unsourced"), RatedWords(*map(np.concatenate, zip(*parts, strict=True)))
    odds = [_core.Scorer(scorer)(it.values, it.words) for it in parts]
    start = [
        own - own.mean() + logit(it.unmarked.mean()) for own, it in zip(odds, parts, strict=True)
    ]
    centred = np.vstack([it.values[:, new:] - it.values[:, new:].mean(0, float) for it in parts])
    change = np.zeros(len(names))
    change[new:] = fit_line(
        centred, rows.unmarked, np.ones(len(centred)), np.concatenate(start), 1e-3
    )[0]
    change[[names.index("Variety"), names.index("HasSource")]] = VARIETY, 0

    # The threshold stays, and each kind of evidence is set to mark its usual share.
    edge, is_alone = logit(base.threshold), rows.values[:, names.index("Alone")] > 0
    of_source = [
        at
        for at in range(new, len(names))
        if "Unmeant" not in names[at] and "Unechoed" not in names[at]
    ]
    odds = np.concatenate(odds) + rows.values @ change
    without_source = odds - rows.values[:, of_source] @ change[of_source]
    shift = edge - np.quantile(without_source[~is_alone], MARKED_SHARE)
    in_pool = edge - np.quantile(odds[~is_alone], MARKED_SHARE)
    change[names.index("HasSource")] = in_pool - shift
    change[names.index("Alone")] = edge - np.quantile(odds[is_alone], MARKED_ALONE) - in_pool
    scorer |= {
        "weights": (scorer["weights"] + change).tolist(),
        "intercept": scorer["intercept"] + shift,
    }
    confidences = expit(_core.Scorer(scorer)(rows.values, rows.words))
    return base._words | {"scorer": scorer, "percentiles": percentiles(confidences, rows)}


def build(base, drawn):
    words = fit_words(base, [it for parts, _ in drawn for it in parts])
    partial = wce.Model(base._recipe, words, None, None, base._training, base._raters)
    segments = fit_segments([rated_segments(some, partial, 2) for _, some in drawn])
    raters = base._raters | {"segments": segments}
    return wce.Model(base._recipe, words, None, None, base._training, raters)


def main(corpora, folder=None):
    encoder = open_encoder({"meaning": True})
    base = widened(wce.builtin_model("errors"), encoder)
    drawn = {name: draw(records, base._recipe) for name, records in read_sets(corpora).items()}
    build(base, drawn.values()).save(BUILT_IN / "meaning.wce")
    for without in drawn if folder else ():
        base = widened(wce.Model.load(folder / f"{without}.wce"), encoder)
        rest = [it for name, it in drawn.items() if name != without]
        build(base, rest).save(folder / f"{without}.meaning.wce")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
