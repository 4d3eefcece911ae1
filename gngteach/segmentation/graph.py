"""From an image to its region graph: the sums over each cell, and along each border."""

import math
from typing import Annotated, Any

import numpy as np

from ..algorithms import merge_cues as columns
from ..algorithms.merge_cues import COLOR_BINS, TEXTURE_BINS, RegionGraph
from ..algorithms.parameters import Parameter, whole_number
from .cells import Codebook, learn_cells, learn_codebook, whole_cells
from .labels import enlarged, region_sums
from .photo import Photo
from .survey import Survey, blurred, pyramid, survey

UNITS, MOST_UNITS = 200, 20_000
UnitCount = Annotated[
    int, Parameter("The units of the gas that makes the cells.", 2, MOST_UNITS, "", (2, 400))
]
COLOR_BLUR, TEXTURE_BLUR = 2.7, 0.25  # A pixel also counts in the bins about this near to its own.
GAP_WEIGHT = 0.01  # What a border counts for where there is no data.


def region_graph(
    image: Any, seed: int = 0, *, max_units: int = UNITS, cells: Any = None
) -> RegionGraph:
    """Cut an image into small cells and measure them, ready for :class:`gngteach.RegionMerging`.

    The cells are the connected pieces of what the ``max_units`` units of a growing neural gas win,
    or of your own (height, width) labels ``cells``. An image of more than 240 x 160 pixels is
    reduced to about that many, and the graph's ``picture`` and ``cells`` have the reduced size.
    """
    photo, seed = Photo.of(image), whole_number("seed", seed)
    units = whole_number("max_units", max_units, 2, MOST_UNITS)
    seen = survey(pyramid(photo))
    if cells is None:
        return learn_graph(seen, units, seed)[0]
    labels = np.asarray(cells)
    if labels.shape != photo.shape or labels.dtype.kind not in "biu":
        raise ValueError(
            f"cells must be whole numbers of the image's shape {photo.shape}, not {labels.dtype} "
            f"of shape {labels.shape}."
        )
    labels = np.unique(enlarged(labels, seen.photo.shape), return_inverse=True)[1]
    return _measured(seen, whole_cells(labels, seen, 1), seed)[0]


def learn_graph(
    seen: Survey, units: int, seed: int, least: int = 0
) -> tuple[RegionGraph, list[Codebook]]:
    """The graph, of ``least`` cells or more if it can be; the gases of cells, colors, textures."""
    pixels = int(seen.photo.valid.sum())
    units = min(units, 8 + pixels // 30)  # In a small image, more would only make crumbs.
    gas = learn_cells(seen, max(units, 2 * min(least, pixels)), seed)
    smallest = min(max(4, round(math.sqrt(pixels) / 20)), pixels // 64)
    cells = whole_cells(gas.winners, seen, smallest)
    if cells.max() + 1 < least:
        cells = whole_cells(gas.winners, seen, 1)
    graph, codebooks = _measured(seen, cells, seed)
    return graph, [gas, *codebooks]


def _measured(seen: Survey, cells: np.ndarray, seed: int) -> tuple[RegionGraph, list[Codebook]]:
    photo, count = seen.photo, int(cells.max()) + 1
    pairs, borders = _border_sums(seen, cells, count)
    cells = np.where(photo.valid, cells, np.int32(-1))
    frame = np.zeros(photo.shape, np.float32)
    for side in (frame[0], frame[-1], frame[:, 0], frame[:, -1]):
        side += 1
    maps = seen.color, seen.edge, seen.grain, frame
    sums = region_sums(cells, np.dstack(maps), count)
    touching = np.bincount(pairs.ravel(), borders[:, columns.LENGTH].repeat(2), count)
    colors = learn_codebook(seen.color, photo.valid, COLOR_BINS, seed)
    textures = learn_codebook(seen.texture, photo.valid, TEXTURE_BINS, seed)
    regions = np.column_stack(
        [
            sums,
            touching + sums[:, columns.FRAME],
            _histograms(cells, count, colors, COLOR_BINS, COLOR_BLUR),
            _histograms(cells, count, textures, TEXTURE_BINS, TEXTURE_BLUR),
        ]
    )
    return RegionGraph(photo.picture(), cells, regions, pairs, borders), [colors, textures]


def _histograms(
    cells: np.ndarray, count: int, book: Codebook, bins: int, blur: float
) -> np.ndarray:
    """(cells, bins): how many pixels of each cell each unit wins, shared with similar units."""
    units = len(book.prototypes)
    counts = np.bincount(((cells + 1) * units + book.winners).ravel(), None, (count + 1) * units)
    squared = ((book.prototypes[:, None] - book.prototypes) ** 2).sum(axis=2)
    sharing = np.zeros((units, bins))
    sharing[:, :units] = np.exp(-np.minimum(squared / (2 * blur**2), 50))
    return counts.reshape(-1, units)[1:] @ (sharing / sharing.sum(axis=1, keepdims=True))


def _border_sums(seen: Survey, cells: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of cells that touch, and the sums over the pairs of pixels at which they do."""
    index = np.arange(cells.size).reshape(cells.shape)
    across = index[:, :-1][cells[:, :-1] != cells[:, 1:]]
    down = index[:-1][cells[:-1] != cells[1:]]
    here, there = np.append(across, down), np.append(across + 1, down + cells.shape[1])

    def mean(values: np.ndarray) -> np.ndarray:
        return (values.take(here) + values.take(there)) / 2

    def step(values: np.ndarray, sigma: float) -> np.ndarray:
        table = blurred(values, sigma).reshape(cells.size, -1)
        difference = table.take(here, axis=0) - table.take(there, axis=0)
        return np.sqrt(np.einsum("ij,ij->i", difference, difference))

    a, b = cells.take(here).astype(np.int64), cells.take(there)
    keys, pair = np.unique(np.minimum(a, b) * count + np.maximum(a, b), return_inverse=True)
    weights = np.where(seen.photo.valid.take(here) & seen.photo.valid.take(there), 1, GAP_WEIGHT)
    readings = (
        mean(seen.edge),
        mean(seen.sharpness),
        mean(seen.salience),
        step(seen.color[..., 0], 1),
        step(seen.color[..., 1:], 6),
        step(seen.texture, 4.3) * 5,
        1,
    )
    sums = [np.bincount(pair, weights * x, len(keys)) for x in readings]
    return np.column_stack(np.divmod(keys, count)), np.column_stack(sums).astype(float)
