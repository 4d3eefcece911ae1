"""A self-organizing map of the pixels, whose units are then clustered (after Datar)."""

from typing import Annotated, NamedTuple

from ...algorithms.parameters import Parameter
from ...algorithms.som import SelfOrganizingMap
from ..clustering import SAMPLE, Model, Probes, best_kmeans, clustered
from ..features import Features
from ..method import OptionalSegmentCount, Outcome, SpatialFactor, Window
from ..photo import Photo
from ..stage import Stage

FINAL_SIGMA = 0.2  # A wider neighborhood would hold many units in the gaps between clusters.


class Settings(NamedTuple):
    n_segments: OptionalSegmentCount = None
    spatial_factor: SpatialFactor = 0.0
    window: Window = None
    map_side: Annotated[
        int, Parameter("The map is a square with this many units a side.", 2, 64, slider=(2, 20))
    ] = 8


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    if (p.n_segments or 0) > p.map_side**2:
        raise ValueError(
            f"n_segments is {p.n_segments}, but the map has {p.map_side**2} units. Raise map_side."
        )
    features = Features(photo, p.spatial_factor)
    points = features.sample(SAMPLE, seed)
    som = SelfOrganizingMap(points, seed, shape=(p.map_side,) * 2, final_sigma=FINAL_SIGMA).run()
    units = som.state.prototypes
    winners = units[som.predict(points)]  # Each unit counts as often as it wins.

    def fit(clusters: int) -> Model:
        kmeans = best_kmeans(winners, clusters, seed)

        def stages() -> list[Stage]:
            finished = kmeans.fork()  # The player may rewind the other one.
            grouped = features.pixels(lambda state: finished.predict(state.prototypes))
            return [Stage("SOM", som, grouped), Stage("k-means on its units", kmeans)]

        return Model(features, units, stages, kmeans.predict(units))

    return clustered(Probes(photo, seed), fit, p)
