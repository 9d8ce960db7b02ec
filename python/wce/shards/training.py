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
    ratings: bool = False,
    **options: Unpack[Options],
) -> Model:
    """The model that `wce.train` gives for the shards joined end to end, but for rounding.

    With PLS-DA, no process holds more than a batch of features.

    Parameters
    ----------
    shards
        The parts of the corpus, in order.
    client
        A Dask `Client` or a scheduler's address. Without it, threads here.
    tagging
        How references tag the words.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    features
        Without it, the paper's unless there are no lists. Extended ones use each input that the
        data has.
    without
        Inputs to leave unused: `lists`, `source` or `logprobs`.
    classifier
        The kind of model.
    interactions
        Whether PLS-DA also gets the product of each pair of features.
    gaps
        Whether to learn where words are missing, too.
    threshold_for
        The measure that the threshold is picked for.
    scale
        Multiplies the scores. Without it, cross-validation picks.
    seed
        Seeds all random choices.
    ratings
        Whether to learn what reviewers mark, from each hypothesis's `ratings`, for `wce.review`.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Model
        As `wce.train` gives.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/sample.nbest", references="examples/sample.de")
    >>> wce.shards.train([shard])
    <Model: pls on 36 features>
    """
    plan = Training(
        tagging, classifier, interactions, gaps, threshold_for, scale, seed_of(seed), ratings
    )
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
    """As `Lexicon.train`, on each shard's `source` and `references`.

    Parameters
    ----------
    shards
        The parts of the corpus, in order.
    client
        A Dask `Client` or a scheduler's address. Without it, threads here.
    iterations
        Rounds of EM.
    threads
        Without it, all cores.
    **options
        The text options, as for `Inputs`.

    Returns
    -------
    Lexicon
        That of the shards joined end to end, but for rounding.

    Examples
    --------
    >>> shard = wce.shards.Shard(source="examples/sample.en", references="examples/sample.de")
    >>> wce.shards.train_lexicon([shard]).describe()["iterations"]
    5
    """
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
