import numpy as np

import gngteach as gt

from . import blobs


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=-1)


CASES = {
    "agglomerative": lambda seed: gt.Agglomerative(blobs(60), seed),
    "agglomerative-1d": lambda seed: gt.Agglomerative(blobs(18, 1).round(), seed, linkage="single"),
    "agglomerative-distances": lambda seed: gt.Agglomerative.from_distances(distances(blobs(40))),
    "divisive": lambda seed: gt.Divisive(blobs(60), seed),
    "divisive-5d": lambda seed: gt.Divisive(blobs(40, 5), seed, linkage="average"),
}
