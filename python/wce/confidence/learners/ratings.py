"""Learns from people's ratings: which words they mark, how severely, and each segment's risk.

Each part adds to what a starting model says, if there is one. `by_team`, it learns a model for any
team: each shard is then one team's ratings, with an intercept of its own, and settings are chosen
by how they do on shards that are left out.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from wce import _core
from wce.base.arrays import Bools, Floats, Folds, Singles, Texts
from wce.base.parallel import one_blas_thread, ordered_map, thread_count
from wce.classifiers import trees
from wce.classifiers.folds import assign_folds, documents
from wce.classifiers.linear import linear
from wce.classifiers.logistic import calibration_of, fit_line, log_loss
from wce.classifiers.measures import Ranked, matthews
from wce.confidence.examples import Examples
from wce.confidence.learners.search import Fit
from wce.confidence.model import Model
from wce.errors import InputError

FOLDS = 4
PENALTIES = (1.0, 0.1, 0.01, 0.001)
ROUNDS = (0, 10, 25, 50, 80, 120)
RATE = 0.1
MOST_ENGINES = 64
# The shares of the text that a threshold may mark. Past these, marks no longer say where to look.
MARKED_SHARES = np.linspace(0.04, 0.2, 17)


class Change(NamedTuple):
    """What a fit adds to the starting log-odds. `levels` has what each engine or team adds."""

    slopes: Floats
    intercept: float
    levels: dict[str, float]


class Targets(NamedTuple):
    """Rows to fit. Each `level` names the row's engine or team, which gets an intercept."""

    values: Singles | Floats
    shares: Floats
    weights: Floats
    start: Floats
    level: NDArray[np.str_]
    folds: Folds

    def only(self, kept: Bools) -> "Targets":
        return Targets(*(column[kept] for column in self))  # type: ignore[arg-type]

    def odds(self, change: Change) -> Floats:
        levels = sum((self.level == name) * shift for name, shift in change.levels.items())
        return np.asarray(self.start + self.values @ change.slopes + change.intercept + levels)


@dataclass(frozen=True)
class _Fitter:
    by_team: bool
    seed: int
    threads: int

    def line(self, rows: Targets, penalty: float, least: Floats | float) -> Change:
        names = [name for name, _ in Counter(rows.level).most_common(MOST_ENGINES) if name]
        width, members = rows.values.shape[1], rows.level[:, None] == np.array(names, str)
        # A team's own rate must not be learnt from the features, so it is free.
        penalties = np.repeat([penalty, 0 if self.by_team else penalty], [width, len(names)])
        bounds = np.append(np.broadcast_to(least, width), [-np.inf] * len(names))
        design = np.hstack([rows.values, members])
        slopes, intercept = fit_line(
            design, rows.shares, rows.weights, rows.start, penalties, bounds
        )
        # An engine or team that is not known counts as an average one.
        average = float(slopes[width:] @ members.mean(axis=0))
        levels = dict(zip(map(str, names), (slopes[width:] - average).tolist(), strict=True))
        return Change(slopes[:width], intercept + average, levels)

    def held_out(self, rows: Targets, predict: Any) -> Floats:
        """Gives each fold's rows the rows of log-odds that `predict` makes without them."""
        masks = [rows.folds == fold for fold in np.unique(rows.folds)]
        found = list(ordered_map(predict, masks, self.threads))
        odds = np.empty((len(found[0]), len(rows.folds)))
        for held, own in zip(masks, found, strict=True):
            odds[:, held] = own
        return odds

    def best_penalty(self, rows: Targets, least: Floats | float = -np.inf) -> float:
        if len(np.unique(rows.folds)) < 2:
            return PENALTIES[0]

        def predict(held: Bools) -> list[Floats]:
            own, others = rows.only(~held), rows.only(held)
            return [others.odds(self.line(own, penalty, least)) for penalty in PENALTIES]

        return PENALTIES[log_loss(self.held_out(rows, predict), rows.shares, rows.weights).argmin()]

    def words(
        self, rows: Targets, words: Texts, for_trees: Bools, earlier: _core.Boosted | None
    ) -> tuple[_core.Boosted, dict[str, float], Floats]:
        """Fits a line and trees. Gives the scorer, the engines' shifts and the held-out odds."""
        penalty = self.best_penalty(rows)

        def grown(held: Bools, rounds: int) -> tuple[Change, Any, _core.WordRates, Singles]:
            own = rows.only(~held)
            change = self.line(own, penalty, -np.inf)
            rates, columns, held_columns = _core.fit_word_rates(
                words[~held], own.shares > 0.5, words[held]
            )
            values = np.hstack([own.values * for_trees, columns], dtype=np.float32)
            given = {"init_score": own.odds(change), "weight": own.weights / own.weights.mean()}
            booster = trees.grow(values, own.shares, max(rounds, 1), RATE, self.seed, **given)
            return change, booster, rates, np.hstack([rows.values[held], held_columns])

        def predict(held: Bools) -> Floats:
            change, booster, _, values = grown(held, ROUNDS[-1])
            return rows.only(held).odds(change) + trees.staged_outputs(booster, values, ROUNDS)

        odds = self.held_out(rows, predict)
        best = log_loss(odds, rows.shares, rows.weights).argmin()
        change, booster, rates, _ = grown(np.zeros(len(words), bool), ROUNDS[best])
        line = _moved(earlier.linear if earlier else None, change)
        forest = trees.forest_of(booster, ROUNDS[best], earlier.forest if earlier else None)
        return _core.Boosted(line, forest, rates), change.levels, odds[best]

    def segments(
        self, rows: Targets, columns: list[int], earlier: _core.SegmentLine | None
    ) -> _core.SegmentLine:
        """Fits the line of the risk or of the penalty. Nothing that is worse may lower it.

        After the segment's own features, the rows have the means of these `columns` of its words.
        """
        names = _core.segment_features()
        known, intercept = (earlier.weights, earlier.intercept) if earlier else ({}, 0.0)
        weights = np.array([known.get(it, 0.0) for it in names] + [0.0] * len(columns))
        rows = rows._replace(start=rows.values @ weights + intercept)
        least = np.where([it == "Alone" for it in names] + [True] * len(columns), -np.inf, -weights)
        change = self.line(rows, self.best_penalty(rows, least), least)
        fitted = (weights + change.slopes).tolist()
        return _core.SegmentLine(
            weights=dict(zip(names, fitted, strict=False)),
            intercept=intercept + change.intercept,
            engines={} if self.by_team else change.levels,
            columns=list(zip(columns, fitted[len(names) :], strict=True)),
        )


