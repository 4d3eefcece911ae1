"""The exercises of lesson 01: reading an array of labels."""

from typing import Any

import numpy as np

from .verdict import attempt, expect

LABELS = [np.array([[0, 0, 1], [0, 2, 1]]), np.array([[1, 3], [0, 3], [2, 3], [3, 1]])]


def exercise_1(shares: Any) -> str:
    for labels in LABELS:
        counts = np.bincount(labels.ravel())
        slips = {
            "Those are the counts. Divide them by the number of pixels.": counts,
            "len(labels) counts the rows. labels.size counts the pixels.": counts / len(labels),
        }
        expect(attempt(shares, labels), counts / labels.size, f"For {labels.tolist()}", slips)
    return "Try shares(result.labels) on the photo."


def exercise_2(mean_color: Any) -> str:
    for labels, k in zip(LABELS, (1, 3), strict=True):
        photo = np.random.default_rng(k).integers(0, 256, (*labels.shape, 3), np.uint8)
        pixels = photo[labels == k]
        slips = {
            "That mixes red, green and blue. Average each column, with axis=0.": pixels.mean(),
            "That averages each pixel. Average each column, with axis=0.": pixels.mean(axis=1),
        }
        case = f"For a segment with the pixels {pixels.tolist()}"
        expect(attempt(mean_color, photo, labels, k), pixels.mean(axis=0), case, slips)
    return "A mean like this one is the prototype of a segment."
