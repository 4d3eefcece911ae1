import gngteach as gt

from . import blobs

CHECKED = {"target_error": 1.9, "check_every": 20, "iterations": 140}

CASES = {
    "som": lambda seed: gt.SelfOrganizingMap(blobs(), seed, shape=(4, 5), iterations=200),
    "som-1d-chain": lambda seed: gt.SelfOrganizingMap(
        blobs(features=1), seed, shape=6, init="pca", iterations=200
    ),
    "som-5d-batch": lambda seed: gt.SelfOrganizingMap(
        blobs(features=5), seed, shape=(3, 4), hexagonal=True, batch=True
    ),
    "som-variants": lambda seed: gt.SelfOrganizingMap(
        blobs(), seed, shape=(2, 2), variants=blobs()[:, None] + [[0], [0.3]], **CHECKED
    ),
}
