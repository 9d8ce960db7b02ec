"""Short names for the types of arrays."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Bools: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int64]
Folds: TypeAlias = NDArray[np.uint8]
Numbers: TypeAlias = NDArray[np.uint32]
Starts: TypeAlias = NDArray[np.uint64]
# Of strings.
Texts: TypeAlias = NDArray[np.object_]
