"""Four ways to split a cluster in two, one for each linkage.

m points can be split in 2^(m − 1) − 1 ways. Only for single linkage is the best one easy to find.

``tree`` is the memory of :class:`Divisive`. The cluster's coordinates are gathered in ``block``,
(features, points), and a rule sets ``sides`` to 0 or 1 for each of them. It returns the linkage
between the two sides.
"""

from typing import Any

import numpy as np

from .compiled import kernel
from .nearest import smallest, squared_distances

MOST_ROUNDS = 100
WORN = 1e-6  # A sum that subtractions have shrunk to this share of itself is added up afresh.


@kernel
def at_longest_gap(tree: Any, place: int, size: int) -> tuple[int, float]:
    """Single linkage: the size of the first half, and the longest edge of the spanning tree.

    Prim's method keeps adding the point that is nearest to those it has, so it finishes a cluster
    before it crosses a longer gap. Once all points are in its order (from the back), every
    cluster is a stretch that splits at its longest gap.
    """
    block, order, gaps, distances = tree.block, tree.order, tree.gaps, tree.scratch[0]
    for left in range(size - 1 if size == len(order) else 0, 0, -1):
        squared_distances(block, left, block[:, left], distances)
        for i in range(left):
            gaps[i] = min(gaps[i], distances[i])
        nearest, last = smallest(gaps, left, -1), left - 1
        gaps[nearest], gaps[last] = gaps[last], np.sqrt(gaps[nearest])
        order[nearest], order[last] = order[last], order[nearest]
        for f in range(len(block)):
            block[f, nearest], block[f, last] = block[f, last], block[f, nearest]
    longest = largest(gaps[place:], size - 1)
    return longest + 1, gaps[place + longest]


@kernel
def around_farthest_pair(tree: Any, size: int) -> float:
    """Complete linkage: every point joins the nearer of the two that are farthest apart."""
    block, from_a, from_b, from_mean = tree.block, tree.scratch[0], tree.scratch[1], tree.scratch[2]
    radius = np.sqrt(from_mean[most_remote(tree, size, from_mean)])
    a, b, widest = 0, 1, 0.0
    for i in range(size - 1, 0, -1):
        if (np.sqrt(from_mean[i]) + radius) ** 2 >= widest:  # Otherwise i is too near the middle.
            squared_distances(block, i, block[:, i], from_a)
            j = largest(from_a, i)
            if from_a[j] > widest:
                a, b, widest = j, i, from_a[j]
    squared_distances(block, size, block[:, a], from_a)
    squared_distances(block, size, block[:, b], from_b)
    for i in range(size):
        tree.sides[i] = i % 2 if from_a[i] == from_b[i] else from_b[i] < from_a[i]
    tree.sides[a], tree.sides[b] = 0, 1
    return np.sqrt(widest)


@kernel
def by_splinter_group(tree: Any, members: np.ndarray) -> float:
    """Average linkage: the most remote point leaves, and others follow one by one while they are
    nearer to those that left than to those that stay (Macnaughton-Smith's rule).

    ``totals[point]`` is the sum of its distances within its cluster: now, and when last added up.
    """
    block, sides, totals, size = tree.block, tree.sides, tree.totals, len(members)
    gains, to_all, to_left = tree.scratch[0], tree.scratch[1], tree.scratch[2]
    for i in range(size):
        total = totals[members[i]]
        if total[0] <= WORN * total[1]:
            squared_distances(block, size, block[:, i], gains)
            total[0] = total[1] = sum_of_roots(gains, size)
        to_all[i], to_left[i] = total[0], 0.0
    leaver, left = largest(to_all, size), 0
    while left == 0 or (left < size - 1 and gains[leaver] > 0):
        sides[leaver], left = 1, left + 1
        squared_distances(block, size, block[:, leaver], gains)
        per_stayer, per_leaver = 1 / max(size - left - 1, 1), 1 / left
        for i in range(size):
            to_left[i] += np.sqrt(gains[i])
            gain = (to_all[i] - to_left[i]) * per_stayer - to_left[i] * per_leaver
            gains[i] = -1.0 if sides[i] else gain
        leaver = largest(gains, size)
    across = 0.0
    for i in range(size):
        totals[members[i], 0] = to_left[i] if sides[i] else to_all[i] - to_left[i]
        across += 0.0 if sides[i] else to_left[i]
    return across / (left * (size - left))


