"""The grid of a self-organizing map. Unit i lies in row i // columns and column i % columns.

Neighbors are one step apart. In a hexagonal grid the odd rows are shifted by half a step.
"""

import math

import numpy as np

from .compiled import kernel

ROW_HEIGHT = math.sqrt(3) / 2  # of a hexagonal grid
FAINT = 1e-20  # A smaller h counts as 0, which spares the far rows of a large map.


def grid_positions(shape: tuple[int, int], hexagonal: bool) -> np.ndarray:
    """(units, 2): each unit's place on the grid, as (across, down)."""
    row, column = np.divmod(np.arange(shape[0] * shape[1], dtype=float), shape[1])
    return np.column_stack([column + row % 2 / 2, row * ROW_HEIGHT] if hexagonal else [column, row])


def grid_edges(shape: tuple[int, int], hexagonal: bool) -> np.ndarray:
    """(edges, 2): the pairs of units that are one step apart."""
    units = np.arange(shape[0] * shape[1]).reshape(shape)
    pairs = [(units[:, :-1], units[:, 1:]), (units[:-1], units[1:])]
    if hexagonal:
        pairs += [(units[:-1:2, 1:], units[1::2, :-1]), (units[1:-1:2, :-1], units[2::2, 1:])]
    return np.vstack([np.column_stack([a.ravel(), b.ravel()]) for a, b in pairs])


@kernel
def fill_neighborhood(
    heights: np.ndarray, bells: np.ndarray, center: int, sigma: float, hexagonal: bool
) -> tuple[int, int]:
    """Set (rows, columns) ``heights`` to exp(−g² / 2σ²), with g the grid distance to ``center``.

    Such a bell is the product of one down the rows and one across the columns, for which
    ``bells`` has room. Returns the range of units outside which every height is 0.
    """
    rows, columns = heights.shape
    own_row, own_column = divmod(center, columns)
    q = math.exp(-0.5 / sigma**2)
    _fill_bell(bells[0], rows, own_row, False, q ** (ROW_HEIGHT**2) if hexagonal else q)
    _fill_bell(bells[1], columns, own_column, False, q)
    if hexagonal:
        _fill_bell(bells[2], columns, own_column + own_row % 2, True, q)
    first, last = rows, 0
    for row in range(rows):
        down, across = bells[0, row], bells[1 + (hexagonal & (row - own_row) & 1)]
        for column in range(columns):
            heights[row, column] = down * across[column]
        if down > 0:
            first, last = min(first, row), row
    return first * columns, (last + 1) * columns


@kernel
def _fill_bell(bell: np.ndarray, length: int, peak: int, half: bool, q: float) -> None:
    """q^(d²) at the distance d from ``peak`` or, with ``half``, from half a step before it.

    Each height follows from the last by two multiplications, which is far cheaper than exp.
    """
    height, ratio = (math.sqrt(math.sqrt(q)), q * q) if half else (1.0, q)
    for d in range(length):
        if height < FAINT:
            height = ratio = 0.0
        if peak + d < length:
            bell[peak + d] = height
        if peak - half - d >= 0:
            bell[peak - half - d] = height
        height, ratio = height * ratio, ratio * (q * q)
