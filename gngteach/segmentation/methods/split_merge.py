"""A chain SOM and k-means, then splitting and merging to choose the number of clusters (Rashme)."""

from typing import Annotated, NamedTuple

from ...algorithms.split_merge import SplitMerge
from ..clustering import SAMPLE, Model, Probes, labeled
from ..features import Features
from ..method import Outcome, SpatialFactor, Window
from ..photo import Photo
from ..stage import Stage

OWN = SplitMerge.parameters()


class Settings(NamedTuple):
    n_clusters: Annotated[int, OWN["n_clusters"]] = OWN["n_clusters"].default
    factor: Annotated[float, OWN["factor"]] = OWN["factor"].default
    spatial_factor: SpatialFactor = 0.0
    window: Window = None


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    features = Features(photo, p.spatial_factor)
    points = features.sample(SAMPLE, seed)
    search = SplitMerge(
        points,
        seed,
        n_clusters=min(p.n_clusters, len(points)),
        factor=p.factor,
        max_clusters=max(p.n_clusters, OWN["max_clusters"].default),
    ).run()
    state = search.state
    model = Model(
        features,
        state.prototypes,
        lambda: [Stage("SOM, k-means, split and merge", search, features.pixels())],
        details={"davies_bouldin": state.davies_bouldin},
    )
    return labeled(Probes(photo, seed), model, p.window)
