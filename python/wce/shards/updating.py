"""Writes each shard's files, and skips the shards whose files are up to date."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from wce import _core
from wce.base.workers import Workers
from wce.io.files import read_faults, remove_drafts, write_faults
from wce.shards.corpus import refuse_split_lists
from wce.shards.shard import Shard, files_of, outputs_of

# Takes a shard and what is given for it alone. What it gives back must fit in JSON.
Write: TypeAlias = Callable[[Shard, Any], Any]


def _state(path: Path) -> list[object]:
    """The change time also gives away a file whose modification time was put back."""
    found = path.stat()
    return [str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _stamp(made_from: object, outputs: list[Path]) -> str:
    states = list(map(_state, outputs))
    return hashlib.sha256(json.dumps([made_from, states], default=str).encode()).hexdigest()


def _bring_up_to_date(
    write: Write, settings: object, job: tuple[Shard, list[Path], Any], threads: int
) -> tuple[bool, Any]:
    """Gives whether it wrote the files, and what the run that wrote them gave."""
    shard, outputs, given = job
    with read_faults(outputs[0]):
        inputs = {role: list(map(_state, paths)) for role, paths in files_of(shard).items()}
    made_from = [_core.VERSION, settings, shard._with(threads=None)._options(), inputs, given]
    record = outputs[0].with_name(f".{outputs[0].name}.done")
    with suppress(OSError, ValueError):
        stamp, result = record.read_text().split("\n")
        if stamp == _stamp(made_from, outputs):
            return False, json.loads(result)
    for output in outputs:
        with write_faults(output):
            output.parent.mkdir(parents=True, exist_ok=True)
    result = write(shard._with(threads=threads), given)
    with write_faults(record):
        record.write_text(f"{_stamp(made_from, outputs)}\n{json.dumps(result)}")
    return True, result


def write_all(
    shards: list[Shard], write: Write, settings: object, workers: Workers, given: Sequence[Any] = ()
) -> tuple[list[Path], list[Any]]:
    """Gives the outputs that were not up to date, and each shard's result."""
    outputs, work = outputs_of(shards), partial(_bring_up_to_date, write, settings)
    refuse_split_lists(shards, workers)
    jobs = list(zip(shards, outputs, given or [None] * len(shards), strict=True))
    try:
        is_new, results = zip(*workers.map("Shards", work, jobs), strict=True)
    finally:
        # A killed worker cannot clean up after itself.
        remove_drafts(path for own in outputs for path in own)
    return [own[0] for own, new in zip(outputs, is_new, strict=True) if new], list(results)
