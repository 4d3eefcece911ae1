"""Choosing the number of clusters by trying each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms.davies_bouldin import davies_bouldin
from ..algorithms.kmeans import MOST_CLUSTERS, KMeans
from ..algorithms.parameters import whole_number
from ..algorithms.points import as_points
from ..progress import progress_bar
from ..shown import Shown


@dataclass(frozen=True, eq=False, repr=False)
class ChoiceOfK(Shown):
    """The scores of each number of clusters, and the clustering that won."""

    figure_module = "gngteach.views.choose_k"

    k: int  #: The number with the lowest Davies-Bouldin index; 1 if all points are equal.
    kmeans: KMeans  #: The finished run with that many clusters.
    ks: np.ndarray  #: The numbers tried, in rising order. None exceeds the distinct points.
    davies_bouldin: np.ndarray  #: One for each of ``ks``.
    errors: np.ndarray  #: The mean squared distance to the nearest center, for each of ``ks``.

    @property
    def labels(self) -> np.ndarray:
        """Each point's cluster in the winning run."""
        return self.kmeans.state.labels

    def __repr__(self) -> str:
        return f"<K = {self.k}, with Davies-Bouldin index {self.davies_bouldin.min():.3f}>"


def choose_k(
    points: Any, ks: Iterable[int] = range(2, 11), *, restarts: int = 5, seed: int = 0
) -> ChoiceOfK:
    """Run k-means for each of ``ks``, and choose the one with the lowest Davies-Bouldin index.

    Each is the best, by squared error, of ``restarts`` runs from k-means++ starts. The index
    cannot judge a single cluster, so it finds some even in data that has none.

    >>> choose_k([[0], [1], [10], [11], [20], [21]], [2, 3]).k
    3
    """
    points, seed = as_points(points), whole_number("seed", seed)
    restarts = whole_number("restarts", restarts, 1)
    if not isinstance(ks, Iterable):
        raise TypeError(f"ks must list the numbers to try, such as range(2, 11), not {ks!r}.")
    ks = sorted({whole_number("Each of ks", k, 2, MOST_CLUSTERS) for k in ks})
    if not ks:
        raise ValueError("ks is empty. List the numbers to try, such as range(2, 11).")
    scores: dict[int, tuple[float, float]] = {}
    for k in progress_bar(ks, label="Trying each K"):
        runs = (KMeans(points, seed * restarts + i, n_clusters=k).run() for i in range(restarts))
        run = min(runs, key=_error)
        found = int(np.count_nonzero(run.state.sizes))
        if found < k:  # There are no more distinct points than that.
            if scores:
                break
            run = KMeans(points, init=run.state.prototypes[run.state.sizes > 0]).run()
        scores[found] = davies_bouldin(points, run.state.labels), _error(run)
        if min(scores, key=lambda tried: scores[tried][0]) == found:
            best = run
    indices, errors = np.transpose(list(scores.values()))
    return ChoiceOfK(best.settings.n_clusters, best, np.array(list(scores)), indices, errors)


def _error(kmeans: KMeans) -> float:
    return float(kmeans.curves["squared error"][-1])
