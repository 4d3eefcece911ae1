"""From labels to pictures, and how far such a picture is from the image."""

import numpy as np

from ..algorithms.compiled import kernel
from ..algorithms.levels import strips
from ..images.display import NO_DATA_COLOR
from .labels import borders, region_sums
from .photo import Photo

OUTLINE = (240, 228, 66)
# The color-blind-safe colors of Okabe and Ito, then those of Tol's muted scheme.
PALETTE = "0072B2 E69F00 009E73 CC79A7 D55E00 56B4E9 F0E442 332288 882255 999933 44AA99 DDCC77"


def mean_colors(photo: Photo, labels: np.ndarray) -> np.ndarray:
    """(labels, bands) from 0 to 1. A label without pixels is black."""
    sums = region_sums(labels, photo.levels, int(labels.max()) + 1)
    return sums[:, :-1] / (np.maximum(sums[:, -1:], 1) * photo.top)


def color_error(photo: Photo, labels: np.ndarray, colors: np.ndarray) -> float:
    """The mean squared difference between the photo's values and the colors of their labels."""
    total = _squared_error(photo.levels, labels, colors * photo.top) / photo.top**2
    return total / (np.count_nonzero(labels >= 0) * photo.bands)


def pseudo_colors(count: int) -> np.ndarray:
    """(count, 3) colors from 0 to 1 that are easy to tell apart. The first ones never change."""
    palette = np.frombuffer(bytes.fromhex(PALETTE), np.uint8).reshape(-1, 3) / 255
    # Multiples of these irrational steps spread evenly through the color cube.
    steps = 1.22074408460576 ** -np.arange(1.0, 4.0)
    more = 0.1 + 0.8 * (np.arange(len(palette), max(count, len(palette)))[:, None] * steps % 1)
    return np.vstack([palette, more])[:count]


def painted(labels: np.ndarray, colors: np.ndarray) -> np.ndarray:
    """(height, width, 3) uint8: each label in its row of ``colors``, which are from 0 to 1."""
    table = np.vstack([np.rint(colors * 255), NO_DATA_COLOR]).astype(np.uint8)
    picture = np.empty((*labels.shape, 3), np.uint8)
    for rows in strips(picture.shape):
        picture[rows] = table.take(labels[rows], axis=0)
    return picture


def outlined(picture: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Draw the borders onto an RGB picture, thick enough to be seen when it fits a screen."""
    found = borders(labels)
    if (thickness := max(labels.shape) // 500 + 1) > 1:
        import cv2

        found = cv2.dilate(found.view(np.uint8), np.ones((thickness, thickness), np.uint8)) > 0
    np.copyto(picture, np.array(OUTLINE, np.uint8), where=(found & (labels >= 0))[..., None])
    return picture


@kernel
def _squared_error(levels: np.ndarray, labels: np.ndarray, colors: np.ndarray) -> float:
    total = 0.0
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            label, error = labels[row, column], 0.0
            for band in range(levels.shape[2] if label >= 0 else 0):
                error += (levels[row, column, band] - colors[label, band]) ** 2
            total += error
    return total
