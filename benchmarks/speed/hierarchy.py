"""Whole trees, from the points to the linkage matrix, beside SciPy.

SciPy has no divisive clustering, so its agglomerative tree of the same linkage stands in. That is
the same tree only for single linkage.
"""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage

import gngteach as gt

from . import Job

LINKAGES = ("single", "complete", "average", "ward")


def tree(cls, points, name):
    return cls(points, linkage=name).run().linkage_matrix()


def job(cls, name, count, features):
    random = np.random.default_rng(0)
    centers = random.uniform(0, 10, (12, features))
    points = centers[random.integers(12, size=count)] + random.normal(size=(count, features))
    return Job(
        f"{cls.__name__}, {name}, {count:,} points of {features} features",
        partial(tree, cls, points, name),
        {"SciPy": partial(linkage, points, name)},
        target=2,
    )


def jobs():
    yield job(gt.Agglomerative, "ward", 200, 2)
    for count, features in ((1000, 2), (5000, 3)):
        for name in LINKAGES:
            yield job(gt.Agglomerative, name, count, features)
    yield job(gt.Agglomerative, "ward", 2000, 50)
    for name in LINKAGES:
        yield job(gt.Divisive, name, 3000, 3)
