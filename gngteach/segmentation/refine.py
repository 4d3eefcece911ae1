"""Carrying the regions of a small copy up to the full image, with borders that follow its edges."""

from itertools import pairwise

import numpy as np

from ..algorithms.compiled import kernel
from ..images.raster import strips
from .labels import enlarged
from .photo import Photo

ALIKE = 0.04  # Levels that differ by less than this share of their range count as much the same.


def refined(labels: np.ndarray, copies: list[Photo], keep_all: bool = False) -> np.ndarray:
    """The labels of the first of some ever larger copies, at the size of the last.

    At each step, a pixel near a border takes a vote among the 3 x 3 pixels around it in the
    smaller copy, in which those that are near to it and look like it count most. A thin region can
    lose every vote, and vanishes unless ``keep_all`` is set.
    """
    count = int(labels.max()) + 1
    alike = copies[0].bands * (ALIKE * max(1, int(np.ptp(copies[0].levels)))) ** 2
    for small, large in pairwise(copies):
        found = enlarged(labels, large.shape)
        y, x = ((np.arange(n) + 0.5) * m / n for m, n in zip(small.shape, large.shape, strict=True))
        near = _near_a_border(labels)
        _vote(labels, near, small.levels, large.levels, y, x, alike, np.zeros(count), found)
        restored = np.zeros(count + 1, bool)
        while keep_all and (lost := _absent(found, large.valid, count) & ~restored).any():
            back = enlarged(lost[labels], large.shape)
            found[back] = enlarged(labels, large.shape)[back]
            restored |= lost
        labels = found
    return labels


def _absent(labels: np.ndarray, valid: np.ndarray, count: int) -> np.ndarray:
    """For each label, whether no pixel with data has it; then False, for the label -1."""
    absent = np.arange(count + 1) < count
    for rows in strips(valid.shape):
        absent[labels[rows][valid[rows]]] = False
    return absent


def _near_a_border(labels: np.ndarray) -> np.ndarray:
    import cv2

    square = np.ones((3, 3), np.uint8)
    return cv2.morphologyEx((labels + 1).astype(np.uint16), cv2.MORPH_GRADIENT, square) > 0


@kernel
def _vote(
    labels: np.ndarray,
    near: np.ndarray,
    small: np.ndarray,
    large: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    alike: float,
    votes: np.ndarray,
    found: np.ndarray,
) -> None:
    """``rows`` and ``columns`` say where the pixels of ``large`` lie in ``small``."""
    height, width, bands = small.shape
    for y in range(len(rows)):
        row = int(rows[y])
        for x in range(len(columns)):
            column = int(columns[x])
            if not near[row, column]:
                continue
            top, bottom = max(row - 1, 0), min(row + 2, height)
            left, right = max(column - 1, 0), min(column + 2, width)
            for v in range(top, bottom):
                for u in range(left, right):
                    unlike = 0.0
                    for band in range(bands):
                        difference = float(large[y, x, band]) - float(small[v, u, band])
                        unlike += difference * difference
                    unlike = 1 + unlike / alike
                    dy, dx = v + 0.5 - rows[y], u + 0.5 - columns[x]
                    if labels[v, u] >= 0:
                        votes[labels[v, u]] += 1 / (unlike * (1 + dy * dy + dx * dx))
            most = 0.0
            for v in range(top, bottom):
                for u in range(left, right):
                    if votes[labels[v, u]] > most and labels[v, u] >= 0:
                        most, found[y, x] = votes[labels[v, u]], labels[v, u]
                    if labels[v, u] >= 0:
                        votes[labels[v, u]] = 0