@kernel
def by_two_means(tree: Any, size: int) -> float:
    """Ward's linkage: k-means with two centers, from the most remote point and its mirror image."""
    block, centers, sides = tree.block, tree.centers, tree.sides
    from_a, from_b = tree.scratch[0], tree.scratch[1]
    remote = most_remote(tree, size, from_a)
    for f in range(len(block)):
        centers[0, f], centers[1, f] = 2 * centers[0, f] - block[f, remote], block[f, remote]
    for _ in range(MOST_ROUNDS):
        squared_distances(block, size, centers[0], from_a)
        squared_distances(block, size, centers[1], from_b)
        changes, second = 0, 0
        for i in range(size):
            side = from_b[i] < from_a[i]
            changes, second, sides[i] = changes + (side != sides[i]), second + side, side
        if second == 0 or second == size:  # Only points that differ by rounding come to this.
            sides[remote], changes = 1 - sides[remote], 0
        second = side_means(tree, size)
        if changes == 0:
            break
    apart = 0.0
    for f in range(len(block)):
        apart += (centers[0, f] - centers[1, f]) ** 2
    return np.sqrt(2 * second * (size - second) / size * apart)


@kernel
def most_remote(tree: Any, size: int, out: np.ndarray) -> int:
    """The point farthest from the mean. ``out`` gets each one's squared distance from it."""
    side_means(tree, size)
    squared_distances(tree.block, size, tree.centers[0], out)
    return largest(out, size)


@kernel
def side_means(tree: Any, size: int) -> int:
    """Put the mean of each side into ``centers``, and return how many points side 1 has."""
    second = 0
    for i in range(size):
        second += tree.sides[i]
    for f in range(len(tree.block)):
        sum_0 = sum_1 = 0.0
        for i in range(size):
            sum_0 += tree.block[f, i] * (1 - tree.sides[i])
            sum_1 += tree.block[f, i] * tree.sides[i]
        tree.centers[0, f], tree.centers[1, f] = sum_0 / (size - second), sum_1 / max(second, 1)
    return second


@kernel
def gather(tree: Any, members: np.ndarray) -> bool:
    """Copy a cluster's points into ``block``, all on side 0. Return whether any of them differ."""
    differ = False
    for f in range(len(tree.block)):
        for i in range(len(members)):
            tree.block[f, i], tree.sides[i] = tree.columns[f, members[i]], 0
            differ |= tree.block[f, i] != tree.block[f, 0]
    return differ


@kernel
def sort_by_side(tree: Any, members: np.ndarray) -> int:
    """Put the members of side 0 first, and return how many they are."""
    cut = 0
    for i in range(len(members)):
        if tree.sides[i] == 0:
            members[cut], members[i] = members[i], members[cut]
            cut += 1
    return cut


@kernel
def sum_of_roots(values: np.ndarray, count: int) -> float:
    total = 0.0
    for i in range(count):  # Apart from the sum, several roots are taken per instruction.
        values[i] = np.sqrt(values[i])
    for i in range(count):
        total += values[i]
    return total


@kernel
def largest(values: np.ndarray, count: int) -> int:
    """Where the largest of the first ``count`` values is; if all are negative, any of them.

    Ties go to the earlier one. As in ``nearest.smallest``, the floats are compared as integers.
    """
    bits = values.view(np.int64)
    most, where = bits[0], count
    for index in range(count):
        most = max(most, bits[index])
    for index in range(count):
        where = min(where, index if bits[index] == most else count)
    return where
