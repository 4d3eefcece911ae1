"""Finding the nearest prototype, for one signal and for millions of points."""

import numpy as np

from .compiled import allocating_kernel, kernel

HIGHEST = 2**63 - 1
BLOCK = 256  # Points are labeled this many at a time, which fits the processor's first cache.


@kernel
def squared_distances(
    weights: np.ndarray, count: int, signal: np.ndarray, distances: np.ndarray
) -> None:
    """Fill ``distances`` with ‖w − x‖² for the first ``count`` units.

    ``weights`` is (features, units): with units innermost, several are handled per instruction.
    """
    x = signal[0]
    for unit in range(count):
        distances[unit] = (weights[0, unit] - x) ** 2
    for feature in range(1, len(signal)):
        x = signal[feature]
        for unit in range(count):
            distances[unit] += (weights[feature, unit] - x) ** 2


@kernel
def smallest(values: np.ndarray, count: int, skip: int) -> int:
    """Where the smallest of the first ``count`` values is, not looking at index ``skip`` (or -1).

    The values must not be negative. Ties go to the earlier one.
    """
    # Such floats sort as their bits do, and only loops over integers are vectorized.
    bits = values.view(np.int64)
    least, where = HIGHEST, count
    for index in range(count):
        least = min(least, bits[index] if index != skip else HIGHEST)
    for index in range(count):
        where = min(where, index if (bits[index] == least) & (index != skip) else count)
    return where


@kernel
def two_smallest(values: np.ndarray, count: int) -> tuple[int, int]:
    """Where the smallest and second smallest are. With one value, both answers are 0."""
    first = smallest(values, count, -1)
    return first, smallest(values, count, first) if count > 1 else first


@allocating_kernel
def _label(points: np.ndarray, prototypes: np.ndarray, labels: np.ndarray) -> None:
    features = points.shape[1]
    block = np.zeros((features, BLOCK))
    distances, best, winners = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK, np.int64)
    for start in range(0, len(points), BLOCK):
        size = min(BLOCK, len(points) - start)
        for i in range(size):
            best[i], winners[i] = np.inf, 0
            for feature in range(features):
                block[feature, i] = points[start + i, feature]
        for unit in range(len(prototypes)):
            squared_distances(block, size, prototypes[unit], distances)
            for i in range(size):
                nearer = distances[i] < best[i]
                winners[i] = unit if nearer else winners[i]
                best[i] = distances[i] if nearer else best[i]
        for i in range(size):
            labels[start + i] = winners[i]


def nearest_prototype(points: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """The index of the prototype nearest to each row of ``points``. Ties go to the first."""
    labels = np.empty(len(points), np.int32)
    prototypes = np.array(prototypes, np.float64, order="C")
    for start in range(0, len(points), 256 * BLOCK):
        part = slice(start, start + 256 * BLOCK)
        _label(np.array(points[part], np.float64, order="C"), prototypes, labels[part])
    return labels
