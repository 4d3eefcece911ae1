"""Carrying the regions of a small copy up to the full image, with borders that follow its edges."""

from itertools import pairwise

import numpy as np

from ..algorithms.compiled import kernel
from .labels import enlarged
from .photo import TOP, Photo

ALIKE = 0.04 * TOP  # Levels that differ by less than this count as much the same.


def refined(labels: np.ndarray, copies: list[Photo]) -> np.ndarray:
    """The labels of the first of some ever larger copies, at the size of the last.

    At each step, a pixel near a border takes a vote among the 3 x 3 pixels around it in the
    smaller copy, in which those that are near to it and look like it count most.
    """
    count = int(labels.max()) + 1
    for small, large in pairwise(copies):
        present, found = np.zeros(count + 1, bool), enlarged(labels, large.shape)
        y, x = ((np.arange(n) + 0.5) * m / n for m, n in zip(small.shape, large.shape, strict=True))
        near = _near_a_border(labels)
        _vote(labels, near, small.levels, large.levels, y, x, np.zeros(count), found)
        _mark_present(found, large.valid, present)
        for lost in np.flatnonzero(~present[:-1]):  # A thin region can lose every vote.
            found[enlarged(labels == lost, large.shape)] = lost
        labels = found
    return labels


def _near_a_border(labels: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.morphologyEx((labels + 1).astype(np.uint16), cv2.MORPH_GRADIENT, None) > 0


@kernel
def _vote(
    labels: np.ndarray,
    near: np.ndarray,
    small: np.ndarray,
    large: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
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
                    unlike = 1 + unlike / (bands * ALIKE * ALIKE)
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


@kernel
def _mark_present(labels: np.ndarray, valid: np.ndarray, present: np.ndarray) -> None:
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            if valid[y, x]:
                present[labels[y, x]] = True
