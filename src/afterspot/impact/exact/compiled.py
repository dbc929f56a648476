"""How this package's kernels are compiled."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Reassociation lets sums use vector instructions. Their order is fixed at compile time, so a
# window's result does not depend on its batch or its thread.
kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
