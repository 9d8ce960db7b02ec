"""Learns a segment's risk and its expected penalty, from ratings and from verdicts on pairs."""

from functools import cached_property

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Folds, Singles
from wce.base.parallel import thread_count
from wce.classifiers.folds import assign_folds, documents
from wce.confidence.examples import Examples
from wce.confidence.learners.logistic import FOLDS, Fitter, Targets

# These say what kind of evidence there is, so their weights may have either sign.
_FREE = ("Alone", "OnlyMemory")
# Verdicts are on single pairs, so they say nothing of a pool, or of how it compares with none.
_OF_PAIRS = ("BadLonePair", "PairOdds", "OnlyMemory")


def pair_odds(pairs: _core.PairModel | None, columns: Singles) -> Floats:
    """Gives the log-odds that each pair is bad, or NaN where there is no source or no model."""
    odds, has_source = np.full(len(columns), np.nan), ~np.isnan(columns[:, 0])
    if pairs:
        places = list(map(_core.pair_columns().index, pairs.names))
        rows = np.ascontiguousarray(columns[has_source][:, places])
        odds[has_source] = pairs.scorer(rows, np.full(len(rows), "", object))
    return odds


class SegmentExamples:
    """A corpus's segments with their labels, in folds. `by_team`, each shard is one team's."""

    def __init__(self, examples: Examples, by_team: bool) -> None:
        self.examples = examples
        _, self.values, self.words, self.labels = examples.whole()
        self.count, self.majors, self.penalties = self.labels["rating_sums"].T
        self.verdicts, size = self.labels["verdicts"], len(self.count)
        self.sentence = np.arange(size).repeat(examples.lengths)
        self._teams = examples.ends.searchsorted(np.arange(size), "right") if by_team else None
        self.level = (self.labels["systems"] if self._teams is None else self._teams).astype(str)
        self._judges = [at for at, name in enumerate(examples.names) if name.startswith("Judge:")]
        threads = thread_count(examples.workers.threads)
        self.fitter = Fitter("teams" if by_team else "engines", examples.seed, threads)

    @cached_property
    def folds(self) -> Folds:
        """Whole teams or whole documents are held out together."""
        survey, size = self.examples.survey, len(self.count)
        family = documents(survey.source, survey.group) if self._teams is None else self._teams
        has_marks = np.bincount(self.sentence, self.labels["marks"][:, 0], size) > 0
        is_used = (self.count > 0) | has_marks | ~np.isnan(self.verdicts)
        folds = np.zeros(size, np.uint8)
        folds[is_used] = assign_folds(family[is_used], self.examples.seed, FOLDS)
        return folds

    def features(self, confidences: Floats, odds: Floats, pairs: _core.PairModel | None) -> Floats:
        """Completes the features with the words' `confidences` and the pairs' `odds`."""
        lengths = self.examples.lengths.tolist()
        features = _core.with_doubts(self.labels["segments"], self.words, confidences, lengths)
        return _core.with_pair_odds(features, odds, pairs.typical if pairs else 0.0)

    def lines(
        self, features: Floats, earlier: _core.Raters | None, with_verdicts: bool
    ) -> tuple[_core.SegmentLine, _core.SegmentLine]:
        """Fits the lines of the risk and of the penalty. A bad pair has a major error.

        Verdicts beside ratings change only the weights that they are about. The ratings have set
        the rest already, and say more of errors that are not gross.
        """
        lengths, size = self.examples.lengths, len(self.count)
        means = [np.bincount(self.sentence, self.values[:, at], size) for at in self._judges]
        features = np.column_stack([features, *(it / lengths.clip(1) for it in means)])
        is_judged = ~np.isnan(self.verdicts) & with_verdicts
        names = _core.segment_features() + [""] * len(means)
        is_open = np.isin(names, _OF_PAIRS) | (not (with_verdicts and self.count.any()))

        def line(sums: Floats, count: Floats, start: _core.SegmentLine | None) -> _core.SegmentLine:
            if start and not count.any():
                return start
            rows = Targets(features, sums / count.clip(1), count, count, self.level, self.folds)
            return self._line(rows.only(count > 0), start, is_open)

        majors = self.majors + np.where(is_judged, self.verdicts, 0)
        risk = line(majors, self.count + is_judged, earlier.risk if earlier else None)
        shares = self.penalties / _core.MOST_PENALTY
        return risk, line(shares, self.count, earlier.penalty if earlier else None)

    def _line(
        self, rows: Targets, earlier: _core.SegmentLine | None, is_open: Bools
    ) -> _core.SegmentLine:
        """Fits the weights that are open to change. Nothing that is worse may lower the line.

        After the segment's own features, the rows have the means of its judges' columns.
        """
        names, fitter, judges = _core.segment_features(), self.fitter, self._judges
        known, intercept = (earlier.weights, earlier.intercept) if earlier else ({}, 0.0)
        of_judges = dict(earlier.columns or () if earlier else ())
        weights = np.array(
            [known.get(it, 0.0) for it in names] + [of_judges.get(at, 0.0) for at in judges]
        )
        rows = rows._replace(start=rows.values @ weights + intercept, values=rows.values * is_open)
        least = np.where([it in _FREE for it in names] + [True] * len(judges), -np.inf, -weights)
        change = fitter.line(rows, fitter.best_penalty(rows, least), least)
        if fitter.levels == "teams" and self.count.any():
            # It is the risk for an average team that rates, since verdicts count only gross errors.
            intercept += np.mean([change.levels.get(it, 0.0) for it in self.level[self.count > 0]])
        fitted = (weights + change.slopes).tolist()
        return _core.SegmentLine(
            weights=dict(zip(names, fitted, strict=False)),
            intercept=intercept + change.intercept,
            engines=change.levels if fitter.levels == "engines" else {},
            columns=list(zip(judges, fitted[len(names) :], strict=True)),
        )
