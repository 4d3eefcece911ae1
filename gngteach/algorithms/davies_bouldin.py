"""The Davies-Bouldin index (1979): how much clusters overlap. Lower is better."""

from typing import Any

import numpy as np

from .compiled import allocating_kernel
from .points import checked_table


def davies_bouldin(points: Any, labels: Any) -> float:
    """The mean, over the clusters, of the largest (S_i + S_j) / ‖w_i − w_j‖.

    w_i is the mean of cluster i, and S_i the mean distance of its points from w_i. ``points`` is
    (samples, features), and ``labels`` holds a whole number for each; negative ones are left out.
    Clusters with the same mean are not compared. A single cluster has nothing to overlap, and
    scores 0: do not take that for a good result.

    >>> davies_bouldin([[0], [2], [10], [12]], [0, 0, 1, 1])
    0.2
    """
    table, labels = checked_table(points), np.asarray(labels)
    if labels.shape != (len(table),):
        raise ValueError(
            f"labels must have one value for each of the {len(table):,} points, "
            f"not shape {labels.shape}."
        )
    if labels.dtype.kind not in "biu":
        raise TypeError(f"labels must be whole numbers, not {labels.dtype}. Use astype(int).")
    if labels.max() >= len(labels):
        labels = np.where(labels < 0, -1, np.unique(labels, return_inverse=True)[1])
    if table.dtype not in (np.float32, np.float64):
        table = table.astype(np.float32 if table.itemsize <= 2 else np.float64)
    table, labels = np.ascontiguousarray(table).view(), labels.astype(np.int32)
    table.flags.writeable = False  # One kind of array means one compilation.
    return _index(table, labels, max(int(labels.max()) + 1, 0))


@allocating_kernel
def _index(points: np.ndarray, labels: np.ndarray, count: int) -> float:
    features = points.shape[1]
    sizes, spreads = np.zeros(count), np.zeros(count)
    means, firsts = np.zeros((count, features)), np.zeros(count, np.int64)
    for row, label in enumerate(labels):
        if label >= 0:
            firsts[label] = firsts[label] if sizes[label] else row
            sizes[label] += 1
            for f in range(features):  # Measured from a member, the mean of equal points is exact.
                means[label, f] += np.float64(points[row, f]) - points[firsts[label], f]
    used = [label for label in range(count) if sizes[label]]
    for label in used:
        for f in range(features):
            means[label, f] = points[firsts[label], f] + means[label, f] / sizes[label]
    for row, label in enumerate(labels):
        if label >= 0:
            squared = 0.0
            for f in range(features):
                squared += (points[row, f] - means[label, f]) ** 2
            spreads[label] += np.sqrt(squared) / sizes[label]
    total = 0.0
    for i in used:
        worst = 0.0
        for j in used:
            squared = 0.0
            for f in range(features):
                squared += (means[i, f] - means[j, f]) ** 2
            if squared > 0:
                worst = max(worst, (spreads[i] + spreads[j]) / np.sqrt(squared))
        total += worst
    return total / max(len(used), 1)
