"""Agglomerative clustering: merge the two closest clusters, until one is left.

A cluster lives at the place of its first point. Two things make the method quick:

- Distances from a single point are computed when they are needed. Only merged clusters keep a
  row in the table, unless the points have so many features that looking up is cheaper.
- A merge never brings a cluster nearer to another than the nearer half was. So the distance from
  a cluster to its nearest one can only grow, and an old value serves as a lower bound.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from . import agglomerative_words as words
from .base import Algorithm, locked
from .compiled import kernel
from .hierarchy import (
    AVERAGE,
    COMPLETE,
    LINKAGE,
    LINKAGES,
    SINGLE,
    Hierarchy,
    HierarchyState,
    as_distances,
    check_size,
    clusters_after,
)
from .memory import Scalars, copy_of, read_only, scalars
from .nearest import smallest, squared_distances
from .parameters import Parameter
from .state import Line, counted
from .trace import Trace, begin_iteration, end_iteration

MERGE = 1  # the bit of the one event
MANY_FEATURES = 24  # From here on, single points have rows in the table too.


class Settings(NamedTuple):
    linkage: Annotated[str, LINKAGE] = "ward"
    n_clusters: Annotated[
        int, Parameter("Merging stops at this many clusters.", 1, symbol="K", slider=(1, 20))
    ] = 1


class Forest(NamedTuple):
    now: Scalars  # single numbers: the places a and b of the pair, its height, the rows in use
    columns: np.ndarray  # (features, points)
    given: np.ndarray  # (points, points): distances that stand in for coordinates, or empty
    merges: np.ndarray  # (points - 1, 4): the tree, filled from the top
    sizes: np.ndarray  # for each place: the points in its cluster; 0 once that has moved away
    ids: np.ndarray  # for each place: the cluster's number in the tree
    bounds: np.ndarray  # for each place: no other cluster is nearer than this
    from_a: np.ndarray  # for each place: its distance from A, and after the update from A ∪ B
    from_b: np.ndarray
    table: np.ndarray  # (rows, points): the distances from each merged cluster
    rows: np.ndarray  # for each place: its row in the table, or -1
    owners: np.ndarray  # for each row in use: its place


@kernel
def find_closest(forest: Forest, p: Settings) -> None:
    now, count = forest.now, len(forest.sizes)
    if now.iteration == 0:
        first_bounds(forest)
    while True:
        a = smallest(forest.bounds, count, -1)
        distances_from(forest, a, forest.from_a)
        b = smallest(forest.from_a, count, -1)
        if forest.from_a[b] <= forest.bounds[a]:
            break
        forest.bounds[a] = forest.from_a[b]  # It was out of date: a's nearest has merged since.
    now.a, now.b, now.height = a, b, forest.from_a[b]


@kernel
def merge(forest: Forest, p: Settings) -> None:
    now = forest.now
    record = forest.merges[now.iteration]
    record[0] = min(forest.ids[now.a], forest.ids[now.b])
    record[1] = max(forest.ids[now.a], forest.ids[now.b])
    record[2] = now.height
    record[3] = forest.sizes[now.a] + forest.sizes[now.b]
    now.merged += 1
    now.events |= MERGE


@kernel
def update_distances(forest: Forest, p: Settings) -> None:
    now, count = forest.now, len(forest.sizes)
    join(forest, now.a, now.b)
    place, gone = min(now.a, now.b), max(now.a, now.b)
    now.nearest = smallest(forest.from_a, count, -1)
    forest.bounds[place], forest.bounds[gone] = forest.from_a[now.nearest], np.inf
    forest.ids[place] = count + now.iteration
    now.converged = count - now.merged <= p.n_clusters


@kernel
def loop(forest: Forest, p: Settings, trace: Trace) -> None:
    while begin_iteration(forest.now, trace):
        find_closest(forest, p)
        merge(forest, p)
        update_distances(forest, p)
        end_iteration(forest.now, trace, measure(forest))


@kernel
def measure(forest: Forest) -> tuple[float]:
    return (forest.now.height,)


@kernel
def linked(linkage: int, ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    """d(A ∪ B, C), from the three distances and the three sizes (Lance and Williams)."""
    if linkage == SINGLE:
        return min(ac, bc)
    if linkage == COMPLETE:
        return max(ac, bc)
    if linkage == AVERAGE:
        distance = (a * ac + b * bc) / (a + b)
    else:
        distance = np.sqrt(((a + c) * ac**2 + (b + c) * bc**2 - c * ab**2) / (a + b + c))
    return max(distance, min(ac, bc))  # Only rounding can make it smaller.


@kernel
def join(forest: Forest, a: int, b: int) -> None:
    """Make one cluster of two. ``from_a`` holds the distances from A, and then from A ∪ B."""
    now, sizes, new, other = forest.now, forest.sizes, forest.from_a, forest.from_b
    distances_from(forest, b, other)
    linkage, height, size_a, size_b = now.linkage, new[b], sizes[a], sizes[b]
    for c in range(len(sizes)):
        new[c] = linked(linkage, new[c], other[c], height, size_a, size_b, sizes[c])
    new[a] = new[b] = np.inf
    place, gone = min(a, b), max(a, b)
    sizes[place], sizes[gone] = size_a + size_b, 0
    free_row(forest, gone)
    if forest.rows[place] < 0:
        forest.rows[place], forest.owners[now.used] = now.used, place
        now.used += 1
    keep_distances(forest, place)


@kernel
def keep_distances(forest: Forest, place: int) -> None:
    """Write ``from_a`` into the table, as the row and the column of a cluster."""
    new, kept = forest.from_a, forest.table[forest.rows[place]]
    for c in range(len(new)):
        kept[c] = new[c]
    for row in range(forest.now.used):
        forest.table[row, place] = new[forest.owners[row]]


@kernel
def free_row(forest: Forest, place: int) -> None:
    """Give up a cluster's row, if it has one. The last row in use takes it over."""
    row, last = forest.rows[place], forest.now.used - 1
    if row >= 0:
        for c in range(len(forest.sizes)):
            forest.table[row, c] = forest.table[last, c]
        forest.owners[row] = forest.owners[last]
        forest.rows[forest.owners[row]], forest.rows[place] = row, -1
        forest.now.used = last


