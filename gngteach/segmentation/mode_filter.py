"""The mode filter: every pixel takes the most common label around it."""

import numpy as np

from ..algorithms.parameters import whole_number


def mode_filter(labels: np.ndarray, window: int = 7) -> np.ndarray:
    """The most common label in the ``window`` x ``window`` square around each pixel."""
    from skimage.filters.rank import majority

    whole_number("window", window, 1, 101)
    return majority(labels.astype(np.uint16), np.ones((window, window))).astype(np.int32)
