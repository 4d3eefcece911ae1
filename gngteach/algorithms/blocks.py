"""Assigning every point to its nearest prototype, exactly, without measuring most distances.

The points are sorted once into small blocks of near neighbors. Most blocks lie wholly inside one
prototype's cell, which a test of the block's box proves, and are then counted in one go. In the
others, only the prototypes that could win a part of the box are tried.

The functions work on any memory with ``weights``, ``distances`` and the fields that
:func:`block_fields` makes. k-means and the batch SOM share them.
"""

from typing import Any

import numpy as np

from .aligned import aligned_empty
from .compiled import allocating_kernel, kernel
from .nearest import smallest, squared_distances

SIZE = 128  # points in a block
LANES = 16
MIDDLE, REACH, PULL, SCATTER = range(4)  # a box: m, largest |x − m|, Σ (x − m) and Σ (x − m)²
MOST_BITS = 18  # The sorting grid has at most 2^18 cells, and at most 2^8 along one feature.
MOST_WORK = 10**10  # multiplications in one iteration: more could not be interrupted promptly
SAFE = 1 - 1e-9  # Keeps rounding from ruling out a prototype that ties.


def block_fields(points: np.ndarray, units: int) -> dict[str, np.ndarray]:
    """The points in blocks, and empty tallies for some units."""
    count, features = -(-len(points) // SIZE), points.shape[1]
    blocks, boxes = aligned_empty((count, features, SIZE)), np.zeros((count, 4, features))
    blocks[-1:], places = 0, np.empty(len(points), np.int32)
    if len(points):
        _fill_blocks(points, *_sorting_grid(points), places, blocks, boxes)
    for array in (blocks, boxes, places):
        array.flags.writeable = False
    return {
        "blocks": blocks,
        "boxes": boxes,
        "places": places,
        "labels": np.full((count, SIZE), -1, np.int32),
        "owners": np.full(count, -1),
        "scratch": np.zeros((2, SIZE)),
        "nearest": np.zeros(SIZE, np.int64),
        **tally_fields(features, units),
    }


def tally_fields(features: int, units: int) -> dict[str, np.ndarray]:
    """The fields that have an entry for each unit."""
    return {
        "sizes": np.zeros(units, np.int64),
        "pulls": np.zeros((features, units)),
        "errors": np.zeros(units),
        "distances": np.zeros(units),
    }


def labels_of(net: Any) -> np.ndarray:
    """Each point's unit, in the order in which the points were given."""
    labels = net.labels.ravel().take(net.places)
    labels.flags.writeable = False  # A state then needs no copy.
    return labels


@kernel
def assign_blocks(net: Any) -> int:
    """Label each point with its nearest unit, and return how many labels that changed.

    For each unit, ``sizes`` counts its points, ``pulls`` sums x − w and ``errors`` sums ‖x − w‖².
    """
    units, changes = len(net.sizes), 0
    for unit in range(units):
        net.sizes[unit], net.errors[unit] = 0, 0.0
        for feature in range(len(net.weights)):
            net.pulls[feature, unit] = 0.0
    for block in range(len(net.blocks)):
        size = min(SIZE, len(net.places) - block * SIZE)
        squared_distances(net.weights, units, net.boxes[block, MIDDLE], net.distances)
        favorite = smallest(net.distances, units, -1)
        if _count_contenders(net, block, favorite) == 1:
            changes += _assign_whole(net, block, size, favorite)
        else:
            changes += _assign_each(net, block, size, _list_contenders(net))
    return changes


@kernel
def _count_contenders(net: Any, block: int, favorite: int) -> int:
    """Turn ``distances`` into each unit's least lag behind the favorite anywhere in the box.

    A unit whose lag is positive wins nothing there.
    """
    lags, lead, contenders = net.distances, net.distances[favorite], 0
    for unit in range(len(lags)):
        lags[unit] = lags[unit] * SAFE - lead
    for feature in range(len(net.weights)):
        width, at = 2 * net.boxes[block, REACH, feature], net.weights[feature, favorite]
        for unit in range(len(lags)):
            lags[unit] -= width * abs(net.weights[feature, unit] - at)
    for unit in range(len(lags)):
        contenders += lags[unit] <= 0
    return contenders


@kernel
def _list_contenders(net: Any) -> int:
    """Overwrite the first lags with the numbers of the contenders, and return how many."""
    count = 0
    for unit in range(len(net.distances)):
        contends = net.distances[unit] <= 0
        net.distances[np.uint64(count)] = unit
        count += contends
    return count


@kernel
def _assign_whole(net: Any, block: int, size: int, unit: int) -> int:
    box, changes = net.boxes[block], 0
    net.sizes[unit] += size
    for feature in range(len(net.weights)):
        gap, pull = box[MIDDLE, feature] - net.weights[feature, unit], box[PULL, feature]
        net.pulls[feature, unit] += pull + size * gap
        net.errors[unit] += box[SCATTER, feature] + (2 * pull + size * gap) * gap
    if net.owners[block] != unit:
        net.owners[block] = unit
        for i in range(size):
            changes += net.labels[block, i] != unit
            net.labels[block, i] = unit
    return changes


@kernel
def _assign_each(net: Any, block: int, size: int, contenders: int) -> int:
    points, trial, least, nearest = net.blocks[block], net.scratch[0], net.scratch[1], net.nearest
    net.owners[block], changes = -1, 0
    for i in range(SIZE):
        least[i], nearest[i] = np.inf if i < size else -1.0, -1  # Nobody wins the padding.
    for contender in range(contenders):
        unit = int(net.distances[contender])
        squared_distances(points, SIZE, net.weights[:, unit], trial)
        for i in range(SIZE):
            nearest[i] = unit if trial[i] < least[i] else nearest[i]
            least[i] = min(least[i], trial[i])
    for contender in range(contenders):
        _tally(net, block, int(net.distances[contender]))
    for i in range(SIZE):
        changes += net.labels[block, i] != nearest[i]
        net.labels[block, i] = nearest[i]
    return changes


@kernel
def _tally(net: Any, block: int, unit: int) -> None:
    won = 0
    for i in range(SIZE):
        won += net.nearest[i] == unit
    if won:
        net.sizes[unit] += won
        net.errors[unit] += _sum_won(net, unit, net.scratch[1], 0.0)
        for feature in range(len(net.weights)):
            values, w = net.blocks[block, feature], net.weights[feature, unit]
            net.pulls[feature, unit] += _sum_won(net, unit, values, w)


@kernel
def _sum_won(net: Any, unit: int, values: np.ndarray, origin: float) -> float:
    """Σ (value − origin) over the points that a unit won, in lanes that run side by side."""
    lanes, total = net.scratch[0], 0.0
    for lane in range(LANES):
        part = 0.0
        for row in range(SIZE // LANES):
            i = row * LANES + lane
            offset = values[i] - origin
            part = part + offset if net.nearest[i] == unit else part
        lanes[lane] = part
    for lane in range(LANES):
        total += lanes[lane]
    return total


def _sorting_grid(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A grid whose cells are numbered along a Z-order curve, so near numbers are near cells.

    Feature f has level (x − low[f]) · scale[f], and a cell's number is the sum of its
    ``codes[f, level]``. The grid only affects speed, so a sample of the points serves to fit it.
    """
    sample = np.ascontiguousarray(points[:: len(points) // 1024 | 1].T)
    low, spans = sample.min(axis=1), np.maximum(np.ptp(sample, axis=1), 1e-300)
    codes, levels = np.zeros((len(low), 256), np.int32), np.arange(256, dtype=np.int32)
    cuts, widths = [0] * len(low), spans.tolist()
    bits = min(MOST_BITS, 8 * len(low), (len(points) // 4).bit_length())
    for bit in reversed(range(bits)):
        widest = widths.index(max(widths))
        cuts[widest] += 1
        widths[widest] = widths[widest] / 2 if cuts[widest] < 8 else -1
        codes[widest] |= (levels >> 8 - cuts[widest] & 1) << bit
    return low, 256 / spans, codes


@allocating_kernel
def _fill_blocks(
    points: np.ndarray,
    low: np.ndarray,
    scale: np.ndarray,
    codes: np.ndarray,
    places: np.ndarray,
    blocks: np.ndarray,
    boxes: np.ndarray,
) -> None:
    """Sort the points by cell, in one counting pass, and describe each block's box."""
    features = range(points.shape[1])
    starts = np.zeros(2 + sum([codes[f, 255] for f in features]), np.int32)
    for row in range(len(points)):
        cell = 0
        for f in features:
            cell += codes[f, np.uint64(min(max((points[row, f] - low[f]) * scale[f], 0), 255))]
        places[row] = cell
        starts[cell + 1] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    for row in range(len(points)):
        place = starts[places[row]]
        starts[places[row]] += 1
        places[row] = place
        for f in features:
            blocks[place // SIZE, f, place % SIZE] = points[row, f]
    for block in range(len(blocks)):
        for f in features:
            values = blocks[block, f, : min(SIZE, len(points) - block * SIZE)]
            least = most = first = values[0]
            pull = scatter = 0.0
            for i in range(len(values)):
                least, most = min(least, values[i]), max(most, values[i])
                pull, scatter = pull + (values[i] - first), scatter + (values[i] - first) ** 2
            middle, box = (least + most) / 2, boxes[block, :, f]
            gap = first - middle
            box[MIDDLE], box[REACH] = middle, max(most - middle, middle - least)
            box[PULL] = pull + len(values) * gap
            box[SCATTER] = scatter + (2 * pull + len(values) * gap) * gap
