"""Finding the nearest prototype to one signal."""

import numpy as np

from .compiled import kernel

HIGHEST = 2**63 - 1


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
