"""Any image as 8-bit RGB, for showing."""

from collections.abc import Sequence

import numpy as np

from ..algorithms.parameters import whole_number
from .levels import has_data, to_levels
from .reading import ImageSource, read_image

NO_DATA_COLOR = (255, 255, 255)
CLIPPED_PERCENT = 2


def to_rgb8(image: ImageSource, bands: Sequence[int] | None = None) -> np.ndarray:
    """A new (height, width, 3) uint8 picture. Transparent and no-data pixels are white.

    Gray and color pictures keep their look. Of other images, three ``bands`` (counted from 0)
    are shown as red, green and blue, each stretched between its 2nd and 98th percentiles.
    By default these are (2, 1, 0): true color, for bands in order of wavelength.
    """
    image = read_image(image)
    valid = has_data(image)
    count = image.shape[2]
    if bands is not None:
        if np.ndim(bands) != 1 or len(bands) != 3:
            raise ValueError(f"bands must be three band numbers, such as (3, 2, 1), not {bands!r}.")
        bands = [whole_number("Each of bands", band, 0, count - 1) for band in bands]
    elif count not in (1, 3):
        bands = (0, 1, 1) if count == 2 else (2, 1, 0)
    if not valid.any():
        picture = np.empty((*valid.shape, 3), np.uint8)
    elif bands is None:
        levels = to_levels(image)
        levels = levels if levels.dtype == np.uint8 else (levels >> 8).astype(np.uint8)
        picture = levels.repeat(3, axis=2) if levels.shape[2] == 1 else levels.copy()
    else:
        picture = np.dstack([_stretched(image[..., band], valid) for band in bands])
    if np.ma.is_masked(image):
        picture[~valid] = NO_DATA_COLOR
    return picture


def _stretched(band: np.ndarray, valid: np.ndarray) -> np.ndarray:
    levels = to_levels(band)[..., 0]
    low, high = np.percentile(levels[valid], [CLIPPED_PERCENT, 100 - CLIPPED_PERCENT])
    top = np.iinfo(levels.dtype).max
    ends = (low, high) if high > low else (0, top)
    return np.rint(np.interp(np.arange(top + 1), ends, (0, 255))).astype(np.uint8)[levels]
