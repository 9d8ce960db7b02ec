"""Jobs that write a file for each shard, and skip the shards that are up to date."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Unpack

from wce import _core
from wce.base.options import Options, checked, choice
from wce.base.workers import Cluster, workers_of
from wce.confidence.builtin import builtin_model
from wce.confidence.feature_files import write_features
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Input, recipe_for
from wce.confidence.rendering import Format, Rendering, format_for
from wce.io.corpus import Corpus
from wce.io.files import FilePath, read_faults, remove_drafts, write_faults, writing
from wce.lexicon import Lexicon, open_lexicon, text_of
from wce.shards.shard import Reader, Shard, inputs_of, located, outputs_of


def _state(path: Path) -> list[object]:
    """The change time also gives away a file whose modification time was put back."""
    found = path.stat()
    return [str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _stamp(made_from: object, output: Path) -> bytes:
    return hashlib.sha256(json.dumps([made_from, _state(output)]).encode()).hexdigest().encode()


def _bring_up_to_date(
    write: Callable[[Corpus, Path], None],
    read: Reader,
    settings: object,
    job: tuple[Shard, Path],
    threads: int,
) -> bool:
    shard, output = job
    with read_faults(shard.lists or shard.translations or output):
        inputs = {role: list(map(_state, paths)) for role, paths in inputs_of(shard).items()}
    made_from = [_core.VERSION, settings, shard.first_id, inputs]
    record = output.with_name(f".{output.name}.done")
    with suppress(OSError):
        if record.read_bytes() == _stamp(made_from, output):
            return False
    with write_faults(output):
        output.parent.mkdir(parents=True, exist_ok=True)
    write(read(shard, threads), output)
    with write_faults(record):
        record.write_bytes(_stamp(made_from, output))
    return True


def _write_all(
    shards: list[Shard],
    write: Callable[[Corpus, Path], None],
    read: Reader,
    settings: list[object],
    client: Cluster,
) -> list[Path]:
    outputs, options = outputs_of(shards), checked(read.options)
    threads = options.pop("threads", None)
    work = partial(_bring_up_to_date, write, read, [*settings, sorted(options.items())])
    try:
        with workers_of(client, threads) as workers:
            written = list(workers.map("Shards", work, list(zip(shards, outputs, strict=True))))
    finally:
        # A killed worker cannot clean up after itself.
        remove_drafts(outputs)
    return [output for output, is_new in zip(outputs, written, strict=True) if is_new]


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
    """Writes each shard's features to its `output`, and gives the outputs that were not up to date.

    Every shard gets the columns that the first one's inputs allow.
    """
    shards, opened = located(shards), open_lexicon(lexicon)
    read = Reader(options, text_of(opened))
    recipe = recipe_for(read(shards[0]), features, scale, opened, without)
    settings = [recipe.names, recipe.scale, opened and opened._digest()]
    return _write_all(shards, partial(write_features, recipe), read, settings, client)


def _write_scores(model: Model, rendering: Rendering, corpus: Corpus, output: Path) -> None:
    with writing(output) as file:
        for block in rendering.blocks(model, corpus):
            file.write(block)


def score(
    shards: Iterable[Shard],
    model: Model | None = None,
    *,
    client: Cluster = None,
    format: Format | None = None,
    threshold: float | None = None,
    alternatives: bool = False,
    gaps: bool = False,
    **options: Unpack[Options],
) -> list[Path]:
    """Writes each shard's scores to its `output`, and gives the outputs that were not up to date.

    Without a `model`, the built-in one judges.
    """
    shards, model = located(shards), model or builtin_model()
    format = format or format_for(shards[0].output)
    choice("format", format, Format)
    rendering = Rendering(format, threshold and float(threshold), bool(alternatives), bool(gaps))
    write, read = partial(_write_scores, model, rendering), Reader(options, (model._text, "model"))
    return _write_all(shards, write, read, [asdict(rendering), model._digest()], client)
