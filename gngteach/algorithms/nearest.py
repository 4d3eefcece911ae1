"""Finding the nearest prototype, for one signal and for millions of points."""

import numpy as np

from .compiled import kernel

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
def two_smallest(values: np.ndarray, count: int) -> tuple[int, int]:
    """Where the smallest and second smallest of the first ``count`` values are.

    Ties go to the earlier one. With one value, both answers are 0.
    """
    first = second = 0
    best = next_best = np.inf
    for index in range(count):
        value = values[index]
        if value < next_best:
            if value < best:
                first, second, best, next_best = index, first, value, best
            else:
                second, next_best = index, value
    return first, second


@kernel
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