def _moved(earlier: _core.Linear | None, change: Change) -> _core.Linear:
    weights, intercept = (earlier.weights, earlier.intercept) if earlier else (0.0, 0.0)
    return linear(np.add(weights, change.slopes), intercept + change.intercept)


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


def _cut(odds: Floats, rows: Targets, teams: list[Bools]) -> float:
    """Picks the log-odds to doubt below: the best mean MCC, with no team's share out of bounds."""
    cuts = np.quantile(odds[np.any(teams, axis=0)], MARKED_SHARES)
    shares, merits = np.zeros((2, len(teams), len(cuts)))
    for at, team in enumerate(teams):
        kept, size = odds[team] >= cuts[:, None], rows.weights[team]
        good, bad = size * rows.shares[team], size * (1 - rows.shares[team])
        shares[at] = 1 - kept @ size / size.sum()
        merits[at] = matthews(kept @ good, kept @ bad, good.sum(), bad.sum())
    is_allowed = shares.max(axis=0) <= MARKED_SHARES[-1]
    return float(cuts[np.where(is_allowed, merits.mean(axis=0), -np.inf).argmax()])


def learn(examples: Examples, start: Model | None, by_team: bool) -> Fit:
    _, values, words, labels = examples.whole()
    rated, marked, major = labels["marks"].T
    if not rated.any():
        raise InputError('no hypothesis has "ratings", with "errors" in each')
    unmarked, is_rated, lengths = 1 - marked / rated.clip(1), rated > 0, examples.lengths
    correct = unmarked[is_rated] > 0.5
    if correct.all() or not correct.any():
        raise InputError("the ratings mark all words or none, and training needs both kinds")
    count, majors, penalties = labels["rating_sums"].T
    family = documents(examples.survey.source, examples.survey.group)
    level, folds = labels["systems"].astype(str), np.zeros(len(count), np.uint8)
    if by_team:
        family = examples.ends.searchsorted(np.arange(len(count)), "right")
        level = family.astype(str)
    is_used = (count > 0) | (
        np.bincount(np.arange(len(count)).repeat(lengths), rated, len(count)) > 0
    )
    folds[is_used] = assign_folds(family[is_used], examples.seed, FOLDS)
    fitter = _Fitter(by_team, examples.seed, thread_count(examples.workers.threads))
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
        cut = _cut(held_out, rows, [it for it in groups if it.any()] or [np.ones(len(teams), bool)])
        severity = start_raters.severity if start_raters else None
        rows = by_word(major / marked.clip(1), marked * (count > 0).repeat(lengths), severity)
        severity = _moved(severity, fitter.line(rows, fitter.best_penalty(rows), -np.inf))

        # The risk is fitted on confidences that are as far from the truth as new text's will be.
        odds = scorer(values, words)
        odds[is_rated] = held_out
        confidences = calibration_of(held_out, correct)(odds)
        features = _core.with_doubts(labels["segments"], words, confidences, lengths.tolist())
        judges = [at for at, name in enumerate(examples.names) if name.startswith("Judge:")]
        sentence = np.arange(len(count)).repeat(lengths)
        means = [
            np.bincount(sentence, values[:, at], len(count)) / lengths.clip(1) for at in judges
        ]
        features = np.column_stack([features, *means])

        def segment_line(sums: Floats, earlier: _core.SegmentLine | None) -> _core.SegmentLine:
            rows = Targets(features, sums / count.clip(1), count, count, level, folds)
            return fitter.segments(rows.only(count > 0), judges, earlier)

        risk = segment_line(majors, start_raters.risk if start_raters else None)
        penalty = segment_line(
            penalties / _core.MOST_PENALTY, start_raters.penalty if start_raters else None
        )
    # A team that rates single outputs has taught it what to doubt in those.
    alone = features[count > 0, _core.segment_features().index("Alone")]
    needs_evidence = bool(by_team or alone.mean() < 0.5)
    raters = _core.Raters(severity, {} if by_team else engines, risk, penalty, needs_evidence)
    facts = {"classifier": "boosted", "sentences": int(np.count_nonzero(count))}
    facts |= {"held_out_ap": own_ap, "starting_ap": start_ap}
    return Fit(scorer, 1.0, held_out, correct, facts, raters=raters, cut=cut)
