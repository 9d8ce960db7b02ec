import numpy as np
import pytest
from sklearn.model_selection import GroupKFold

from wce.classifiers.folds import assign_folds


@pytest.mark.parametrize(("seed", "count"), [(0, 10), (3, 5), (2**31 - 1, 4)])
def test_the_folds_are_those_of_scikit_learn(seed, count):
    family = np.random.default_rng(0).integers(0, 90, 200) * 3
    splits = GroupKFold(count, shuffle=True, random_state=seed).split(family, groups=family)
    folds = assign_folds(family, seed, count)
    assert [np.flatnonzero(folds == fold).tolist() for fold in range(count)] == [
        held.tolist() for _, held in splits
    ]
