"""The exercises of lesson 13, judging segmentations."""

from typing import Any

import numpy as np

from ..algorithms.merge_cues import AREA, chi_squared
from ..metrics import probabilistic_rand_index
from .verdict import attempt, brief, expect


def exercise_1(rand_index: Any) -> str:
    random = np.random.default_rng(0)
    cases = [np.array([[0, 0, 1, 1], [0, 0, 0, 1]]), np.array([[0, 0, 1, 2], [2, 2, 0, 1]])]
    for labels, truth in cases + [random.integers(3, size=(2, 9)) for _ in range(10)]:
        count, right = len(labels), probabilistic_rand_index(labels[None], truth[None])
        together = (labels[:, None] == labels) & (truth[:, None] == truth)
        expect(
            attempt(rand_index, labels, truth),
            right,
            f"For labels {brief(labels)} and truth {brief(truth)}",
            {
                "That compares the labels themselves, but their numbers mean nothing. Compare "
                "pairs of pixels.": np.mean(labels == truth),
                "That counts each pixel as paired with itself. Leave those pairs out.": (
                    (right * (count - 1) + 1) / count
                ),
                "A pixel and itself are no pair. Start the second pixel at i + 1.": (
                    right + 2 / (count - 1)
                ),
                "Pairs that are apart in both count as agreement too.": (
                    (together.sum() - count) / (count * (count - 1))
                ),
            },
        )
    return "It agrees with gt.metrics on twelve cases."


def exercise_2(distance: Any) -> str:
    random = np.random.default_rng(0)
    cases = [np.array([[3, 1], [10, 30]]), np.array([[2, 0, 2], [1, 0, 3]])]
    for a, b in cases + [random.integers(1, 50, (2, 6)) for _ in range(10)]:
        rows = [np.concatenate([np.full(AREA + 1, x.sum()), x]).astype(float) for x in (a, b)]
        right, used = chi_squared(rows[0], rows[1], AREA + 1, len(a)), a + b > 0
        with np.errstate(invalid="ignore"):
            answer = attempt(distance, a, b)
        empty = isinstance(answer, float) and np.isnan(answer)
        expect(
            answer,
            right,
            f"For the counts {brief(a)} and {brief(b)}"
            + " (skip a unit that is empty in both: it gives 0 / 0)" * bool(empty),
            {
                "Divide each histogram by its sum first, so that size does not count.": (
                    ((a - b)[used] ** 2 / (a + b)[used]).sum() / 2
                ),
                "The factor ½ is missing.": 2 * right,
            },
        )
    return "It agrees with the function that RegionMerging uses."
