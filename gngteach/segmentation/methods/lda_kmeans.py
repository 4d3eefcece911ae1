"""k-means, then k-means again along the axes that best separate its clusters (LDA).

This is a baseline of Rashme's. On a gray image the only axis is gray, so the result is k-means's.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...algorithms.kmeans import KMeans
from ..clustering import SAMPLE, Model, Probes, best_kmeans, clustered
from ..features import Features
from ..method import OptionalSegmentCount, Outcome, SpatialFactor, Window
from ..photo import Photo
from ..stage import Stage

RIDGE = 1e-4  # This share of the variance is added within clusters, which may have none at all.


class Settings(NamedTuple):
    n_segments: OptionalSegmentCount = None
    spatial_factor: SpatialFactor = 0.0
    window: Window = None


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    plain = Features(photo, p.spatial_factor)
    points = plain.sample(SAMPLE, seed).astype(float)

    def fit(clusters: int) -> Model:
        first = best_kmeans(points, clusters, seed)
        centers, labels = first.state.prototypes, first.state.labels
        axes = discriminant_axes(points, centers[labels], max(len(centers) - 1, 1))
        projected = replace(plain, axes=axes)
        second = KMeans(points @ axes, seed, init=centers @ axes).run()

        def stages() -> list[Stage]:
            return [
                Stage("k-means", first, plain.pixels()),
                Stage("k-means after LDA", second, projected.pixels()),
            ]

        return Model(projected, second.state.prototypes, stages)

    return clustered(Probes(photo, seed), fit, p)


def discriminant_axes(points: np.ndarray, means: np.ndarray, most: int) -> np.ndarray:
    """Fisher's axes as columns, the best first. ``means`` holds the mean of each point's class."""
    from scipy.linalg import eigh

    within, between = points - means, means - points.mean(axis=0)
    ridge = (RIDGE * points.var(axis=0).mean() + 1e-12) * len(points) * np.eye(points.shape[1])
    axes = eigh(between.T @ between, within.T @ within + ridge)[1][:, ::-1][:, :most]
    return axes * np.where(axes.sum(axis=0) < 0, -1, 1) * np.sqrt(len(points))
