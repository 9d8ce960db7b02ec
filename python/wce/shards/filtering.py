"""Filters many shards, with the result that one file of them all would give.

So whatever is found from a whole corpus is found here once, and given to every shard: what is
usual in it, the memory's sample, and which rows have come before.
"""

import hashlib
import pickle
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Bools
from wce.base.options import declared, takes_options
from wce.base.workers import Workers, workers_of
from wce.errors import OptionError, silently
from wce.io.corpus import CorpusContext
from wce.io.files import is_path
from wce.io.inputs import Inputs
from wce.io.memory import (
    beside,
    is_same_file,
    name_of_memory,
    other_sample,
    own_file,
    sample_of,
    trained,
)
from wce.io.settings import Text
from wce.judging.filtering import RowFilter
from wce.judging.judge import Judging
from wce.judging.options import Checking
from wce.shards.corpus import profile_of
from wce.shards.options import ShardFilterOptions
from wce.shards.shard import Shard, located
from wce.shards.updating import write_all


class _SharedMemory:
    """A sample, on which each process trains the same memory once."""

    def __init__(self, sample: _core.Sample) -> None:
        self.sample, self._lock = sample, threading.Lock()
        self.memory: _core.Memory | None = None

    def __reduce__(self) -> tuple[type["_SharedMemory"], tuple[_core.Sample]]:
        return _SharedMemory, (self.sample,)

    def trained(self, threads: int) -> _core.Memory:
        with self._lock:
            self.memory = self.memory or _core.Memory(self.sample, threads)
            return self.memory


def _sample(text: Text, options: dict[str, Any], part: Any, threads: int) -> _core.Sample:
    if isinstance(part, Inputs):
        # A shard's own warnings come when it is filtered.
        with silently():
            return sample_of(part._with(**text, threads=threads), True)
    return other_sample(part, True, **options | text | {"threads": threads})


def _memory_of(given: Any, shards: list[Shard], text: Text, workers: Workers) -> _SharedMemory:
    """A memory may be several files or shards. One that is a shard's file is read as that shard."""
    is_several = isinstance(given, list | tuple) and all(
        is_path(it) or isinstance(it, Inputs) for it in given
    )
    parts = []
    for part in given if is_several else [given]:
        own = next((it for it in shards if is_same_file(part, own_file(it))), None)
        if isinstance(part, Shard):
            own = located([part], shards[0]._options())[0]
        parts.append(own or (Path(part).absolute() if is_path(part) else part))
    shared = _SharedMemory(_core.Sample())
    for sample in workers.map("Sampling", partial(_sample, text, beside(shards[0])), parts):
        shared.sample.add(sample)
    shared.memory = trained(shared.sample, name_of_memory(parts[0]), workers.threads)
    return shared


def _keys(
    options: Mapping[str, Any], context: CorpusContext, shard: Shard, threads: int
) -> list[NDArray[np.uint8]]:
    with silently():
        corpus = RowFilter(shard._with(threads=threads), options, context).corpus
        corpus.encoder = None
        return list(corpus.map(_core.duplicate_keys))


def _packed(parts: Iterable[Bools]) -> bytes:
    return np.packbits(np.concatenate([np.empty(0, bool), *parts])).tobytes()


class _Repeats:
    """Gives out one shard's verdicts, a batch at a time. It keeps a bit for each row."""

    def __init__(self, bits: bytes) -> None:
        self._bits, self._taken = np.frombuffer(bits, np.uint8), 0

    def __call__(self, batch: _core.Batch) -> Bools:
        places = np.arange(self._taken, self._taken + len(batch))
        self._taken += len(batch)
        return np.asarray(self._bits[places // 8] >> (7 - places % 8) & 1, bool)


def _filter_one(
    options: Mapping[str, Any],
    profile: _core.CorpusProfile,
    shared: _SharedMemory | None,
    shard: Shard,
    repeats: bytes | None,
) -> dict[str, int]:
    context = CorpusContext(profile, shared.trained(shard.threads) if shared else None)
    options = {**options, "rejected": shard.rejected} if shard.rejected else options
    row_filter = RowFilter(shard, options, context, None if repeats is None else _Repeats(repeats))
    row_filter.write(shard.output, shard.source_output, shard.rejected)
    return dict(row_filter.counts)


def filter_shards(
    shards: Iterable[Shard], options: Mapping[str, Any]
) -> tuple[list[Path], Counter[str]]:
    """Gives the outputs that were not up to date, and the counts of all the shards."""
    shards = located(shards, options)
    if options.get("rejected") is not None:
        raise OptionError("each shard needs its own file of rejected rows; give it to the Shard")
    memory = options.get("memory", shards[0].memory)
    shards = [shard._with(memory=None) for shard in shards]
    own = {name: it for name, it in options.items() if name not in ("client", "memory", "threads")}
    if memory is not None and not own.keys() & {"max_risk", "fail_on"}:
        raise OptionError("the checks run only with --max-risk or --fail-on")
    # This one only opens a shard, in the same way.
    reading = {name: it for name, it in own.items() if name not in declared(Checking)}
    reading |= {"fail_on": "all"} if "fail_on" in own else {}
    unsurveyed = CorpusContext(_core.Survey().profile(), None)
    with silently():
        first = RowFilter(shards[0], reading, unsurveyed)
        profile = profile_of(RowFilter(it, reading, unsurveyed).corpus for it in shards)
    # A worker may not have the model's file. It does have the built-in models.
    own |= {"model": first.judging.model} if "model" in own else {}
    with workers_of(options.get("client"), shards[0].threads) as workers:
        shared = None if memory is None else _memory_of(memory, shards, first.corpus.text, workers)
        repeats: list[bytes | None] = [None] * len(shards)
        if own.get("deduplicate"):
            seen, keys = (
                _core.Seen(),
                workers.map("Hashing", partial(_keys, reading, unsurveyed), shards),
            )
            repeats = [_packed(map(seen.repeats, own)) for own in keys]
        found = hashlib.sha256(pickle.dumps([profile, shared])).hexdigest()
        judging = Judging.of(shards[0]._options() | own, first.judging.reviews)
        settings = [own | {"model": judging.model._digest(), "glossary": judging.glossary}, found]
        write = partial(_filter_one, own | {"glossary": _terms(judging.glossary)}, profile, shared)
        written, counts = write_all(shards, write, settings, workers, repeats)
    return written, sum(map(Counter[str], counts), Counter[str]())


def _terms(glossary: list[tuple[str, str]]) -> dict[str, list[str]] | None:
    """As a dict, since a worker may not have the glossary's file."""
    terms = dict[str, list[str]]()
    for term, translation in glossary:
        terms.setdefault(term, []).append(translation)
    return terms or None


@takes_options
def filter(shards: Iterable[Shard], **options: Unpack[ShardFilterOptions]) -> list[Path]:
    """Writes the rows that pass to each shard's `output`, and the rest to its `rejected`.

    The rows are those that one file of all the shards would give, duplicates included.

    Parameters
    ----------
    shards
        The parts of the corpus, in order. With `memory=shards`, the corpus is its own memory.
    **options

    Returns
    -------
    list[Path]
        The files that were written. A shard whose output was up to date is skipped.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/llm.de", source="examples/help.en", output="kept.de")
    >>> [path.name for path in wce.shards.filter([shard], fail_on="all", deduplicate=True)]
    ['kept.de']
    """
    return filter_shards(shards, options)[0]
