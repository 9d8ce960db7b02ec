"""Chooses among each shard's hypotheses, with the result that one file of them all would give."""

import pickle
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Unpack
from uuid import uuid4

from wce import _core
from wce.base.options import only, takes_options
from wce.base.workers import workers_of
from wce.errors import silently
from wce.io.corpus import Corpus
from wce.rerank.consensus import consensus_of
from wce.rerank.options import MbrChoice
from wce.rerank.utility import Utility
from wce.shards.corpus import profile_of
from wce.shards.options import ShardMbrOptions
from wce.shards.shard import Shard, located
from wce.shards.updating import write_all


def _write_one(
    options: Mapping[str, Any], profile: _core.CorpusProfile | None, shard: Shard, _: None
) -> None:
    rankings = consensus_of(shard, shard._options() | dict(options), profile)
    rankings._write(shard.output, options.get("format"))


@takes_options
def mbr(shards: Iterable[Shard], **options: Unpack[ShardMbrOptions]) -> list[Path]:
    """Writes the best hypotheses of each shard's lists to its `output`, as `wce rerank mbr` does.

    Parameters
    ----------
    shards
        The parts of the corpus, in order. All the rows of a list must be in one of them.
    **options

    Returns
    -------
    list[Path]
        The files that were written. A shard whose output was up to date is skipped.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/sample.nbest", output="best.de")
    >>> [path.name for path in wce.shards.mbr([shard], metric="chrf++")]
    ['best.de']
    """
    shards = located(shards, options)
    own = only(MbrChoice, options) | {"format": options.get("format")}
    utility, profile = Utility(shards[0]._options() | own), None
    if "fail_on" in own:
        with silently():
            profile = profile_of(Corpus(it, reranks=True, screens=True) for it in shards)
    # Nothing shows whether a function has changed, so what it has written is never up to date.
    settings = [own, pickle.dumps(profile).hex(), utility.function and uuid4().hex]
    with workers_of(options.get("client"), shards[0].threads) as workers:
        return write_all(shards, partial(_write_one, own, profile), settings, workers)[0]
