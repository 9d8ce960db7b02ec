"""Trains one confidence model on many shards. PLS-DA gathers only their sums."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TypeAlias, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Folds, Indices
from wce.base.options import Classifier, Criterion, Options, Tagging, seed_of, thread_count
from wce.base.workers import Cluster, Workers, workers_of
from wce.classifiers.folds import assign_folds, families
from wce.classifiers.pls import Moments
from wce.confidence.dataset import Dataset, empty_dataset
from wce.confidence.features import concatenate
from wce.confidence.learners import Fit, PlsChoice, choose_pls
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Input, Recipe
from wce.confidence.scorers import Scorer
from wce.confidence.training import Fitter, Kind, Plan, require_both_classes
from wce.errors import InputError
from wce.io.files import FilePath
from wce.lexicon import Lexicon, open_lexicon, text_of
from wce.shards.shard import Reader, Shard, located

# Enough to fix a calibration and a threshold. Past it, they come from evenly spaced words.
MOST_HELD_OUT = 2_000_000

# A shard, and the fold of each of its sentences.
_Job: TypeAlias = tuple[Shard, Folds]


@dataclass(frozen=True)
class _Survey:
    """What folds need of each sentence, since related ones may lie in different shards."""

    sources: list[bytes | None]
    groups: list[int | str | None]
    lengths: Indices
    tagged: bool


def _joined(parts: list[_Survey]) -> _Survey:
    return _Survey(
        list(chain.from_iterable(part.sources for part in parts)),
        list(chain.from_iterable(part.groups for part in parts)),
        np.concatenate([part.lengths for part in parts]),
        any(part.tagged for part in parts),
    )


def _survey(read: Reader, shard: Shard, threads: int) -> _Survey:
    def of(batch: _core.Batch) -> _Survey:
        sources = [
            hashlib.blake2b(key.encode(), digest_size=12).digest() if key else None
            for key in batch.source_keys()
        ]
        return _Survey(
            sources, batch.groups(), np.array(batch.lengths(), np.int64), batch.has_tags()
        )

    return _joined(list(read(shard, threads).map(of)))


@dataclass(frozen=True)
class _Pass:
    """A worker's view of one shard's words or gaps."""

    read: Reader
    plan: Plan
    recipe: Recipe
    scales: tuple[float, ...]
    kind: Kind = "words"

    def whole(self, shard: Shard, threads: int) -> tuple[Dataset, dict[str, Bools]]:
        return self.plan.collect(self.read(shard, threads), self.recipe, self.scales)

    def _rows(self, job: _Job, threads: int) -> tuple[Dataset, Bools, Folds]:
        shard, folds = job
        data, labels = self.whole(shard, threads)
        if len(data.family) != len(folds):
            raise InputError("it changed during training", str(shard.lists or shard.translations))
        data = data if self.kind == "words" else data.gaps(self.scales[0])
        return data, labels[self.kind], folds.repeat(data.lengths)

    def sums(self, products: bool, job: _Job, threads: int) -> dict[int, Moments]:
        data, correct, folds = self._rows(job, threads)
        found = Moments.of_folds(data.table.values, correct, folds, products)
        return {fold: sums for fold, sums in enumerate(found) if sums.count}

    def held_out(
        self, choice: PlsChoice, step: int, job: _Job, threads: int
    ) -> tuple[Floats, Bools]:
        data, correct, folds = self._rows(job, threads)
        return choice.held_out(data, folds)[::step], correct[::step]


def _summing(workers: Workers, shards: list[Shard], parts: list[_Survey], first: _Pass) -> Fitter:
    survey = _joined(parts)
    family = families(survey.sources, survey.groups)
    ends = np.cumsum([len(part.lengths) for part in parts])

    def fit(kind: Kind, scale: float) -> tuple[Fit[Scorer], Bools]:
        lengths = survey.lengths + (kind == "gaps")
        if not lengths.any():
            require_both_classes(0, 0)
        folds = np.zeros(len(family), np.uint8)
        folds[lengths > 0] = assign_folds(family[lengths > 0], first.plan.seed)
        jobs = list(zip(shards, np.split(folds, ends[:-1]), strict=True))

        def at(*scales: float) -> _Pass:
            return replace(first, scales=scales, kind=kind)

        def summed(view: _Pass, products: bool) -> list[Moments]:
            totals: dict[int, Moments] = {}
            for found in workers.map("Summing", partial(view.sums, products), jobs):
                for fold, sums in found.items():
                    totals[fold] = totals[fold] + sums if fold in totals else sums
            return [totals[fold] for fold in sorted(totals)]

        def with_products(scale: float) -> list[Moments]:
            return summed(at(scale), True)

        layout = empty_dataset(first.recipe, first.scales)
        layout = layout if kind == "words" else layout.gaps(scale)
        wide, count = summed(at(*layout.scales), False), int(lengths.sum())
        require_both_classes(round(sum(it.mean[-1] * it.count for it in wide)), count, kind)
        products = first.plan.interactions and kind == "words"
        choice = choose_pls(layout, wide, with_products if products else None)
        work = partial(at(choice.scale).held_out, choice, -(-count // MOST_HELD_OUT))
        outputs, correct = zip(*workers.map("Calibrating", work, jobs), strict=True)
        return choice.fit(np.concatenate(outputs)), np.concatenate(correct)

    return fit


def _gathering(workers: Workers, shards: list[Shard], parts: list[_Survey], view: _Pass) -> Fitter:
    """The other classifiers need every row in one place."""
    datasets, labels = zip(*workers.map("Gathering", view.whole, shards), strict=True)
    survey = _joined(parts)
    table = concatenate((it.table for it in datasets), datasets[0].table.names)
    data = replace(datasets[0], table=table, family=families(survey.sources, survey.groups))
    joined = {kind: np.concatenate([it[kind] for it in labels]) for kind in labels[0]}
    return view.plan.in_memory(data, joined, thread_count(workers.threads))


def train(
    shards: Iterable[Shard],
    *,
    client: Cluster = None,
    tagging: Tagging = "wer",
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet | None = None,
    without: Collection[Input] = (),
    classifier: Classifier = "pls",
    interactions: bool = False,
    gaps: bool = False,
    threshold_for: Criterion = "mcc",
    scale: float | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """The model that `wce.train` gives for the shards joined end to end, but for rounding.

    With PLS-DA, no process holds more than the features of the shards that it is working on.
    """
    plan = Plan(tagging, classifier, interactions, gaps, threshold_for, scale, seed_of(seed))
    shards, opened = located(shards), open_lexicon(lexicon)
    read = Reader(options, text_of(opened), labelled=True)
    first = read(shards[0])
    recipe = plan.recipe(first, features, opened, without)
    view = _Pass(read, plan, recipe, plan.scales(recipe))
    with workers_of(client, options.get("threads")) as workers:
        parts = list(workers.map("Reading", partial(_survey, read), shards))
        fitter = (_summing if classifier == "pls" else _gathering)(workers, shards, parts, view)
        sentences, tagged = sum(len(it.lengths) for it in parts), any(it.tagged for it in parts)
        return plan.model(fitter, recipe, first.text, sentences, tagged)