@kernel
def distances_from(forest: Forest, place: int, out: np.ndarray) -> None:
    """The distance from one cluster to each other one; infinite to itself and to empty places."""
    sizes, own = forest.sizes, forest.rows[place]
    if own >= 0:
        for c in range(len(sizes)):
            out[c] = forest.table[own, c]
    else:
        point_distances(forest, place, len(sizes), out)
        for row in range(forest.now.used):
            out[forest.owners[row]] = forest.table[row, place]
    for c in range(len(sizes)):
        out[c] = out[c] if sizes[c] else np.inf
    out[place] = np.inf


@kernel
def point_distances(forest: Forest, point: int, count: int, out: np.ndarray) -> None:
    """The distance from one point to each of the first ``count``."""
    if len(forest.given):
        for other in range(count):
            out[other] = forest.given[point, other]
    else:
        squared_distances(forest.columns, count, forest.columns[:, point], out)
        for other in range(count):
            out[other] = np.sqrt(out[other])


@kernel
def first_bounds(forest: Forest) -> None:
    """Find how far each point is from its nearest one, looking at each pair once.

    A table with a row for every point is filled on the way.
    """
    bounds, distances, table = forest.bounds, forest.from_a, forest.table
    for point in range(1, len(bounds)):
        point_distances(forest, point, point, distances)
        bounds[point] = distances[smallest(distances, point, -1)]
        for other in range(point):
            bounds[other] = min(bounds[other], distances[other])
        if len(table) == len(bounds):
            for other in range(point):
                table[point, other] = table[other, point] = distances[other]
    if len(table) == len(bounds):
        for point in range(len(bounds)):
            forest.rows[point] = forest.owners[point] = point
        forest.now.used = len(bounds)


@kernel
def rejoin(forest: Forest, pairs: np.ndarray) -> None:
    """Join pairs of places again, to rebuild the table."""
    for index in range(len(pairs)):
        distances_from(forest, pairs[index, 0], forest.from_a)
        join(forest, pairs[index, 0], pairs[index, 1])


@dataclass(frozen=True, eq=False, repr=False)
class MergeState(HierarchyState):
    merges: np.ndarray  #: (merges so far, 4): the first rows of the linkage matrix


