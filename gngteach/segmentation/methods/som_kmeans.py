"""A chain SOM finds the starts, and k-means goes on from them (a baseline of Rashme's)."""

from typing import Annotated, NamedTuple

from ...algorithms.kmeans import KMeans
from ...algorithms.parameters import Parameter, whole_number
from ...algorithms.split_merge import MOST_CLUSTERS, chain_som
from ..clustering import SAMPLE, Model, Probes, clustered
from ..features import Features
from ..method import OptionalSegmentCount, Outcome, SpatialFactor, Window
from ..photo import Photo
from ..stage import Stage


class Settings(NamedTuple):
    n_segments: OptionalSegmentCount = None
    spatial_factor: SpatialFactor = 0.0
    window: Window = None
    jumps: Annotated[
        bool,
        Parameter(
            "Let a useless center jump to the largest error. The paper does not; its chain crowds "
            "into the largest region, and misses small ones."
        ),
    ] = True


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    whole_number("n_segments", p.n_segments or 1, 1, MOST_CLUSTERS)
    features = Features(photo, p.spatial_factor)
    points = features.sample(SAMPLE, seed)

    def fit(clusters: int) -> Model:
        chain = chain_som(points, min(clusters, len(points)), seed).run()
        kmeans = KMeans(points, seed, init=chain.state.prototypes, jumps=p.jumps).run()

        def stages() -> list[Stage]:
            pixels = features.pixels()
            return [Stage("Chain SOM", chain, pixels), Stage("k-means from it", kmeans, pixels)]

        return Model(features, kmeans.state.prototypes, stages)

    return clustered(Probes(photo, seed), fit, p)
