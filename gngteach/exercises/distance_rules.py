"""The rules that a learner can write for the lines that measure clusters and colors."""

from typing import Any

import numpy as np

from ..algorithms.agglomerative import Agglomerative, distances_from, keep_distances
from ..algorithms.divisive import Divisive
from ..algorithms.pixel_pairs import WHITE
from ..algorithms.region_growing import RegionGrowing, squared_distance
from ..algorithms.split_merge import SplitMerge
from .rule import Call, Calls, Rule, stored


def merged_distances(old: Any, new: Any, p: Any) -> Calls:
    a, b = int(old.now.a), int(old.now.b)
    place, others = min(a, b), np.setdiff1d(np.flatnonzero(old.sizes), [a, b])
    distances_from(old, b, old.from_b)

    def put(distances: np.ndarray) -> None:
        new.from_a[others] = distances
        keep_distances(new, place)
        np.minimum(new.bounds, new.from_a, out=new.bounds)  # A learner's rule may bring C nearer.
        new.bounds[place] = distances.min()

    if len(others):
        distances = old.from_a[others], old.from_b[others], old.now.height
        yield Call((*distances, *old.sizes[[a, b]], old.sizes[others]), new.from_a[others], put)


def split_heights(old: Any, new: Any, p: Any) -> Calls:
    first, points = int(old.now.place), new.columns.T
    for place in first + np.flatnonzero(new.sizes[first : first + old.now.count] > 1):
        members = points[new.order[place : place + new.sizes[place]]]
        yield stored((*np.split(members, [new.cuts[place]]), old.now.height), new.heights, place)


def extents(old: Any, new: Any, p: Any) -> Calls:
    for row in np.unique(old.labels).tolist():
        yield stored((old.points[old.labels == row], old.centers[row]), new.extents, row)


def color_distances(old: Any, new: Any, p: Any) -> Calls:
    own = old.levels[old.now.row, old.now.column]
    for i, (row, column) in enumerate(old.neighbors[: old.now.asked]):

        def put(distance: np.ndarray, i: int = i) -> None:
            new.scores[i] = np.round((distance * WHITE) ** 2, 3)  # Rounding must not decide ties.
            new.accepted[i] = new.scores[i] <= (p.tolerance * WHITE) ** 2

        other = old.levels[row, column]
        yield Call((own / WHITE, other / WHITE), squared_distance(own, other) ** 0.5 / WHITE, put)


def between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The distance from each point of ``a`` to each of ``b``."""
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(a, b))


def radii(points: np.ndarray, center: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(points - center, axis=1))


OTHER = "That is {} linkage, and this run uses another."
UPDATING = {
    OTHER.format("single"): lambda ac, bc, *_: np.minimum(ac, bc),
    OTHER.format("complete"): lambda ac, bc, *_: np.maximum(ac, bc),
    "That counts A and B alike, whatever their sizes.": lambda ac, bc, *_: (ac + bc) / 2,
}
HALVING = {
    OTHER.format("single"): lambda a, b, parent: min(between(a, b).min(), parent),
    OTHER.format("complete"): lambda a, b, parent: min(between(a, b).max(), parent),
    "That is the distance between the means, with no regard to the sizes.": (
        lambda a, b, parent: min(np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)), parent)
    ),
}
SPANNING = {
    "That is the largest distance alone. Add the smallest.": lambda x, w: radii(x, w).max(),
    "That subtracts the smallest distance. Add it.": lambda x, w: np.ptp(radii(x, w)),
}
COMPARING = {
    "That is the squared distance. Take its root.": lambda v, other: ((v - other) ** 2).sum(),
    "That adds up the differences. Add up their squares, and take the root.": (
        lambda v, other: np.abs(v - other).sum()
    ),
}

RULES: dict[type, list[Rule]] = {
    Agglomerative: [
        Rule(
            "merged_distances",
            ("d_ac", "d_bc", "d_ab", "size_a", "size_b", "size_c"),
            "d(A ∪ B, C) for every other C",
            "update_distances",
            merged_distances,
            UPDATING,
            is_distance=True,
        )
    ],
    Divisive: [
        Rule(
            "split_height",
            ("a", "b", "parent"),
            "the linkage between the points a and b, but at most parent",
            "plan_splits",
            split_heights,
            HALVING,
            is_distance=True,
        )
    ],
    SplitMerge: [
        Rule(
            "extent",
            ("points", "center"),
            "the largest plus the smallest distance from the center",
            "score_clusters",
            extents,
            SPANNING,
            is_distance=True,
        )
    ],
    RegionGrowing: [
        Rule(
            "color_distance",
            ("v", "neighbor"),
            "the straight-line distance between the two colors",
            "judge_neighbors",
            color_distances,
            COMPARING,
            is_distance=True,
        )
    ],
}
