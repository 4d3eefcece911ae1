import numpy as np

import gngteach as gt

from . import blobs

CASES = {
    "kmeans": lambda seed: gt.KMeans(blobs(400), seed, n_clusters=7, init="random"),
    "kmeans-1d-refills": lambda seed: gt.KMeans(blobs(features=1), seed, init=np.zeros((4, 1))),
    "kmeans-5d-jumps": lambda seed: gt.KMeans(blobs(features=5), seed, init="random", jumps=True),
}
