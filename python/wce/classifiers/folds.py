"""Folds of whole sentences, with related sentences kept together."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold

from wce.base.arrays import Folds, Indices
from wce.errors import InputError

FOLDS = 10


def families(*keys: Sequence[Hashable | None]) -> Indices:
    """A number for each sentence. Those that share a key of any kind, or a chain, share it."""
    count = len(keys[0])
    first: dict[Hashable, int] = {}
    links = [
        (sentence, sentence if key is None else first.setdefault((kind, key), sentence))
        for kind, column in enumerate(keys)
        for sentence, key in enumerate(column)
    ]
    graph = coo_array((np.ones(len(links)), np.reshape(links, (-1, 2)).T), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def assign_folds(family: Indices, seed: int, count: int = FOLDS) -> Folds:
    """A fold for each row, given its family. With few families, each has its own."""
    distinct, inverse = np.unique(family, return_inverse=True)
    if len(distinct) < 2:
        raise InputError("cross-validation needs at least two sentences of different groups")
    splitter = GroupKFold(min(count, len(distinct)), shuffle=True, random_state=seed)
    folds = np.empty(len(distinct), np.uint8)
    for fold, (_, held) in enumerate(splitter.split(distinct, groups=distinct)):
        folds[held] = fold
    return folds[inverse]
