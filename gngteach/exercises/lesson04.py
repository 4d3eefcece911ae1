"""The exercises of lesson 04, hierarchical clustering."""

from typing import Any

import numpy as np

from ..algorithms.agglomerative import Agglomerative
from .verdict import attempt, brief, expect


def small_tree() -> Agglomerative:
    return Agglomerative(np.random.default_rng(4).integers(0, 30, (9, 2)), linkage="average")


def exercise_1(clusters_at: Any) -> str:
    tree = small_tree()
    heights = tree.linkage_matrix()[:, 2]
    for cut in (6.5, 0.5, 10.0, 15.0, 99.0):
        expect(
            attempt(clusters_at, heights, cut),
            tree.labels(height=cut).max() + 1,
            f"For a cut at {cut:g} through the heights {brief(heights.round(2))}",
            {
                "That counts the merges above the cut. With none of them undone, there is "
                "already one cluster.": (heights > cut).sum(),
                "That counts the merges below the cut. Each of those takes one cluster away "
                "from the N that there were.": (heights <= cut).sum(),
            },
        )
    return "Each merge that the cut undoes adds one cluster."


def exercise_2(average_linkage: Any) -> str:
    tree = small_tree()
    while not tree.finished:
        state = tree.step().state
        a, b = (tree.points[state.halves == half] for half in (0, 1))
        distances = np.linalg.norm(a[:, None] - b, axis=2)
        expect(
            attempt(average_linkage, a, b),
            state.heights[-1],
            f"For a = {brief(a.tolist())} and b = {brief(b.tolist())}",
            {
                "That is the distance between the means. Take the mean of the distances.": (
                    np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
                ),
                "That is the mean of the squared distances. Take each one's root first.": (
                    (distances**2).mean()
                ),
                "That is the sum. Divide it by the number of pairs.": distances.sum(),
                "That is single linkage, the smallest distance.": distances.min(),
                "That is complete linkage, the largest distance.": distances.max(),
            },
        )
    return "Your function gave the height of all eight merges of a real tree."