class Agglomerative(Hierarchy[MergeState]):
    """Bottom-up clustering: every point starts alone, and the two closest clusters merge.

    One iteration is one merge, the lowest first. ``points`` is (samples, features), at most
    10,000 of them. Nothing is random, so ``seed`` has no effect. Where distances tie, the cluster
    with the earliest point goes first.

    >>> tree = Agglomerative([[0], [1], [5]], linkage="single")
    >>> tree.linkage_matrix().tolist()
    [[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 4.0, 3.0]]
    >>> tree.labels(2).tolist()
    [0, 0, 1]
    """

    Settings = Settings
    event_names = ("merge",)
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        Line("Find the two closest clusters, A and B", find_closest, words.closest),
        Line("Merge them at the height d(A, B)", merge, words.merging),
        Line("Measure d(A ∪ B, C) for every other C", update_distances, words.update),
    )

    @classmethod
    def from_distances(cls, distances: Any, linkage: str = "average", **parameters: Any) -> Self:
        """Cluster things by a symmetric (samples, samples) matrix of their distances.

        They have no coordinates, so the prototypes have no features and ``predict`` is refused.
        """
        check_size(cls.__name__, len(distances) if np.ndim(distances) == 2 else 0, 0)
        table = as_distances(distances)
        algorithm = object.__new__(cls)
        inputs = {"points": np.empty((len(table), 0)), "distances": table}
        Algorithm.__init__(algorithm, inputs, linkage=linkage, **parameters)
        return algorithm

    @property
    def budget(self) -> int:
        return max(0, len(self.points) - self.settings.n_clusters)

    def predict(self, points: Any) -> np.ndarray:
        """The row in ``state.prototypes``, the clusters' means, that is nearest to each point."""
        if "distances" in self.inputs:
            raise ValueError("A tree made from distances has no prototypes. Use labels().")
        return super().predict(points)

    @locked
    def cluster_distances(self) -> np.ndarray:
        """The linkage between the present clusters, (clusters, clusters); 0 on the diagonal."""
        unmeasured = self.memory.now.merged > self.iteration
        forest = (self.fork().step() if unmeasured else self).memory
        places, out = np.flatnonzero(forest.sizes), np.empty(len(forest.sizes))
        table = np.empty((len(places), len(places)))
        for row, place in enumerate(places.tolist()):
            distances_from(forest, place, out)
            table[row], table[row, row] = out[places], 0
        return table

    def finished_tree(self) -> np.ndarray:
        return self.memory.merges.copy()

    def start(self) -> Forest:
        count = len(self.points)
        now = scalars(
            self.seed,
            **dict.fromkeys(["a", "b", "nearest", "merged", "used"], 0),
            linkage=LINKAGES.index(self.settings.linkage),
            height=0.0,
            cramped=True,  # make_room adds the table.
        )
        return Forest(
            now,
            columns=read_only(self.points.T),
            given=self.inputs.get("distances", read_only(np.empty((0, 0)))),
            merges=np.zeros((count - 1, 4)),
            sizes=np.ones(count),
            ids=np.arange(count),
            bounds=np.full(count, np.inf),
            from_a=np.zeros(count),
            from_b=np.zeros(count),
            table=np.empty((0, count)),
            rows=np.full(count, -1),
            owners=np.zeros(count, np.int64),
        )

    def essentials(self) -> Forest:
        """The memory without its table, which would make each checkpoint quadratic in size."""
        if self.loop is None:  # Only the real lines can rebuild the table.
            return self.memory
        forest = copy_of(self.memory._replace(table=np.empty((0, len(self.points)))))
        forest.now.cramped = True
        return forest

    def make_room(self) -> Forest:
        forest, count = self.memory, len(self.points)
        forest.now.converged = self.iteration >= self.budget
        if len(forest.table):
            return forest
        wide = len(forest.columns) >= MANY_FEATURES
        forest = forest._replace(table=np.empty((count if wide else count // 2, count)))
        if self.iteration:
            places = list(range(count))
            pairs = forest.merges[: self.iteration, :2].astype(np.int64)
            for a, b in pairs.tolist():
                places.append(min(places[a], places[b]))
            forest.sizes[:], forest.rows[:], forest.now.used = 1, -1, 0
            if wide:
                first_bounds(forest._replace(bounds=np.zeros(count)))
            rejoin(forest, np.array(places)[pairs])
        return forest

    def snapshot(self, **common: Any) -> MergeState:
        forest, count = self.memory, len(self.points)
        merges, halves = forest.merges[: forest.now.merged], np.full(count, -1)
        if common["line"] is not None:
            pair = merges[-1, :2] if common["line"] else forest.ids[[forest.now.a, forest.now.b]]
            before = clusters_after(merges[: len(merges) - bool(common["line"])], count)
            halves[before == pair.min()], halves[before == pair.max()] = 0, 1
        fields = self.cluster_fields(clusters_after(merges, count))
        return MergeState(**common, **fields, heights=merges[:, 2], halves=halves, merges=merges)

    def introduce(self) -> str:
        return f"Every point starts as its own cluster: {counted(len(self.points), 'cluster')}."

    def summarize(self) -> str:
        return words.merging(self.memory, self.settings)
