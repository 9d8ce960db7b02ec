"""Learns from people's ratings: which words they mark, how severely, and each segment's risk.

Each part adds to what a starting model says, if there is one. `by_team`, it learns a model for any
team: each shard is then one team's ratings, with an intercept of its own, and settings are chosen
by how they do on shards that are left out.
"""

import numpy as np
from scipy.special import logit

from wce import _core
from wce.base.arrays import Floats
from wce.base.parallel import one_blas_thread
from wce.classifiers.logistic import calibration_of
from wce.classifiers.measures import Ranked
from wce.confidence.learners.logistic import Targets, best_cut, moved
from wce.confidence.learners.search import Fit
from wce.confidence.learners.segments import SegmentExamples, pair_odds
from wce.confidence.model import Model
from wce.errors import InputError


def _starting_parts(start: Model | None) -> tuple[_core.Boosted | None, _core.Raters | None]:
    if start is None:
        return None, None
    scorer = start._words.scorer
    assert isinstance(scorer, _core.Boosted), "ratings start from a built-in reviewer"
    return scorer, start._raters


def _base_odds(rows: Targets) -> Floats:
    """Gives each row what its team's rate of marks adds to the usual log-odds."""
    team = np.unique(rows.level, return_inverse=True)[1]
    odds = logit(np.bincount(team, rows.shares * rows.weights) / np.bincount(team, rows.weights))
    return np.asarray((odds - odds.mean())[team])


def learn(segments: SegmentExamples, start: Model | None, by_team: bool) -> Fit:
    examples, values, words = segments.examples, segments.values, segments.words
    rated, marked, major = segments.labels["marks"].T
    if not rated.any():
        raise InputError('no hypothesis has "ratings", with "errors" in each')
    unmarked, is_rated, lengths = 1 - marked / rated.clip(1), rated > 0, examples.lengths
    correct = unmarked[is_rated] > 0.5
    if correct.all() or not correct.any():
        raise InputError("the ratings mark all words or none, and training needs both kinds")
    count, level, folds, fitter = segments.count, segments.level, segments.folds, segments.fitter
    start_scorer, start_raters = _starting_parts(start)

    def by_word(shares: Floats, weights: Floats, scorer: _core.Scorer | None) -> Targets:
        odds = scorer(values, words) if scorer else np.zeros(len(words))
        rows = Targets(values, shares, weights, odds, level.repeat(lengths), folds.repeat(lengths))
        return rows.only(weights > 0)

    with one_blas_thread():
        rows = by_word(unmarked, rated, start_scorer)
        # Which words are wrong is one team's matter, and would tell trees which team it is.
        known = np.full(len(correct), "", object) if by_team else words[is_rated]
        # UsualDistance would tell them too, so only the line has it.
        # How much a team marks is taken as given, so that no feature learns to tell it.
        base, teams = _base_odds(rows) if by_team else 0, rows.level
        own = (
            rows._replace(start=rows.start + base, level=np.full(len(teams), ""))
            if by_team
            else rows
        )
        scorer, engines, held_out = fitter.words(
            own, known, np.array(examples.names) != "UsualDistance", start_scorer
        )
        held_out = held_out - base
        wrong = (1 - rows.shares) * rows.weights
        own_ap, start_ap = (
            Ranked(-odds).ap(wrong, rows.weights) for odds in (held_out, rows.start)
        )
        if start_scorer and own_ap <= start_ap:
            scorer, engines, held_out = start_scorer, {}, rows.start
        in_pool = values[is_rated, examples.names.index("Alone")] == 0
        groups = [in_pool & (teams == name) for name in set(teams)] if by_team else []
        cut = best_cut(
            held_out, rows, [it for it in groups if it.any()] or [np.ones(len(teams), bool)]
        )
        severity = start_raters.severity if start_raters else None
        rows = by_word(major / marked.clip(1), marked * (count > 0).repeat(lengths), severity)
        severity = moved(severity, fitter.line(rows, fitter.best_penalty(rows), -np.inf))

        # The risk is fitted on confidences that are as far from the truth as new text's will be.
        odds = scorer(values, words)
        odds[is_rated] = held_out
        confidences = calibration_of(held_out, correct)(odds)
        pairs = start_raters.pairs if start_raters else None
        features = segments.features(confidences, pair_odds(pairs, segments.labels["pairs"]), pairs)
        risk, penalty = segments.lines(features, start_raters, with_verdicts=False)
    # A team that rates single outputs has taught it what to doubt in those.
    alone = features[count > 0, _core.segment_features().index("Alone")]
    needs_evidence = bool(by_team or alone.mean() < 0.5)
    raters = _core.Raters(
        severity, {} if by_team else engines, risk, penalty, needs_evidence, pairs
    )
    facts = {"classifier": "boosted", "sentences": int(np.count_nonzero(count))}
    facts |= {"held_out_ap": own_ap, "starting_ap": start_ap}
    return Fit(scorer, 1.0, held_out, correct, facts, raters=raters, cut=cut)
