"""Ranks the hypotheses that fail a check below all that pass."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from wce import _core
from wce.base.arrays import Floats
from wce.confidence.builtin import builtin_model
from wce.errors import warn
from wce.io.corpus import Corpus
from wce.judging.gate import failing_kinds
from wce.judging.judge import Judging

# Takes a batch and its hypotheses' scores, or `None` for its own order, to the scores to rank by.
Screen: TypeAlias = Callable[[_core.Batch, Floats | None], Floats | None]


def screen_for(corpus: Corpus, options: Mapping[str, Any]) -> Screen:
    if "fail_on" not in options:
        return lambda _, scores: scores
    judging = Judging(builtin_model("errors"), {}, True, [], [])
    wanted = _core.Filter(without=failing_kinds(options["fail_on"], judging, corpus))
    checks = judging.checks()
    if corpus.peek(lambda batch: len(batch) > 0) and not corpus.opening().has_source():
        warn(
            f"{corpus.name}: there is no source, so --fail-on compares the hypotheses only with "
            "each other; give --source or --source-column"
        )

    def screened(batch: _core.Batch, scores: Floats | None) -> Floats:
        passes = judging.model._judge.reasons(batch.members(), wanted, checks) == 0
        sizes = np.array([len(it) or 1 for it in batch.places()], np.int64)
        starts = sizes.cumsum() - sizes
        if scores is None:
            scores = (starts.repeat(sizes) - np.arange(sizes.sum())).astype(float)
        # A hypothesis that lacks a score has minus infinity, and is last already.
        known = np.where(np.isfinite(scores), scores, np.nan)
        spread = np.fmax.reduceat(known, starts) - np.fmin.reduceat(known, starts)
        return np.where(passes, scores, scores - (np.nan_to_num(spread) + 1).repeat(sizes))

    return screened
