"""The exercises of lesson 09, on the number of clusters."""

from typing import Any

import numpy as np

from ..algorithms.davies_bouldin import davies_bouldin
from ..algorithms.kmeans import KMeans
from ..algorithms.split_merge import SplitMerge
from .verdict import Mistake, attempt, brief, expect


def some_points() -> np.ndarray:
    return np.random.default_rng(0).random((200, 2)) ** 2


def distances_between(centers: np.ndarray) -> np.ndarray:
    return np.linalg.norm(centers[:, None] - centers, axis=2)


def exercise_1(index: Any) -> str:
    points = some_points()
    for k in (3, 4, 2, 7):
        state = KMeans(points, n_clusters=k).run().state
        centers, labels = state.prototypes, state.labels
        spreads = (
            np.bincount(labels, np.linalg.norm(points - centers[labels], axis=1)) / state.sizes
        )
        gaps = distances_between(centers)[~np.eye(k, dtype=bool)].reshape(k, -1)
        ratios = (spreads[:, None] + spreads)[~np.eye(k, dtype=bool)].reshape(k, -1) / gaps
        with np.errstate(all="ignore"):
            answer = attempt(index, centers, spreads)
        if isinstance(answer, float) and np.isinf(answer):
            raise Mistake("That is infinite. A cluster is at distance 0 from itself: skip j = i.")
        expect(
            answer,
            davies_bouldin(points, labels),
            f"For the centers {brief(centers)} and the spreads {brief(spreads)}",
            {
                "That averages all pairs. Keep only each cluster's worst ratio.": ratios.mean(),
                "That is the worst ratio of all. Average the worst of each cluster.": ratios.max(),
                "The worst rival has the largest ratio.": ratios.min(axis=1).mean(),
                "That is the sum. Divide it by K.": ratios.max(axis=1).sum(),
            },
        )
    return "Your index agrees with the real one for 2, 3, 4 and 7 clusters."


def exercise_2(threshold: Any) -> str:
    for k, factor in ((3, 0.5), (2, 0.5), (6, 0.8)):
        state = SplitMerge(some_points(), n_clusters=k, factor=factor).run_until("fit").state
        expect(
            attempt(threshold, state.prototypes, factor),
            state.threshold,
            f"For the centers {brief(state.prototypes)} and the factor {factor}",
            {
                "That leaves out each center's distance to itself. The paper counts those zeros, "
                "and divides by K².": state.threshold * k / (k - 1),
                "That is d. Multiply it by the factor.": state.threshold / factor,
                "That uses squared distances. Take their square roots.": (
                    factor * (distances_between(state.prototypes) ** 2).mean()
                ),
            },
        )
    return "Your threshold is the dashed line of the player."
