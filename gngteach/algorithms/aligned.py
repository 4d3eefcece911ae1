"""Arrays that start on a cache line, so that no vector load straddles two.

NumPy aligns to 16 bytes only, which costs a loop over many units a third of its speed.
"""

import math
from typing import Any

import numpy as np

LINE = 64  # bytes


def aligned_empty(shape: tuple[int, ...], dtype: Any = np.float64) -> np.ndarray:
    """Like ``np.empty``."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.empty(size + LINE, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % LINE)


def aligned_copy(array: np.ndarray) -> np.ndarray:
    """Like ``array.copy()``. Only plain numeric arrays of some size are worth aligning."""
    if type(array) is not np.ndarray or array.dtype.kind not in "fi" or array.nbytes < 4 * LINE:
        return array.copy()
    result = aligned_empty(array.shape, array.dtype)
    result[...] = array
    return result
