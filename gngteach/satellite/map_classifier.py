"""A self-organizing map as a classifier: a pixel takes the class of its nearest unit."""

from dataclasses import dataclass

import numpy as np

from ..algorithms.kmeans import KMeans
from ..algorithms.labeling import nearest_prototype
from ..algorithms.som import SelfOrganizingMap

RESTARTS = 5


@dataclass(frozen=True, eq=False)
class MapClassifier:
    """The prototypes of a trained map, and a class for each."""

    prototypes: np.ndarray  #: (units, bands)
    unit_classes: np.ndarray  #: (units,)
    votes: np.ndarray | None = None  #: (units, classes): training pixels, if there were any

    def predict(self, points: np.ndarray) -> np.ndarray:
        """The class of each (samples, bands) point."""
        return self.unit_classes[nearest_prototype(points, self.prototypes)]


def by_majority(som: SelfOrganizingMap, points: np.ndarray, classes: np.ndarray) -> MapClassifier:
    """Each unit takes the most common class among the training points that it wins.

    A unit that wins none takes the class of the training point nearest to it.
    """
    prototypes = som.state.prototypes
    votes = np.zeros((len(prototypes), classes.max() + 1), np.int64)
    np.add.at(votes, (som.predict(points), classes), 1)
    unit_classes = votes.argmax(axis=1)
    for unit in np.flatnonzero(~votes.any(axis=1)):
        unit_classes[unit] = classes[np.square(points - prototypes[unit]).sum(axis=1).argmin()]
    return MapClassifier(prototypes, unit_classes, votes)


def by_clustering(som: SelfOrganizingMap, count: int) -> MapClassifier:
    """k-means groups the units, each counted once for every pixel that it wins.

    The groups are numbered from the darkest to the brightest.
    """
    prototypes, hits = som.state.prototypes, som.hits().ravel()
    weighted = prototypes.repeat(hits, axis=0)
    runs = [KMeans(weighted, seed=som.seed + i, n_clusters=count).run() for i in range(RESTARTS)]
    centers = min(runs, key=lambda run: run.mean_squared_error()).state.prototypes
    groups = nearest_prototype(prototypes, centers[centers.sum(axis=1).argsort(kind="stable")])
    return MapClassifier(prototypes, groups)
