"""k-means on pixels: every tool gets the same starts and the same number of iterations."""

import faiss
import numpy as np
from sklearn.cluster import KMeans

import gngteach as gt

from . import Job

MOST_ITERATIONS = 20


def job(name, image, k):
    pixels = (image.reshape(-1, image.shape[-1]) / 255).astype(np.float32)  # The peers' fastest.
    starts = pixels[np.random.default_rng(0).choice(len(pixels), k, replace=False)]
    n = gt.KMeans(pixels, init=starts).run(MOST_ITERATIONS).iteration

    def with_faiss():
        model = faiss.Kmeans(pixels.shape[1], k, niter=n, max_points_per_centroid=len(pixels))
        model.train(pixels, init_centroids=starts)

    return Job(
        f"k-means, {name} ({len(pixels):,} pixels), K = {k}, {n} iterations",
        lambda: gt.KMeans(pixels, init=starts).run(n).state,
        {
            "scikit-learn": lambda: KMeans(k, init=starts, n_init=1, max_iter=n, tol=0).fit(pixels),
            "faiss": with_faiss,
        },
        target=3,
    )


def jobs():
    yield job("rocket, reduced", gt.datasets.photo("rocket")[::4, ::4], 8)
    yield job("chelsea", gt.datasets.photo("chelsea"), 5)
    yield job("astronaut", gt.datasets.photo("astronaut"), 16)
    yield job("rocket", gt.datasets.photo("rocket"), 64)
    yield job("retina", gt.datasets.photo("retina"), 8)
