"""What holds for all the shards of a corpus together."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.workers import Workers
from wce.errors import InputError, silently
from wce.io.corpus import Corpus
from wce.io.files import name_of
from wce.io.inputs import Inputs
from wce.io.layout import COLUMN_OPTIONS
from wce.shards.shard import Shard


def profile_of(parts: Iterable[Corpus]) -> _core.CorpusProfile:
    """By the opening of the corpus, which may be longer than its first shard."""
    survey = _core.Survey()
    any(part.peek(survey.add) for part in parts)
    return survey.profile()


def _list_keys(shard: Shard, threads: int) -> list[NDArray[np.uint8]]:
    named = {
        name: getattr(shard, name) for name in (*COLUMN_OPTIONS, "list_column", "input_format")
    }
    inputs = Inputs(shard.lists, source=shard.source, threads=threads, **named)
    # A shard's own faults and warnings come when it is worked on.
    with silently():
        return list(Corpus(inputs, rejects=True).map(_core.list_keys))


def refuse_split_lists(shards: list[Shard], workers: Workers) -> None:
    """A table that was cut into parts by its size has some lists' rows in two of them.

    Shards may well each number their lists from 0, so a list is known by its key and its source.
    """
    if len(shards) < 2 or shards[0].list_column is None:
        return
    seen = _core.Seen()
    for shard, keys in zip(shards, workers.map("Checking", _list_keys, shards), strict=True):
        if any(seen.repeats(some).any() for some in keys):
            cause = (
                f"an earlier shard has rows with the same {shard.list_column!r} and source, and "
                "each list must be whole; give the folder of parts as one table, or part it by "
                "that column"
            )
            raise InputError(cause, name_of(shard.lists))
