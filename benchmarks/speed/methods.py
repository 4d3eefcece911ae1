"""The methods of ``segment`` that cluster pixels, with their defaults."""

from functools import partial

import gngteach as gt

from . import Job
from .labeling import large_photo

METHODS = "gng", "kmeans", "som", "som-kmeans", "lda-kmeans", "split-merge"


def jobs():
    for size, image in ("600 x 400", gt.datasets.photo("coffee")), ("12 MP", large_photo()):
        for method in METHODS:
            yield Job(f'`segment`, "{method}", {size}', partial(gt.segment, image, method))
