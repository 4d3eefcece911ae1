"""Training and test areas. Neighboring pixels are alike, so the two must lie apart."""

from typing import Any

import numpy as np

from ..algorithms.parameters import whole_number
from ..metrics import as_labels

MOST_CLASSES = 256


def as_areas(labels: Any, name: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """A (height, width) int32 copy of classes from 0, with -1 for unlabeled pixels."""
    labels = as_labels(labels, name)
    if labels.ndim != 2 or labels.shape != (shape or labels.shape):
        raise ValueError(
            f"{name} must have shape {shape or '(height, width)'}, not {labels.shape}."
        )
    if not 0 <= labels.max() < MOST_CLASSES:
        raise ValueError(
            f"{name} must mark some pixels with classes from 0 to {MOST_CLASSES - 1}, and the "
            f"others with -1. Its largest value is {labels.max()}."
        )
    return np.where(labels < 0, -1, labels.astype(np.int32))


def split_blocks(labels: Any, block: int = 32, gap: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """``(training, test)`` from a fully labeled image, as the squares of a checkerboard.

    ``block`` is a square's side. Test pixels within ``gap`` of a training pixel are dropped.
    """
    labels, block = as_areas(labels, "labels"), whole_number("block", block, 1)
    rows, columns = np.indices(labels.shape, sparse=True)
    return _apart(labels, (rows // block + columns // block) % 2 == 0, gap)


def split_patches(labels: Any, seed: int = 0, gap: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """``(training, test)`` from scattered labeled patches, each of which is kept whole.

    Each side gets about half of every class; a class with one patch is only trained on.
    """
    from scipy import ndimage

    labels = as_areas(labels, "labels")
    random = np.random.default_rng(whole_number("seed", seed))
    for_training = np.zeros(labels.shape, bool)
    for kind in np.unique(labels[labels >= 0]):
        patches, count = ndimage.label(labels == kind, np.ones((3, 3)))
        sizes, chosen, lead = np.bincount(patches.ravel()), np.zeros(count + 1, bool), 0
        for patch in random.permutation(count) + 1:
            chosen[patch] = lead <= 0
            lead += sizes[patch] if chosen[patch] else -sizes[patch]
        for_training |= chosen[patches]
    return _apart(labels, for_training, gap)


def _apart(labels: np.ndarray, for_training: np.ndarray, gap: int) -> tuple[np.ndarray, np.ndarray]:
    from scipy import ndimage

    training = np.where(for_training, labels, -1)
    near = ndimage.maximum_filter(training >= 0, 2 * whole_number("gap", gap, 0, 1000) + 1)
    test = np.where(near, -1, labels)
    if min(training.max(), test.max()) < 0:
        raise ValueError(
            "The split leaves no training or no test pixels. Use a smaller gap or block, or "
            "label more patches."
        )
    return training, test
