"""Jobs that write a file for each shard, and skip the shards that are up to date."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from wce import _core
from wce.base.options import takes_options
from wce.base.workers import Cluster, workers_of
from wce.confidence.feature_files import write_features
from wce.confidence.features import FeatureSource
from wce.confidence.model import Model
from wce.confidence.options import Tagging
from wce.confidence.recipe import Recipe
from wce.io.corpus import Corpus
from wce.io.files import FilePath, read_faults, remove_drafts, write_faults
from wce.io.inputs import Inputs
from wce.judging.writing import Writer
from wce.shards.options import ReviewWriting, ScoreWriting, ShardFeaturizeOptions
from wce.shards.shard import Shard, files_of, located, outputs_of


def _state(path: Path) -> list[object]:
    """The change time also gives away a file whose modification time was put back."""
    found = path.stat()
    return [str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _stamp(made_from: object, output: Path) -> bytes:
    return (
        hashlib.sha256(json.dumps([made_from, _state(output)], default=str).encode())
        .hexdigest()
        .encode()
    )


_Write: TypeAlias = Callable[[Inputs, Path], None]


def _bring_up_to_date(
    write: _Write, settings: object, job: tuple[Shard, Path], threads: int
) -> bool:
    shard, output = job
    with read_faults(output):
        inputs = {role: list(map(_state, paths)) for role, paths in files_of(shard).items()}
    made_from = [_core.VERSION, settings, shard._with(threads=None)._options(), inputs]
    record = output.with_name(f".{output.name}.done")
    with suppress(OSError):
        if record.read_bytes() == _stamp(made_from, output):
            return False
    with write_faults(output):
        output.parent.mkdir(parents=True, exist_ok=True)
    write(shard._with(threads=threads), output)
    with write_faults(record):
        record.write_bytes(_stamp(made_from, output))
    return True


def _write_all(shards: list[Shard], write: _Write, settings: object, client: Cluster) -> list[Path]:
    outputs, work = outputs_of(shards), partial(_bring_up_to_date, write, settings)
    try:
        with workers_of(client, shards[0].threads) as workers:
            written = list(workers.map("Shards", work, list(zip(shards, outputs, strict=True))))
    finally:
        # A killed worker cannot clean up after itself.
        remove_drafts(outputs)
    return [output for output, is_new in zip(outputs, written, strict=True) if is_new]


def _write_features(recipe: Recipe, tagging: Tagging | None, shard: Inputs, output: Path) -> None:
    corpus = Corpus(shard, recipe.lexicon, labelled=bool(tagging))
    write_features(FeatureSource(corpus, recipe, tagging), output)


@takes_options
def featurize(shards: Iterable[Shard], **options: Unpack[ShardFeaturizeOptions]) -> list[Path]:
    """Writes each shard's features to its `output`.

    Every shard gets the columns that the first one's inputs allow.

    Parameters
    ----------
    shards
        The parts of the corpus, in order.
    **options

    Returns
    -------
    list[Path]
        The outputs that were not up to date.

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


def _write_judged(writer: Writer, shard: Inputs, output: Path) -> None:
    writer.write([shard], output)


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
        The parts of the corpus, in order.
    model
        Without it, the built-in one.
    **options

    Returns
    -------
    list[Path]
        The outputs that were not up to date.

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
        The parts of the corpus, in order.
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
