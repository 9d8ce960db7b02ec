"""Trains Model 1 on many shards, by summing their expected counts in each iteration."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias, Unpack

import numpy as np
from scipy.sparse import csr_array

from wce import _core
from wce.base.options import Text, TextOptions
from wce.base.workers import Cluster, workers_of
from wce.errors import OptionError, naming
from wce.io.files import FilePath, is_path
from wce.lexicon import Lexicon, read_bitext, training_settings
from wce.shards.shard import Shard, located

_Pair: TypeAlias = tuple[FilePath, FilePath]
# Compressed sparse rows, a row for each predicted word: offsets, givens and values.
_Table: TypeAlias = tuple[Any, Any, Any]


def _pair(shard: Shard) -> _Pair:
    references = [shard.references] if is_path(shard.references) else shard.references
    if shard.source is None or not isinstance(references, Sequence) or len(references) != 1:
        raise OptionError("each shard of parallel text needs a source and one file of references")
    return shard.source, references[0]


def _vocabularies(text: Text, pair: _Pair, threads: int) -> tuple[tuple[str, str], int]:
    bitext = _core.Bitext(_core.Settings(text), threads)
    pairs, _ = read_bitext(bitext, *pair)
    return bitext.vocabularies(), pairs


def _counts(
    text: Text,
    words: tuple[str, str],
    tables: tuple[_Table, _Table] | None,
    pair: _Pair,
    threads: int,
) -> tuple[_Table, _Table]:
    """Reads the text again each time, so that nothing is lost with a worker."""
    bitext = _core.Bitext(_core.Settings(text), threads, *words)
    _, names = read_bitext(bitext, *pair)
    with naming(names):
        return bitext.expected_counts(tables)


def _normalized(counts: csr_array) -> _Table:
    inverse_totals = 1 / np.bincount(counts.indices, counts.data)[counts.indices]
    offsets, givens = counts.indptr.astype(np.uint64), counts.indices.astype(np.uint32)
    return offsets, givens, counts.data * inverse_totals


def train_lexicon(
    shards: Iterable[Shard],
    *,
    client: Cluster = None,
    iterations: int = 5,
    threads: int | None = None,
    **options: Unpack[TextOptions],
) -> Lexicon:
    """As `Lexicon.train`, on each shard's `source` and `references`."""
    iterations, text = training_settings(iterations, options)
    pairs = [_pair(shard) for shard in located(shards)]
    with workers_of(client, threads) as workers:
        known: tuple[dict[str, None], ...] = ({}, {})
        sentences = 0
        for sides, count in workers.map("Reading", partial(_vocabularies, text), pairs):
            sentences += count
            for vocabulary, lines in zip(known, sides, strict=True):
                vocabulary.update(dict.fromkeys(filter(None, lines.split("\n"))))
        words = ("\n".join(known[0]), "\n".join(known[1]))
        sources, targets = (len(vocabulary) + 1 for vocabulary in known)
        tables: Any = None
        for iteration in range(1, iterations + 1):
            sums = [csr_array((targets, sources)), csr_array((sources, targets))]
            work = partial(_counts, text, words, tables)
            for found in workers.map(f"Model 1, iteration {iteration}", work, pairs):
                sums = [
                    total + csr_array(table[::-1], total.shape)
                    for total, table in zip(sums, found, strict=True)
                ]
            tables = tuple(map(_normalized, sums))
    forward, reverse = ((*table[:2], table[2].astype(np.float32)) for table in tables)
    origin = {"sentence_pairs": sentences, "iterations": iterations}
    return Lexicon(_core.Lexicon(*words, forward, reverse), text, origin)
