"""Trains one confidence model, or one lexicon, on many shards."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import Unpack

from wce.base.options import (
    Classifier,
    Criterion,
    Options,
    Tagging,
    TextOptions,
    checked,
    seed_of,
    text_settings,
)
from wce.base.workers import Cluster, workers_of
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Input
from wce.confidence.training import Training
from wce.errors import OptionError
from wce.io.files import FilePath
from wce.lexicon import Lexicon, read_bitext
from wce.shards.shard import Shard, files_of, located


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
    plan = Training(tagging, classifier, interactions, gaps, threshold_for, scale, seed_of(seed))
    shards = located(shards, options)
    with workers_of(client, shards[0].threads) as workers:
        return plan.run(shards, workers, lexicon, features, without)


def train_lexicon(
    shards: Iterable[Shard],
    *,
    client: Cluster = None,
    iterations: int = 5,
    threads: int | None = None,
    **options: Unpack[TextOptions],
) -> Lexicon:
    """As `Lexicon.train`, on each shard's `source` and `references`."""
    shards = located(shards, checked(options, TextOptions.__annotations__))
    text, parts = text_settings(shards[0]._options()), []
    for files in map(files_of, shards):
        if not len(files["source"]) == len(files["references"]) == 1:
            raise OptionError(
                "each shard of parallel text needs a source and one file of references"
            )
        # It is read again in each iteration, so that nothing is lost with a worker.
        parts.append(partial(read_bitext, text, files["source"][0], files["references"][0]))
    with workers_of(client, threads) as workers:
        return Lexicon._trained(parts, iterations, text, workers)
