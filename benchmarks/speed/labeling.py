"""Labeling pixels with their nearest prototype, and the mode filter."""

import faiss
import numpy as np
from PIL import Image
from skimage.filters.rank import majority

import gngteach as gt
from gngteach.segmentation.mode_filter import mode_filter

from . import Job


def large_photo(name="astronaut", size=(4000, 3000)):
    """A bundled photo, enlarged and given a camera's noise."""
    photo = np.asarray(Image.fromarray(gt.datasets.photo(name)).resize(size))
    grain = np.random.default_rng(0).standard_normal(photo.shape, np.float32)
    return (photo + 3 * grain).clip(0, 255).astype(np.uint8)


def labeling(name, image):
    """Both get float32, so faiss has nothing to convert."""
    pixels = image.reshape(-1, 3).astype(np.float32)
    gng = gt.GrowingNeuralGas(pixels[:: len(pixels) // 50_000]).run()
    index = faiss.IndexFlatL2(3)
    index.add(gng.state.prototypes.astype(np.float32))
    return Job(
        f"Labeling {name}, 50 prototypes",
        lambda: gng.predict(pixels),
        {"faiss": lambda: index.search(pixels, 1)},
        3,
    )


def filtering(name, image, clusters):
    """scikit-image gets uint8, on which it is fastest."""
    labels = gt.segment(image, "kmeans", n_segments=clusters, window=1).labels
    small, window = labels.astype(np.uint8), np.ones((7, 7), np.uint8)
    return Job(
        f"7 x 7 mode filter, {name}, {clusters} labels",
        lambda: mode_filter(labels, 7),
        {"scikit-image majority": lambda: majority(small, window)},
        20,
    )


def jobs():
    small = gt.datasets.photo("coffee")
    yield labeling("600 x 400", small)
    yield labeling("12 MP", large_photo())
    yield filtering("600 x 400", small, 8)
    yield filtering("600 x 400", small, 50)
    yield filtering("3 MP", large_photo(size=(2000, 1500)), 50)
