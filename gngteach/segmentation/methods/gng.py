"""A growing neural gas whose longest edges are deleted: each component is a segment (Belani).

The thesis's own setting is ``spatial_factor=0.5, deletions=35, window=7``. Any fixed number of
deletions suits only some images, so unless it is given, it is chosen for the image.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from ...algorithms.gng import GrowingNeuralGas
from ...algorithms.labeling import nearest_prototype
from ...algorithms.parameters import Parameter
from ..clustering import Model, Probes, count, labeled
from ..features import Features
from ..method import OptionalSegmentCount, Outcome, SpatialFactor, Window
from ..photo import Photo
from ..stage import Stage

SAMPLE = 50_000
PRICE = 0.06  # Half the usual price of a segment: stray units break away before large parts do.
GAS = GrowingNeuralGas.parameters()


class Settings(NamedTuple):
    deletions: Annotated[
        int | None,
        Parameter(
            "How many of the longest edges to delete. Unless given, chosen for the image.",
            0,
            slider=(0, 150),
        ),
    ] = None
    n_segments: OptionalSegmentCount = None
    spatial_factor: SpatialFactor = 0.3
    window: Window = None
    max_units: Annotated[
        int, replace(GAS["max_units"], help="The most units of the gas.", high=2000)
    ] = 50
    insert_every: Annotated[int, GAS["insert_every"]] = 100
    winner_rate: Annotated[float, GAS["winner_rate"]] = 0.2
    neighbor_rate: Annotated[float, GAS["neighbor_rate"]] = 0.006
    max_age: Annotated[int, GAS["max_age"]] = 50
    insertion_decay: Annotated[float, GAS["insertion_decay"]] = 0.5
    error_decay: Annotated[float, GAS["error_decay"]] = 0.95
    iterations: Annotated[int, GAS["iterations"]] = 20_000


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    if p.deletions is not None and p.n_segments is not None:
        raise ValueError("Give deletions or n_segments, not both: each one decides the other.")
    features, probes = Features(photo, p.spatial_factor), Probes(photo, seed)
    rules = {name: value for name, value in p._asdict().items() if name in GAS}
    gas = GrowingNeuralGas(features.sample(SAMPLE, seed), seed, **rules).run()
    final = gas.state
    if (p.n_segments or 0) > len(final.prototypes):
        raise ValueError(
            f"n_segments is {p.n_segments}, but the network has {len(final.prototypes)} units. "
            "Raise max_units, and iterations with it."
        )
    calm = features.points(probes.calm, *probes.where)

    def segments(state: Any, deletions: int) -> np.ndarray:
        """The segment of each unit. A younger network loses the same share of its edges."""
        groups = components(state, deletions * len(state.edges) // len(final.edges))
        return largest(groups, p.n_segments, state.prototypes, calm) if p.n_segments else groups

    def model(deletions: int, groups: np.ndarray) -> Model:
        def stages() -> list[Stage]:
            pixels = features.pixels(lambda state: segments(state, deletions))
            return [Stage("Growing neural gas", gas, pixels)]

        counts = {"deletions": max(deletions, 0), "bridges": max(-deletions, 0)}
        details = {**counts, "network": final, "components": groups}
        return Model(features, final.prototypes, stages, groups, details)

    if p.deletions is not None:
        deletions = min(p.deletions, len(final.edges))
    elif p.n_segments is not None:
        winners = nearest_prototype(calm, final.prototypes)
        enough = (n for n, groups in splits(final) if count(groups[winners]) >= p.n_segments)
        deletions = min(enough, default=len(final.edges))
    else:
        models = [model(*split) for split in splits(final)]
        best = probes.best(reversed(models), PRICE).details
        deletions = best["deletions"] - best["bridges"]
    chosen = model(deletions, segments(final, deletions))
    return labeled(probes, chosen, p.window, keep_all=p.n_segments is not None)


def by_length(state: Any) -> np.ndarray:
    """The edges of a network, the longest first."""
    ends = state.prototypes[state.edges]
    return state.edges[np.argsort(-((ends[:, 0] - ends[:, 1]) ** 2).sum(axis=1), kind="stable")]


def splits(state: Any) -> Iterator[tuple[int, np.ndarray]]:
    """Each way the network falls apart, finest first: the fewest deletions, and each unit's part.

    The edges are put back from the shortest on. A part is named by its first unit. If the whole
    network is still in pieces, the nearest two are then bridged, which counts as -1, and so on.
    """
    units, edges = state.prototypes, by_length(state).tolist()
    parts = np.arange(len(units))

    def joined(a: int, b: int) -> np.ndarray:
        first, second = sorted((parts[a], parts[b]))
        return np.where(parts == second, first, parts)

    for rank, (a, b) in reversed(list(enumerate(edges))):
        if parts[a] != parts[b]:
            yield rank + 1, parts
            parts = joined(a, b)
    yield 0, parts
    gaps = sum((column[:, None] - column) ** 2 for column in units.T)
    for bridges in range(1, len(np.unique(parts))):
        nearest = int(np.where(parts[:, None] == parts, np.inf, gaps).argmin())
        parts = joined(*divmod(nearest, len(units)))
        yield -bridges, parts


def components(state: Any, deletions: int) -> np.ndarray:
    """The connected component of each unit, from 0, once the longest edges are deleted."""
    enough = (parts for needed, parts in splits(state) if needed <= deletions)
    parts = next(enough, np.zeros(len(state.prototypes), int))
    return np.unique(parts, return_inverse=True)[1]


def largest(groups: np.ndarray, most: int, units: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Keep the groups that win the most points. Each other unit joins the nearest unit of those."""
    sizes = np.bincount(groups[nearest_prototype(points, units)], minlength=groups.max() + 1)
    kept = np.isin(groups, np.argsort(-sizes, kind="stable")[:most])
    return np.where(kept, groups, groups[kept][nearest_prototype(units, units[kept])])
