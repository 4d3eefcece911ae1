"""What three growing neural gases learn of an image: its cells, its colors and its textures."""

import math
from dataclasses import dataclass

import numpy as np

from ..algorithms.compiled import kernel
from ..algorithms.gng import GrowingNeuralGas
from ..algorithms.labeling import nearest_prototype
from .labels import connected_pieces
from .survey import Survey

INSERT_EVERY, SIGNALS_PER_UNIT, MOST_SIGNALS = 25, 40, 50_000
POSITION_WEIGHT = 80  # Crossing a square image counts as this much lightness.
STANDS_OUT = 50  # A pixel this far from the median around it is a corner or a line, not noise.


@dataclass(frozen=True, eq=False)
class Codebook:
    """A gas that has learned one point for each pixel, and the unit that each pixel is nearest."""

    gas: GrowingNeuralGas
    points: np.ndarray  #: (height, width, features)
    prototypes: np.ndarray  #: (units, features)
    winners: np.ndarray  #: (height, width)


def learn_codebook(points: np.ndarray, valid: np.ndarray, units: int, seed: int) -> Codebook:
    """Grow a gas of at most ``units`` on the (height, width, features) points that have data."""
    table, rows = points.reshape(valid.size, -1), np.flatnonzero(valid)
    signals = min(max(1500, SIGNALS_PER_UNIT * units), max(MOST_SIGNALS, 3 * units))
    gas = GrowingNeuralGas(
        table[np.random.default_rng(seed).choice(rows, min(signals, len(rows)), replace=False)],
        seed,
        max_units=units,
        insert_every=min(INSERT_EVERY, 2 * signals // (3 * units)),
        winner_rate=0.08,
        neighbor_rate=0.002,
        iterations=signals,
    ).run()
    prototypes = gas.state.prototypes
    winners = nearest_prototype(table, prototypes).reshape(valid.shape)
    return Codebook(gas, points, prototypes, winners)


def learn_cells(seen: Survey, units: int, seed: int) -> Codebook:
    """A gas on color and position: each unit wins pixels that look alike and lie together."""
    height, width = seen.photo.shape
    points = np.empty((height, width, 5), np.float32)
    step = (
        POSITION_WEIGHT / math.sqrt(height * width) if (seen.color != seen.color[0, 0]).any() else 0
    )
    points[..., :3] = _without_noise(seen.color)
    points[..., 3], points[..., 4] = np.arange(height)[:, None] * step, np.arange(width) * step
    return learn_codebook(points, seen.photo.valid, units, seed)


def whole_cells(labels: np.ndarray, seen: Survey, smallest: int) -> np.ndarray:
    """Number the connected pieces from 0. The pixels of pieces under ``smallest`` join a neighbor.

    So do slivers one pixel wide, which are the mixed pixels along an edge, if ``smallest`` is 4 or
    more; and pixels without data, which lets cells on two sides of a gap touch.
    """
    pieces = connected_pieces(np.where(seen.photo.valid, labels, -1))
    areas = np.bincount(pieces.ravel() + 1)[1:]
    kept = areas >= min(smallest, areas.max())
    if smallest >= 4 and (solid := kept & _has_a_square(pieces)).any():
        kept = solid
    cells = np.append(np.where(kept, kept.cumsum() - 1, -1), -1).astype(np.int32)[pieces]
    waiting, reach = np.flatnonzero(cells < 0), 8.0
    while len(waiting):  # Similar pixels join first, so that no cell grows across an edge.
        chosen = np.empty(len(waiting), np.int32)
        _most_similar_neighbors(cells, seen.color, waiting, reach, chosen)
        cells.ravel()[waiting] = chosen
        waiting, reach = waiting[chosen < 0], 1.5 * reach
    return cells


def _has_a_square(pieces: np.ndarray) -> np.ndarray:
    """For each piece, whether 2 x 2 pixels fit into it."""
    corner = pieces[1:, 1:]
    whole = (corner == pieces[:-1, 1:]) & (corner == pieces[1:, :-1]) & (corner == pieces[:-1, :-1])
    return np.bincount(corner[whole] + 1, minlength=pieces.max() + 2)[1:] > 0


def _without_noise(color: np.ndarray) -> np.ndarray:
    """A median filter: a blur would put a strip of mixed color, and so cells, along each edge."""
    import cv2

    median = cv2.medianBlur(cv2.medianBlur(color, 3), 3)
    far = np.square(color - median) @ np.ones(3, np.float32) > STANDS_OUT**2
    median[far] = color[far]
    return median


@kernel
def _most_similar_neighbors(
    cells: np.ndarray, color: np.ndarray, waiting: np.ndarray, reach: float, chosen: np.ndarray
) -> None:
    """For each waiting pixel, the cell of the neighbor nearest in color, within reach; or -1."""
    height, width = cells.shape
    for index in range(len(waiting)):
        y, x = waiting[index] // width, waiting[index] % width
        least, chosen[index] = reach * reach, -1
        for v, u in ((y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x)):
            if 0 <= v < height and 0 <= u < width and cells[v, u] >= 0:
                distance = 0.0
                for channel in range(3):
                    difference = color[y, x, channel] - color[v, u, channel]
                    distance += difference * difference
                if distance < least:
                    least, chosen[index] = distance, cells[v, u]
