"""A logistic regression, with small trees on top that mend what a line cannot follow.

Corpora differ in their share of wrong words for reasons that no word shows, such as how strict
their raters were. So each may have an intercept of its own, which the model does not keep.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Bools, Floats, Folds, Singles, Texts
from wce.base.parallel import one_blas_thread, ordered_map, thread_count
from wce.classifiers import trees
from wce.classifiers.linear import linear
from wce.classifiers.logistic import fit_line, log_loss
from wce.classifiers.measures import matthews
from wce.confidence.examples import Examples
from wce.confidence.learners import pls
from wce.confidence.learners.search import Fit

FOLDS = 4
PENALTIES = (1.0, 0.1, 0.01, 0.001)
ROUNDS = (0, 10, 25, 50, 80, 120)
RATE = 0.1
MOST_LEVELS = 64
# The MCC is flat near its best, and each mark costs a reader's time. So thresholds whose MCC is
# within this share of the best count as a tie, which the strictest wins.
SAME_MCC = 0.01
# What the rows' levels are. The model is for an average one of `engines` or `teams`, and for the
# rows with no level where the others are only `related` corpora.
Levels: TypeAlias = Literal["engines", "teams", "related"]


class Change(NamedTuple):
    """What a fit adds to the starting log-odds. `levels` has what each level adds."""

    slopes: Floats
    intercept: float
    levels: dict[str, float]


class Targets(NamedTuple):
    """Rows to fit. Each `level` names the row's engine or corpus, which gets an intercept."""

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
class Fitter:
    levels: Levels
    seed: int
    threads: int
    # The share of its step that each tree takes.
    rate: float = RATE

    def line(self, rows: Targets, penalty: float, least: Floats | float) -> Change:
        names = [name for name, _ in Counter(rows.level).most_common(MOST_LEVELS) if name]
        width, members = rows.values.shape[1], rows.level[:, None] == np.array(names, str)
        # A corpus's own rate must not be learnt from the features, so its intercept is free.
        of_levels = penalty if self.levels == "engines" else 0
        penalties = np.repeat([penalty, of_levels], [width, len(names)])
        bounds = np.append(np.broadcast_to(least, width), [-np.inf] * len(names))
        design = np.hstack([rows.values, members])
        slopes, intercept = fit_line(
            design, rows.shares, rows.weights, rows.start, penalties, bounds
        )
        # An engine or team that is not known counts as an average one.
        average = 0.0 if self.levels == "related" else float(slopes[width:] @ members.mean(axis=0))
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

    def best_of(self, odds: Floats, rows: Targets) -> int:
        """Which row of held-out log-odds is best, for the rows that the model is for."""
        weights = rows.weights * (rows.level == "") if self.levels == "related" else rows.weights
        return int(log_loss(odds, rows.shares, weights).argmin())

    def best_penalty(self, rows: Targets, least: Floats | float = -np.inf) -> float:
        if len(np.unique(rows.folds)) < 2:
            return PENALTIES[0]

        def predict(held: Bools) -> list[Floats]:
            own, others = rows.only(~held), rows.only(held)
            return [others.odds(self.line(own, penalty, least)) for penalty in PENALTIES]

        return PENALTIES[self.best_of(self.held_out(rows, predict), rows)]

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
            booster = trees.grow(values, own.shares, max(rounds, 1), self.rate, self.seed, **given)
            return change, booster, rates, np.hstack([rows.values[held], held_columns])

        def predict(held: Bools) -> Floats:
            change, booster, _, values = grown(held, ROUNDS[-1])
            return rows.only(held).odds(change) + trees.staged_outputs(booster, values, ROUNDS)

        odds = self.held_out(rows, predict)
        best = self.best_of(odds, rows)
        change, booster, rates, _ = grown(np.zeros(len(words), bool), ROUNDS[best])
        line = moved(earlier.linear if earlier else None, change)
        forest = trees.forest_of(booster, ROUNDS[best], earlier.forest if earlier else None)
        return _core.Boosted(line, forest, rates), change.levels, odds[best]


def moved(earlier: _core.Linear | None, change: Change) -> _core.Linear:
    weights, intercept = (earlier.weights, earlier.intercept) if earlier else (0.0, 0.0)
    return linear(np.add(weights, change.slopes), intercept + change.intercept)


def best_cut(odds: Floats, rows: Targets, groups: list[Bools]) -> float:
    """Picks the log-odds to doubt below: the lowest percentile with about the best MCC, as a
    mean over these groups of rows."""
    cuts = np.percentile(odds[np.any(groups, axis=0)], range(1, 100))
    merits = np.zeros((len(groups), len(cuts)))
    for at, group in enumerate(groups):
        kept, size = odds[group] >= cuts[:, None], rows.weights[group]
        good, bad = size * rows.shares[group], size * (1 - rows.shares[group])
        merits[at] = matthews(kept @ good, kept @ bad, good.sum(), bad.sum())
    mean = merits.mean(axis=0)
    return float(cuts[(mean >= mean.max() - SAME_MCC * abs(mean.max())).argmax()])


def _kinds_of_evidence(values: Singles, names: list[str]) -> list[Bools]:
    """The rows that have a list, and those that have only log-probabilities."""
    listed, scored = (values[:, names.index(it)] > 0 for it in ("HasList", "HasLogprobs"))
    return [it for it in (listed, scored & ~listed) if it.any()]


def _weights(level: NDArray[np.str_]) -> Floats:
    """The related corpora weigh the same, since each is one kind of text, whatever its size."""
    names, corpus, sizes = np.unique(level, return_inverse=True, return_counts=True)
    is_related = names != ""
    usual = sizes[is_related].sum() / max(is_related.sum(), 1)
    return np.where(is_related, usual / sizes, 1.0)[corpus]


def learn(examples: Examples) -> Fit:
    scale = pls.learn(examples).scale if len(examples.scales) > 1 else examples.scales[0]
    values, words, correct, folds = examples.rows(scale)
    level = examples.related_corpus.repeat(examples.lengths)
    weights, start = _weights(level), np.zeros(len(level))
    rows = Targets(values, correct.astype(float), weights, start, level, folds % FOLDS)
    # A model for mixed evidence serves any language, so it learns nothing of single words.
    known = np.full(len(words), "", object) if examples.recipe.is_mixed else words
    fitter = Fitter("related", examples.seed, thread_count(examples.workers.threads))
    with one_blas_thread():
        scorer, _, held_out = fitter.words(rows, known, np.ones(values.shape[1], bool), None)
    is_own, cut = level == "", None
    if examples.recipe.is_mixed and examples.label != "gaps":
        # One threshold must serve each kind, however few of the examples are of it.
        kinds = _kinds_of_evidence(values[is_own], examples.names)
        cut = best_cut(held_out[is_own], rows.only(is_own), kinds) if kinds else None
    chosen = {"rounds": len(scorer.forest.roots)}
    return Fit(scorer, scale, held_out[is_own], correct[is_own], chosen, cut=cut)
