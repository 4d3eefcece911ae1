"""The mode filter: every pixel takes the most common label around it."""

import numpy as np

from ..algorithms.compiled import allocating_kernel, kernel
from ..algorithms.parameters import whole_number

LARGEST_WINDOW = 101  # Twice its area fits in 16 bits.
TILES_A_CALL = 256  # Ctrl-C is heard between calls.


def mode_filter(labels: np.ndarray, window: int = 7) -> np.ndarray:
    """The most common label in the ``window`` x ``window`` square around each pixel.

    In a tie a pixel keeps its label if that is among the most common, and else takes the lowest
    of them. Pixels labeled -1 have no vote, and stay -1. An even window is made one larger.
    """
    reach = whole_number("window", window, 1, LARGEST_WINDOW) // 2
    labels = np.asarray(labels)
    if labels.ndim != 2 or labels.dtype.kind not in "iu" or not labels.size:
        raise ValueError("labels must be whole numbers of shape (height, width).")
    if labels.min() < -1 or (highest := int(labels.max())) >= 2**31 - 1:
        raise ValueError("labels must be from -1 to 2,147,483,646.")
    labels = np.ascontiguousarray(labels, np.int32)
    filtered = labels.copy()
    side = 32 * (1 + reach // 5)  # of a tile, with the margin that its windows reach into
    fits_a_byte = highest < 255 and 2 * (2 * reach + 1) ** 2 < 255  # That doubles the speed.
    inner, seen = side - 2 * reach, np.zeros(highest + 2, np.uint8 if fits_a_byte else np.uint16)
    for top in range(0, len(labels) if reach else 0, inner):
        for left in range(0, labels.shape[1], TILES_A_CALL * inner):
            right = min(left + TILES_A_CALL * inner, labels.shape[1])
            _filter_tiles(labels, filtered, reach, side, top, left, right, seen)
    return filtered


@allocating_kernel
def _filter_tiles(
    labels: np.ndarray,
    filtered: np.ndarray,
    reach: int,
    side: int,
    top: int,
    first: int,
    last: int,
    seen: np.ndarray,
) -> None:
    """A tile holds only a few labels. Each one's votes are counted for the whole tile at once."""
    inner, area = side - 2 * reach, side * side
    tile, present = np.empty(area, seen.dtype), np.empty(area + 1, np.int32)
    columns, votes = np.empty(area, seen.dtype), np.empty(area, seen.dtype)
    most, winners = np.empty(inner * side, seen.dtype), np.empty(inner * side, seen.dtype)
    for left in range(first, last, inner):
        count = _load(labels, top - reach, left - reach, side, tile, present, seen)
        if count > 1:
            for i in range(len(most)):
                most[i] = winners[i] = 0
            _sort(present, count)
            for rank in range(count):
                code = seen[present[rank] + 1]
                if reach == 3:  # With constant sizes the sums stay in registers.
                    _vote_7_by_7(tile, code, rank, columns, most, winners)
                else:
                    _vote(tile, code, rank, reach, side, columns, votes, most, winners)
            for row in range(min(inner, len(labels) - top)):
                target, won = filtered[top + row, left:], winners[row * side :]
                for column in range(min(inner, len(target))):
                    target[column] = present[won[column]] if target[column] >= 0 else -1
        for rank in range(count):
            seen[present[rank] + 1] = 0


@kernel
def _load(
    labels: np.ndarray,
    top: int,
    left: int,
    side: int,
    tile: np.ndarray,
    present: np.ndarray,
    seen: np.ndarray,
) -> int:
    """List the labels of a tile, and write it in codes from 1. The code of a label l is
    ``seen[l + 1]``; 0 stands for no data, and for what lies beyond the image."""
    count, start = 0, max(left, 0)
    for i in range(len(tile)):
        tile[i] = 0
    for row in range(max(top, 0), min(top + side, len(labels))):
        line, codes = labels[row, start : left + side], tile[(row - top) * side + start - left :]
        for column in range(len(line)):
            place = np.uint32(line[column] + 1)
            if seen[place] == 0 and place > 0:
                present[count] = line[column]
                count += 1
                seen[place] = count
            codes[column] = seen[place]
    return count


@kernel
def _sort(values: np.ndarray, count: int) -> None:
    for end in range(1, count):
        value, place = values[end], end
        while place and values[place - 1] > value:
            values[place] = values[place - 1]
            place -= 1
        values[place] = value


@kernel
def _vote(
    tile: np.ndarray,
    code: int,
    rank: int,
    reach: int,
    side: int,
    columns: np.ndarray,
    votes: np.ndarray,
    most: np.ndarray,
    winners: np.ndarray,
) -> None:
    """Count ``code`` in the window whose top left corner is each pixel: down, then across."""
    for i in range(len(most)):
        columns[i] = votes[i] = 0
    for shift in range(2 * reach + 1):
        below = tile[shift * side :]
        for i in range(len(most)):
            columns[i] += below[i] == code
    for shift in range(2 * reach + 1):
        beside = columns[shift:]
        for i in range(len(most)):
            votes[i] += beside[i]
    centers = tile[reach * side + reach :]
    for i in range(len(most)):
        _record(votes[i], centers[i] == code, rank, i, most, winners)


@kernel
def _vote_7_by_7(
    tile: np.ndarray,
    code: int,
    rank: int,
    columns: np.ndarray,
    most: np.ndarray,
    winners: np.ndarray,
) -> None:
    small = tile.dtype.type  # Without the casts, numba would sum in 64 bits.
    for i in range(26 * 32):
        total = small(0)
        for shift in range(7):
            total = small(total + (tile[i + shift * 32] == code))
        columns[i] = total
    for i in range(26 * 32):
        total = small(0)
        for shift in range(7):
            total = small(total + columns[i + shift])
        _record(total, tile[i + 3 * 32 + 3] == code, rank, i, most, winners)


@kernel
def _record(
    votes: int, own: bool, rank: int, i: int, most: np.ndarray, winners: np.ndarray
) -> None:
    """A pixel's own label has half a vote more. Ranks rise, so max() keeps the latest winner."""
    small = most.dtype.type
    score = small(2 * votes + own)
    winners[i] = max(winners[i], small(rank) if score > most[i] else small(0))
    most[i] = max(most[i], score)
