"""The grid of a self-organizing map. Unit i lies in row i // columns and column i % columns.

Neighbors are one step apart. In a hexagonal grid the odd rows are shifted by half a step.
"""

import math
from functools import lru_cache

import numpy as np

from .compiled import kernel
from .memory import read_only

ROW_HEIGHT = math.sqrt(3) / 2  # of a hexagonal grid
FAINT = 46.0  # exp(−t) counts as 0 from here on, where it is 1e-20.


def grid_positions(shape: tuple[int, int], hexagonal: bool) -> np.ndarray:
    """(units, 2): each unit's place on the grid, as (across, down)."""
    row, column = np.divmod(np.arange(shape[0] * shape[1], dtype=float), shape[1])
    return np.column_stack([column + row % 2 / 2, row * ROW_HEIGHT] if hexagonal else [column, row])


@lru_cache(8)
def grid_edges(shape: tuple[int, int], hexagonal: bool) -> np.ndarray:
    """(edges, 2): the pairs of units that are one step apart."""
    units = np.arange(shape[0] * shape[1]).reshape(shape)
    pairs = [(units[:, :-1], units[:, 1:]), (units[:-1], units[1:])]
    if hexagonal:
        pairs += [(units[:-1:2, 1:], units[1::2, :-1]), (units[1:-1:2, :-1], units[2::2, 1:])]
    return read_only(np.vstack([np.column_stack([a.ravel(), b.ravel()]) for a, b in pairs]))


@kernel
def fill_neighborhood(heights: np.ndarray, grid: np.ndarray, center: int, sigma: float) -> None:
    """h = exp(−g² / 2σ²), with g the distance to ``center`` on a (2, units) grid of positions."""
    across, down, steepness = grid[0, center], grid[1, center], 0.5 / sigma**2
    for unit in range(len(heights)):
        squared = (grid[0, unit] - across) ** 2 + (grid[1, unit] - down) ** 2
        heights[unit] = decay(squared * steepness)


@kernel
def decay(t: float) -> float:
    """exp(−t) to within 1e-12, for t ≥ 0, as exp(−t / 256) squared eight times.

    Unlike ``math.exp`` this is plain arithmetic, which a loop does for many units at once.
    """
    u = min(t, FAINT) * (-1 / 256)
    v = u * u
    h = (1 + u) + v * ((1 / 2 + u * (1 / 6)) + v * (1 / 24 + u * (1 / 120)))  # Taylor's series
    for _ in range(8):
        h *= h
    return h if t < FAINT else 0.0
