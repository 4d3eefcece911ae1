"""Lee's sigma filter: it calms noise, and leaves edges sharp and impulses as they are."""

from collections.abc import Sequence

import numpy as np

from ..algorithms.compiled import allocating_kernel
from ..algorithms.pixel_pairs import as_levels
from .photo import Photo

REACH = 2  # The window is 5 x 5.
FEWEST = 4  # Fewer close colors are not averaged: that would join neighboring impulses.
ROWS = 64  # How many rows are filtered at a time.
NOWHERE = -1e6  # The color of pixels without data, and beyond the frame: close to no other.


def sigma_filter(photo: Photo, radii: Sequence[float]) -> np.ndarray:
    """(height, width, bands) 16-bit levels, after one pass for each radius.

    In a pass, each pixel becomes the mean of those in its window whose color is within the radius
    of its own, if there are ``FEWEST`` of them.
    """
    result, halo = np.empty(photo.levels.shape, np.uint16), REACH * len(radii)
    for top in range(0, len(result), ROWS):
        above = min(top, halo)
        rows = slice(top - above, top + ROWS + halo)
        planes = np.where(photo.valid[rows], np.moveaxis(photo.values(rows), 2, 0), NOWHERE)
        planes = np.pad(planes, [(0, 0), (REACH, REACH), (REACH, REACH)], constant_values=NOWHERE)
        for radius in radii:
            planes = _one_pass(np.ascontiguousarray(planes), np.float32(radius**2))
        inner = planes[:, REACH + above : -REACH, REACH:-REACH][:, :ROWS]
        result[top : top + ROWS] = as_levels(np.moveaxis(inner, 0, 2).clip(0, 1))
    return result


@allocating_kernel
def _one_pass(planes: np.ndarray, squared_radius: np.float32) -> np.ndarray:
    """Every inner loop runs along a row of one band, which the processor does many at a time."""
    bands, height, width = planes.shape[0], planes.shape[1], planes.shape[2] - 2 * REACH
    result = planes.copy()
    sums = np.empty((bands + 1, width), np.float32)
    counts, near = sums[bands], np.empty(width, np.float32)
    for row in range(REACH, height - REACH):
        sums.fill(0)
        for other_row in range(row - REACH, row + REACH + 1):
            for shift in range(2 * REACH + 1):
                near.fill(0)
                for band in range(bands):
                    own, other = planes[band, row, REACH:], planes[band, other_row, shift:]
                    for x in range(width):
                        near[x] += (other[x] - own[x]) * (other[x] - own[x])
                for x in range(width):
                    near[x] = np.float32(near[x] <= squared_radius)
                    counts[x] += near[x]
                for band in range(bands):
                    total, other = sums[band], planes[band, other_row, shift:]
                    for x in range(width):
                        total[x] += near[x] * other[x]
        for band in range(bands):
            for x in range(width):
                if counts[x] >= FEWEST:
                    result[band, row, REACH + x] = sums[band, x] / counts[x]
    return result
