"""Taking the haze out of each band, and giving every band the same say in a distance."""

import numpy as np

from ..images import ImageSource, has_data, read_image, to_levels

DARK_PERCENTILE = 0.1  # The very lowest value may be a fault of the sensor.
BRIGHT_PERCENTILE = 99  # The very highest are clouds and glints.


def correct(image: ImageSource) -> np.ndarray:
    """Dark-object subtraction, then band scaling: (height, width, bands) float32.

    The darkest ground should reflect nothing, so what a band records there is haze. That level
    becomes 0, and the band's 99th percentile 1. Nothing is clipped at 0 or 1, and pixels
    without data stay masked.
    """
    image = read_image(image)
    valid = has_data(image)
    corrected = np.empty(image.shape, np.float32)
    for band in range(image.shape[2]):
        levels = to_levels(image[..., band])[..., 0]
        dark, bright, top = np.percentile(levels[valid], [DARK_PERCENTILE, BRIGHT_PERCENTILE, 100])
        corrected[..., band] = (levels - dark) / (bright - dark or top - dark or 1)
    return corrected if valid.all() else np.ma.MaskedArray(corrected, np.ma.getmask(image).copy())
