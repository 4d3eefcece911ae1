"""The perceptron, region growing, and the method made of the two."""

import warnings

import numpy as np
from skimage.segmentation import flood
from sklearn.neural_network import MLPClassifier

import gngteach as gt

from . import Job

PAIRS = 5000


def training(image):
    """One update for each pair, as in the paper. Our time includes making the training set."""
    net = gt.Perceptron(image)
    pairs, answers = (array[:PAIRS] for array in net.examples)
    x = np.hstack([2 * pairs[:, 0] - 1, (pairs[:, 1] - pairs[:, 0]) / net.tolerance])
    options = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0, "max_iter": 1}
    peer = MLPClassifier(50, "logistic", learning_rate_init=0.1, random_state=0, **options)

    def fit():
        with warnings.catch_warnings(action="ignore"):  # One pass is meant not to converge.
            return peer.fit(x, answers)

    return Job(
        f"Perceptron 6-50-2, {PAIRS:,} single updates",
        lambda: gt.Perceptron(image, iterations=PAIRS).run(),
        {"scikit-learn MLPClassifier": fit},
    )


def one_region(side):
    """``flood`` compares with the seed and we with a neighbor; on this image the two agree."""
    image = gt.datasets.scene(size=side, bands=1, noise=1)[0][..., 0]

    def ours():
        return gt.RegionGrowing(image, start=(0, 0), tolerance=12 / 255).run().state.labels

    def peer():
        return flood(image, (0, 0), tolerance=12)

    if not np.array_equal(ours(), peer()):
        raise RuntimeError("The two regions differ, so their times cannot be compared.")
    return Job(f"One region by threshold, {side} x {side}", ours, {"scikit-image flood": peer})


def jobs():
    small = gt.datasets.scene(size=256, impulses=0.05)[0]
    large = np.tile(gt.datasets.photo("coffee"), (3, 2, 1))
    yield training(small)
    yield from map(one_region, (256, 2048))
    yield Job('"perceptron", 256 x 256', lambda: gt.segment(small, "perceptron"), target=1)
    yield Job('"perceptron", 1200 x 1200 photo', lambda: gt.segment(large, "perceptron"))
