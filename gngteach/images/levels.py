"""Any image on a common scale, so that versions of one picture give equal arrays."""

import numpy as np

from ..algorithms.levels import common_levels, strips
from .reading import ImageSource, read_image


def has_data(image: np.ndarray) -> np.ndarray:
    """(height, width): False where an image from ``read_image`` has no data."""
    if np.ma.is_masked(image):
        return ~np.ma.getmaskarray(image)[..., 0]
    return np.ones(image.shape[:2], bool)


def to_levels(image: ImageSource) -> np.ndarray:
    """The image as a plain (height, width, bands) array of uint8, or of uint16 if it is finer.

    Versions of one picture give equal arrays. Gray stored as three equal bands becomes one
    band, and pixels without data become 0. The result may share memory with ``image``.
    """
    levels = common_levels(read_image(image))
    if levels.shape[2] == 3 and all(_is_gray(levels[rows]) for rows in strips(levels.shape)):
        levels = levels[..., :1].copy()
    return levels


def to_unit(image: ImageSource) -> np.ndarray:
    """``to_levels(image)`` as float32 from 0 to 1."""
    levels = to_levels(image)
    return np.divide(levels, np.iinfo(levels.dtype).max, dtype=np.float32)


def _is_gray(strip: np.ndarray) -> bool:
    return bool((strip[..., 0] == strip[..., 1]).all() and (strip[..., 0] == strip[..., 2]).all())
