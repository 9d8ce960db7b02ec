"""Jobs that write a file of features or of judgments for each shard."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from wce.base.options import takes_options
from wce.base.workers import Cluster, workers_of
from wce.confidence.feature_files import write_features
from wce.confidence.features import FeatureSource
from wce.confidence.model import Model
from wce.confidence.options import Tagging
from wce.confidence.recipe import Recipe
from wce.io.corpus import Corpus
from wce.io.files import FilePath
from wce.judging.writing import Writer
from wce.shards.options import ReviewWriting, ScoreWriting, ShardFeaturizeOptions
from wce.shards.shard import Shard, located
from wce.shards.updating import Write, write_all


def _write_all(shards: list[Shard], write: Write, settings: object, client: Cluster) -> list[Path]:
    with workers_of(client, shards[0].threads) as workers:
        return write_all(shards, write, settings, workers)[0]


def _write_features(recipe: Recipe, tagging: Tagging | None, shard: Shard, _: None) -> None:
    corpus = Corpus(shard, recipe.lexicon, labelled=bool(tagging))
    write_features(FeatureSource(corpus, recipe, tagging), shard.output)


@takes_options
def featurize(shards: Iterable[Shard], **options: Unpack[ShardFeaturizeOptions]) -> list[Path]:
    """Writes each shard's features to its `output`.

    Every shard gets the columns that the first one's inputs allow.

    Parameters
    ----------
    shards
        A `Shard` for each file of the corpus, in order.
    **options

    Returns
    -------
    list[Path]
        The files that were written. A shard whose output was up to date is skipped.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/sample.nbest", output="sample.tsv")
    >>> [path.name for path in wce.shards.featurize([shard])]
    ['sample.tsv']
    """
    shards = located(shards, options)
    first = FeatureSource.open(shards[0], options)
    recipe, write = first.recipe, partial(_write_features, first.recipe, first.tagging)
    lexicon = recipe.lexicon and recipe.lexicon._digest()
    settings = [recipe.names, recipe.scales, lexicon, first.tagging]
    return _write_all(shards, write, settings, options.get("client"))


def _write_judged(writer: Writer, shard: Shard, _: None) -> None:
    writer.write([shard], shard.output)


def _judge_all(shards: Iterable[Shard], options: dict[str, Any], reviews: bool) -> list[Path]:
    shards = located(shards, options)
    writer = Writer.of(options | shards[0]._options(), shards[0].output, reviews)
    judging = vars(writer.judging) | {"model": writer.judging.model._digest()}
    settings = [writer.format, writer.offsets, judging]
    return _write_all(shards, partial(_write_judged, writer), settings, options.get("client"))


@takes_options
def score(
    shards: Iterable[Shard], model: Model | FilePath | None = None, **options: Unpack[ScoreWriting]
) -> list[Path]:
    """Writes each shard's scores to its `output`.

    Parameters
    ----------
    shards
        A `Shard` for each file of the corpus, in order.
    model
        A model, or the name of its file. The default is the built-in model.
    **options

    Returns
    -------
    list[Path]
        The files that were written. A shard whose output was up to date is skipped.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/sample.nbest", output="sample.jsonl")
    >>> [path.name for path in wce.shards.score([shard])]
    ['sample.jsonl']
    """
    return _judge_all(shards, {**options, "model": model}, reviews=False)


@takes_options
def review(
    shards: Iterable[Shard], model: Model | FilePath | None = None, **options: Unpack[ReviewWriting]
) -> list[Path]:
    """Writes each shard's review to its `output`. A budget or an order holds within each shard.

    Parameters
    ----------
    shards
        A `Shard` for each file of the corpus, in order.
    model
        A model from `train(ratings=True)`, or its file. Without it, the built-in one.
    **options

    Returns
    -------
    list[Path]
        The outputs that were written. Those that were up to date are left out.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/rated.jsonl", output="reviewed.jsonl")
    >>> [path.name for path in wce.shards.review([shard])]
    ['reviewed.jsonl']
    """
    return _judge_all(shards, {**options, "model": model}, reviews=True)
