"""k-means on the pixels: each cluster is a segment."""

from typing import NamedTuple

from ..clustering import SAMPLE, Model, Probes, best_kmeans, clustered
from ..features import Features
from ..method import OptionalSegmentCount, Outcome, SpatialFactor, Window
from ..photo import Photo
from ..stage import Stage


class Settings(NamedTuple):
    n_segments: OptionalSegmentCount = None
    spatial_factor: SpatialFactor = 0.0
    window: Window = None


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    features = Features(photo, p.spatial_factor)
    points = features.sample(SAMPLE, seed)

    def fit(clusters: int) -> Model:
        kmeans = best_kmeans(points, clusters, seed)
        return Model(
            features, kmeans.state.prototypes, lambda: [Stage("k-means", kmeans, features.pixels())]
        )

    return clustered(Probes(photo, seed), fit, p)
