"""What agglomerative and divisive clustering share: a tree of clusters, and cutting it.

A tree is kept in SciPy's linkage format. Clusters 0 to N − 1 are the points. Row i of the
(N − 1, 4) matrix forms cluster N + i: it holds the two halves, the height, and the size.
"""

from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from .base import Algorithm
from .learner import Learner, PrototypeState
from .parameters import Parameter, whole_number
from .points import as_points

LINKAGES = ("single", "complete", "average", "ward")
SINGLE, COMPLETE, AVERAGE, WARD = range(4)
LINKAGE = Parameter("How the distance between clusters is measured.", choices=LINKAGES, live=False)
#: What the distance between two clusters is, for each linkage.
MEANINGS = (
    "the distance between their closest points",
    "the distance between their farthest points",
    "the mean distance between their points",
    "the distance between their means, weighted by size",
)

MOST_POINTS = 10_000
MOST_WORK = 4 * 10**9  # points² × features: one pass over all pairs must take under a second
WIDEST = 1e100  # Beyond this, sizes times squared distances may overflow.


@dataclass(frozen=True, eq=False, repr=False)
class HierarchyState(PrototypeState):
    """The prototypes are the means of the present clusters, in the order of their first points."""

    labels: np.ndarray  #: (samples,): each point's row in ``prototypes``
    sizes: np.ndarray  #: (clusters,)
    ids: np.ndarray  #: (clusters,): the names that explanations use
    heights: np.ndarray  #: The height of each merge or split so far.
    #: (samples,): 0 and 1 for the two halves of this iteration's merge or split, otherwise -1
    halves: np.ndarray


StateT = TypeVar("StateT", bound=HierarchyState)


class Hierarchy(Learner[StateT]):
    """A clustering whose iteration is one merge or one split. Its settings have ``linkage`` and
    ``n_clusters``, at which the run stops: by default, when the tree is whole."""

    curve_names = ("height",)

    def finished_tree(self) -> np.ndarray:
        """The linkage matrix, once all N − 1 iterations have run."""
        raise NotImplementedError

    def linkage_matrix(self) -> np.ndarray:
        """The whole tree in SciPy's format, (samples − 1, 4), wherever the run stands.

        ``scipy.cluster.hierarchy.dendrogram``, ``fcluster`` and ``cophenet`` accept it.
        """
        with self.lock:
            kept, key = vars(self).get("_tree"), (self.settings.linkage, self.lines)
            if kept is None or kept[0] != key:
                kept = self._tree = key, self._at_the_end().finished_tree()
            return kept[1].copy()

    def _at_the_end(self) -> Self:
        if self.iteration == len(self.points) - 1:
            return self
        twin = object.__new__(type(self))  # A fork would copy a memory that is about to be dropped.
        vars(twin).update(vars(self))
        Algorithm.__init__(twin, self.inputs, self.seed, linkage=self.settings.linkage)
        return twin.run()

    def labels(self, n_clusters: int | None = None, *, height: float | None = None) -> np.ndarray:
        """Each point's cluster, when the tree is cut into ``n_clusters`` or just above ``height``.

        With neither, these are the present clusters. They are numbered from 0 in the order of
        their first points, and there are never more clusters than points.
        """
        count = len(self.points)
        if n_clusters is not None and height is not None:
            raise ValueError("Give n_clusters or height, not both.")
        if n_clusters is not None:
            merges = max(0, count - whole_number("n_clusters", n_clusters, 1))
            return labels_after(self.linkage_matrix()[:merges], count)
        if height is not None:
            height = Parameter("", 0, name="height").check(height)
            tree = self.linkage_matrix()
            return labels_after(tree[tree[:, 2] <= height], count)
        return self.state.labels.copy()

    def check(self, settings: Any) -> None:
        count, features = self.points.shape
        check_size(type(self).__name__, count, features)
        if np.ptp(self.points, axis=0).max(initial=0) > WIDEST:
            raise ValueError(f"points spans more than {WIDEST:g}. Divide it by a constant.")

    def cluster_fields(self, names: np.ndarray) -> dict[str, Any]:
        """``labels``, ``sizes``, ``ids`` and ``prototypes``, given each point's cluster by name."""
        labels, ids = numbered(names)
        sizes = np.bincount(labels)
        sums = np.zeros((len(ids), self.points.shape[1]))
        np.add.at(sums, labels, self.points)
        return {"labels": labels, "sizes": sizes, "ids": ids, "prototypes": sums / sizes[:, None]}


def linkage_name(linkage: str) -> str:
    """A linkage as sentences name it: "single linkage", "Ward linkage"."""
    return f"{linkage.replace('ward', 'Ward')} linkage"


def check_size(owner: str, count: int, features: int) -> None:
    """Refuse more points than a method that compares all pairs can take."""
    limit = min(MOST_POINTS, int((MOST_WORK / max(features, 1)) ** 0.5))
    if count > limit:
        narrow = f" of {features:,} features" if limit < MOST_POINTS else ""
        raise ValueError(
            f"{owner} compares all pairs, so it takes at most {limit:,} points{narrow}, not "
            f"{count:,}. Cluster a random sample, or the prototypes of KMeans or GrowingNeuralGas, "
            "and label the rest with predict()."
        )


def as_distances(distances: Any) -> np.ndarray:
    """A symmetric float64 copy of a (samples, samples) matrix of distances."""
    shape = np.shape(distances)
    if len(shape) != 2 or shape[0] != shape[1]:
        fix = " For SciPy's condensed form, use squareform(distances)." * (len(shape) == 1)
        raise ValueError(f"distances must have shape (samples, samples), not {shape}.{fix}")
    table = as_points(distances, "distances")
    if not 0 <= table.min() <= table.max() <= WIDEST:
        raise ValueError(f"distances must lie between 0 and {WIDEST:g}. Clip or scale them.")
    rounding = 1e-6 * table.max()
    if table.diagonal().max() > rounding:
        raise ValueError("distances must be 0 on its diagonal. Turn similarities into distances.")
    if np.array_equal(table, table.T):
        return table
    if np.abs(table - table.T).max() > rounding:
        raise ValueError("distances must be symmetric. Use np.minimum(distances, distances.T).")
    return np.minimum(table, table.T)


def numbered(names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Labels from 0 in order of first appearance, and the name behind each label."""
    ids, first, inverse = np.unique(names, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[inverse], ids[order]


def clusters_after(merges: np.ndarray, count: int) -> np.ndarray:
    """The cluster that holds each of ``count`` points after the first rows of a tree."""
    parents = np.arange(count + len(merges))
    parents[merges[:, :2].astype(np.int64)] = parents[count:, None].copy()
    for _ in range(len(merges).bit_length()):  # Each pass doubles how far up a pointer reaches.
        parents = parents[parents]
    return parents[:count]


def labels_after(merges: np.ndarray, count: int) -> np.ndarray:
    """The same clusters, numbered from 0."""
    return numbered(clusters_after(merges, count))[0]
