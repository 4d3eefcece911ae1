"""Label images: (height, width) int32, where -1 means no data."""

import numpy as np

from ..algorithms.compiled import allocating_kernel, kernel


def renumbered(labels: np.ndarray, valid: np.ndarray) -> tuple[np.ndarray, int]:
    """A copy with labels from 0 without gaps, in their old order; and how many there are."""
    fresh = np.array(labels, np.int32, order="C")
    fresh[~valid] = -1
    used = present(fresh, int(fresh.max()))
    if not used[:-1].all():
        table = np.cumsum(used, dtype=np.int32) - 1
        table[-1] = -1
        _look_up(fresh.reshape(-1), table)
    return fresh, int(used[:-1].sum())


def present(labels: np.ndarray, highest: int) -> np.ndarray:
    """Whether each label from 0 to ``highest``, and last -1, occurs. Labels can index it."""
    used = np.zeros(highest + 2, bool)
    _mark_used(labels.reshape(-1), used)
    return used


def connected_pieces(labels: np.ndarray, diagonal: bool = False) -> np.ndarray:
    """A label for each connected piece, from 0 in reading order. Corners join if ``diagonal``."""
    pieces = np.empty(labels.shape, np.int32)
    _find_pieces(
        np.ascontiguousarray(labels, np.int32).ravel(), pieces.ravel(), labels.shape[1], diagonal
    )
    return pieces


def enlarged(labels: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The labels at another (height, width), larger or smaller: each pixel takes the nearest."""
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new)
        for old, new in zip(labels.shape, shape, strict=True)
    )
    return labels.take(columns, axis=1).take(rows, axis=0)


@kernel
def _mark_used(labels: np.ndarray, used: np.ndarray) -> None:
    for label in labels:
        used[label] = True


@kernel
def _look_up(labels: np.ndarray, table: np.ndarray) -> None:
    for pixel in range(len(labels)):
        labels[pixel] = table[labels[pixel]]


@kernel
def _root(parents: np.ndarray, pixel: int) -> int:
    while parents[pixel] != pixel:
        parents[pixel] = parents[parents[pixel]]
        pixel = parents[pixel]
    return pixel


@kernel
def _join(parents: np.ndarray, a: int, b: int) -> None:
    a, b = _root(parents, a), _root(parents, b)
    parents[max(a, b)] = min(a, b)


@kernel
def _find_pieces(labels: np.ndarray, pieces: np.ndarray, width: int, diagonal: bool) -> None:
    """Union-find, in which ``pieces`` first holds each pixel's parent: always an earlier pixel."""
    for start in range(0, len(labels), width):
        for pixel in range(start, start + width):
            label, above = labels[pixel], pixel - width
            left = pixel > start and labels[pixel - 1] == label
            pieces[pixel] = pieces[pixel - 1] if left else pixel
            if start == 0:
                continue
            if labels[above] == label:
                if not (left and labels[above - 1] == label):
                    _join(pieces, pixel, above)
            elif diagonal:
                if pixel > start and labels[above - 1] == label:
                    _join(pieces, pixel, above - 1)
                if pixel + 1 < start + width and labels[above + 1] == label:
                    _join(pieces, pixel, above + 1)
    count = 0
    for pixel in range(len(labels)):
        if labels[pixel] < 0:
            pieces[pixel] = -1
        elif pieces[pixel] == pixel:
            pieces[pixel] = count
            count += 1
        else:
            pieces[pixel] = pieces[pieces[pixel]]


@allocating_kernel
def region_sums(labels: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """(count, bands + 1): for each label the sums of its (height, width, bands), then its area."""
    bands = values.shape[2]
    sums = np.zeros((count, bands + 1))
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            label = labels[row, column]
            if label >= 0:
                for band in range(bands):
                    sums[label, band] += values[row, column, band]
                sums[label, bands] += 1
    return sums


def borders(labels: np.ndarray) -> np.ndarray:
    """The pixels whose right or lower neighbor has another label."""
    found = np.zeros(labels.shape, bool)
    found[:, :-1] = labels[:, :-1] != labels[:, 1:]
    found[:-1] |= labels[:-1] != labels[1:]
    return found
