"""Jobs that write a file for each shard, and skip the shards that are up to date."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias, Unpack

from wce import _core
from wce.base.options import Offsets, Options, choice
from wce.base.workers import Cluster, workers_of
from wce.confidence.builtin import open_model
from wce.confidence.feature_files import write_features
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Input, Recipe, open_corpus
from wce.confidence.rendering import Format, Rendering, format_for
from wce.io.corpus import Corpus
from wce.io.files import FilePath, read_faults, remove_drafts, write_faults, writing
from wce.io.glossary import Terms
from wce.io.inputs import Inputs
from wce.lexicon import Lexicon
from wce.shards.shard import Shard, files_of, located, outputs_of
from wce.triage.reviewer import Order, Reviewer
from wce.triage.summary import Summary
from wce.triage.writing import ReviewFormat, Writer, review_format


def _state(path: Path) -> list[object]:
    """The change time also gives away a file whose modification time was put back."""
    found = path.stat()
    return [str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _stamp(made_from: object, output: Path) -> bytes:
    return hashlib.sha256(json.dumps([made_from, _state(output)]).encode()).hexdigest().encode()


_Write: TypeAlias = Callable[[Inputs, Path], None]


def _bring_up_to_date(
    write: _Write, settings: object, job: tuple[Shard, Path], threads: int
) -> bool:
    shard, output = replace(job[0], threads=threads), job[1]
    with read_faults(output):
        inputs = {role: list(map(_state, paths)) for role, paths in files_of(shard).items()}
    made_from = [_core.VERSION, settings, replace(shard, threads=None)._options(), inputs]
    record = output.with_name(f".{output.name}.done")
    with suppress(OSError):
        if record.read_bytes() == _stamp(made_from, output):
            return False
    with write_faults(output):
        output.parent.mkdir(parents=True, exist_ok=True)
    write(shard, output)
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


def _write_features(recipe: Recipe, shard: Inputs, output: Path) -> None:
    write_features(recipe, Corpus(shard, recipe.lexicon), output)


def featurize(
    shards: Iterable[Shard],
    *,
    client: Cluster = None,
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet = "paper",
    without: Collection[Input] = (),
    scale: float = 1.0,
    **options: Unpack[Options],
) -> list[Path]:
    """Writes each shard's features to its `output`.

    Every shard gets the columns that the first one's inputs allow.

    Parameters
    ----------
    shards
        The parts of the corpus, in order.
    client
        A Dask `Client` or a scheduler's address. Without it, threads here.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    features
        The set of features.
    without
        Inputs to leave unused: `lists`, `source` or `logprobs`.
    scale
        Multiplies the scores before they become probabilities.
    **options
        How to read and split the text, as for `Inputs`.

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
    _, recipe = open_corpus(shards[0], lexicon, features, without, scale)
    settings = [recipe.names, recipe.scales, recipe.lexicon and recipe.lexicon._digest()]
    return _write_all(shards, partial(_write_features, recipe), settings, client)


def _write_scores(model: Model, rendering: Rendering, shard: Inputs, output: Path) -> None:
    with writing(output) as file:
        file.writelines(rendering.blocks(model, shard))


def score(
    shards: Iterable[Shard],
    model: Model | None = None,
    *,
    client: Cluster = None,
    format: Format | None = None,
    offsets: Offsets = "code-points",
    threshold: float | None = None,
    alternatives: bool = False,
    gaps: bool = False,
    **options: Unpack[Options],
) -> list[Path]:
    """Writes each shard's scores to its `output`.

    Parameters
    ----------
    shards
        The parts of the corpus, in order.
    model
        Without it, the built-in one.
    client
        A Dask `Client` or a scheduler's address. Without it, threads here.
    format
        The format of the output.
    offsets
        What they count in JSON Lines: `code-points`, or `utf-16` for JavaScript and Java.
    threshold
        Words below this confidence are doubtful. Without it, the model's own.
    alternatives
        Whether to add what the list has in each doubtful word's place.
    gaps
        Whether to judge the gaps too, where words may be missing.
    **options
        How to read and split the text, as for `Inputs`.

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
    shards = located(shards, options)
    model = open_model(model, options=shards[0]._options())
    format = format or format_for(shards[0].output)
    choice("format", format, Format)
    rendering = Rendering(
        format, threshold and float(threshold), bool(alternatives), bool(gaps), False, offsets
    )
    settings = [asdict(rendering), model._digest()]
    return _write_all(shards, partial(_write_scores, model, rendering), settings, client)


def _write_review(writer: Writer, shard: Inputs, output: Path) -> None:
    with writing(output) as file:
        file.writelines(writer.blocks(shard, Summary(writer.reviewer.all)))


def review(
    shards: Iterable[Shard],
    model: Model | FilePath | None = None,
    *,
    client: Cluster = None,
    format: ReviewFormat | None = None,
    offsets: Offsets = "code-points",
    all: bool = False,
    threshold: float | None = None,
    budget: float | None = None,
    glossary: Terms | None = None,
    skip: str | Iterable[str] = (),
    sort: Order | None = None,
    **options: Unpack[Options],
) -> list[Path]:
    """Writes each shard's review to its `output`. A budget or an order holds within each shard.

    Parameters
    ----------
    shards
        The parts of the corpus, in order.
    model
        A model from `train(ratings=True)`, or its file. Without it, the built-in one.
    client
        A Dask `Client` or a scheduler's address. Without it, threads here.
    format
        The format of the output.
    offsets
        What they count in JSON Lines: `code-points`, or `utf-16` for JavaScript and Java.
    all
        Whether to judge each output against the rest, with a result for each.
    threshold
        Words below this confidence are marked. Without it, the model's own.
    budget
        Marks this share of the words, the most doubtful, in place of a threshold.
    glossary
        A table of terms, or each term of the source with its translations.
    skip
        Kinds of check to turn off.
    sort
        With `risk`, what finds the most for each word read comes first.
    **options
        How to read and split the text, as for `Inputs`.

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
    shards = located(shards, options)
    reviewer = Reviewer.of(
        model, threshold, budget, glossary, skip, all, sort, shards[0]._options()
    )
    writer = Writer(reviewer, format or review_format(shards[0].output), offsets)
    settings = [writer.format, offsets, vars(reviewer) | {"model": reviewer.model._digest()}]
    return _write_all(shards, partial(_write_review, writer), settings, client)
