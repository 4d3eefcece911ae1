import gngteach as gt

from . import blobs

CASES = {
    "split-merge": lambda seed: gt.SplitMerge(blobs(), seed, n_clusters=2, max_clusters=6),
    "split-merge-1d": lambda seed: gt.SplitMerge(blobs(features=1), seed, n_clusters=7),
}
