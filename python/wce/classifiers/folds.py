"""Folds of whole sentences, with related sentences kept together."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from wce.base.arrays import Folds, Indices
from wce.errors import InputError

FOLDS = 10


def families(*keys: Indices) -> Indices:
    """Numbers the sentences so that those that share a key other than 0, or a chain, are alike."""
    count, links = len(keys[0]), []
    for column in keys:
        _, first, inverse = np.unique(column, return_index=True, return_inverse=True)
        links.append([np.arange(count), np.where(column, first[inverse], np.arange(count))])
    graph = coo_array((np.ones(count * len(keys)), np.hstack(links)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def documents(sources: Indices, groups: Indices) -> Indices:
    """As `families`, but a line such as "(Applause)" does not make one of all its documents.

    Where there is only one group, its sources are the families.
    """
    by_group = families(np.where(groups, groups, sources))
    return by_group if by_group.any() else families(sources)


def assign_folds(family: Indices, seed: int, count: int = FOLDS) -> Folds:
    """Gives a fold to each row, given its family. With few families, each has its own."""
    distinct, inverse = np.unique(family, return_inverse=True)
    if len(distinct) < 2:
        raise InputError("cross-validation needs at least two sentences of different groups")
    # These are the folds of scikit-learn's GroupKFold, whose import takes longer than many fits.
    shuffled = np.random.RandomState(seed).permutation(len(distinct))
    folds = np.empty(len(distinct), np.uint8)
    for fold, held in enumerate(np.array_split(shuffled, min(count, len(distinct)))):
        folds[held] = fold
    return folds[inverse]
