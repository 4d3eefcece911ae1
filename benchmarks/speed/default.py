"""``segment`` with its defaults, beside scikit-image's two usual segmenters with theirs."""

from functools import partial

import numpy as np
from PIL import Image
from skimage.segmentation import felzenszwalb, slic

import gngteach as gt

from . import Job


def photo(name, size, grain=0):
    """A sample photo at another (width, height). Enlarged ones get a sensor's grain."""
    image = np.array(Image.fromarray(gt.datasets.photo(name)).resize(size, Image.LANCZOS))
    noise = np.random.default_rng(0).integers(-grain, grain + 1, image.shape, np.int16)
    return (image + noise).clip(0, 255).astype(np.uint8)


def jobs():
    for name in ("coffee", "chelsea"):
        image = photo(name, (481, 321))
        peers = {f"scikit-image `{x.__name__}`": partial(x, image) for x in (slic, felzenszwalb)}
        yield Job(f"Default `segment`, 481 x 321 ({name})", partial(gt.segment, image), peers, 2)
    # At this size felzenszwalb is slower than slic, and needs over 3 GB.
    image = photo("coffee", (3464, 2310), grain=4)
    peers = {"scikit-image `slic`": partial(slic, image)}
    yield Job("Default `segment`, 8 MP", partial(gt.segment, image), peers, 10)
