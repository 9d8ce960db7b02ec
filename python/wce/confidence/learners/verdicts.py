"""Learns from people's verdicts which pairs are bad, and how much that adds to their risk.

It adds to what a starting model says, and leaves that model's judgment of words as it is.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from wce import _core
from wce.base.parallel import one_blas_thread
from wce.classifiers.measures import measure
from wce.confidence.learners.logistic import Targets
from wce.confidence.learners.segments import SegmentExamples, pair_odds
from wce.confidence.model import Model
from wce.errors import InputError

# The share of good pairs that may be called a mismatch. The other checks lose about 1% of a crawl's
# good pairs, so all of them together stay below 5%.
FALSE_ALARMS = 0.03
# Verdicts are far less noisy than marks on words, so their trees can take larger steps.
RATE = 0.2


def learn(segments: SegmentExamples, start: Model) -> Model:
    raters, columns = start._raters, segments.labels["pairs"]
    assert raters, "verdicts start from a model that reviews"
    is_judged = ~np.isnan(segments.verdicts) & ~np.isnan(columns[:, 0])
    is_bad = segments.verdicts[is_judged] > 0
    if not is_judged.any():
        raise InputError("no row has both a source and a verdict")
    if is_bad.all() or not is_bad.any():
        kind = "bad" if is_bad.any() else "good"
        raise InputError(f"the verdicts call every pair {kind}, and training needs both kinds")
    earlier, odds = raters.pairs, pair_odds(raters.pairs, columns)
    names = earlier.names if earlier else _core.pair_columns()
    values = columns[is_judged][:, list(map(_core.pair_columns().index, names))]
    before, count = np.nan_to_num(odds[is_judged]), len(is_bad)
    # How many pairs are bad hardly depends on who judged them, so no set has an intercept.
    rows = Targets(
        values, is_bad * 1.0, np.ones(count), before, np.full(count, ""), segments.folds[is_judged]
    )
    earlier_scorer = earlier.scorer if earlier else None
    assert earlier_scorer is None or isinstance(earlier_scorer, _core.Boosted)
    with one_blas_thread():
        no_words, all_columns = np.full(count, "", object), np.ones(len(names), bool)
        scorer, _, held_out = replace(segments.fitter, rate=RATE).words(
            rows, no_words, all_columns, earlier_scorer
        )
        # Only a pair with a memory can be a mismatch, so any such pairs set the cut-off.
        is_remembered = ~is_bad & (values[:, names.index("HasMemory")] > 0)
        good = held_out[is_remembered if is_remembered.any() else ~is_bad]
        typical, cutoff = np.quantile(good, [0.5, 1 - FALSE_ALARMS]).tolist()
        pairs = _core.PairModel(names, scorer, typical, cutoff)
        # The risk is fitted on odds that are as far from the truth as new pairs' will be.
        odds = pair_odds(pairs, columns)
        odds[is_judged] = held_out
        head = start._words
        confidences = head.calibration(head.scorer(segments.values, segments.words))
        risk, penalty = segments.lines(segments.features(confidences, odds, pairs), raters, True)
    facts = {"pairs": count, "bad": int(is_bad.sum())}
    arocs = {
        name: measure(is_bad, expit(own), own > 0).aroc
        for name, own in {"held_out_aroc": held_out, "starting_aroc": before}.items()
    }
    learnt = _core.Raters(
        raters.severity, raters.engines, risk, penalty, raters.needs_evidence, pairs
    )
    training = start._training | {"verdicts": facts | arocs}
    return Model(start._recipe, start._words, start._gaps, start._text, training, learnt)
