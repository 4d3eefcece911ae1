"""The exercises of lesson 08, segmenting with a growing neural gas."""

from typing import Any

import numpy as np

from ..algorithms.gng import GrowingNeuralGas
from ..segmentation.methods.gng import by_length
from ..segmentation.mode_filter import mode_filter
from .verdict import Mistake, attempt, brief, expect


def exercise_1(surviving_edges: Any) -> str:
    for seed, deletions in enumerate([2, 5, 0, 1, 7]):
        points = np.random.default_rng(seed).random((200, 5))
        state = GrowingNeuralGas(points, seed, max_units=6 + seed, iterations=1500).run().state
        w, edges, ordered = state.prototypes, state.edges, by_length(state)
        expect(
            _in_order(attempt(surviving_edges, w, edges, deletions)),
            _in_order(ordered[deletions:]),
            f"With {len(edges)} edges and {deletions} deletions",
            {
                "You deleted the shortest edges. Delete the longest.": _in_order(
                    ordered[::-1][deletions:]
                ),
                "A slice [:-0] is empty. Count how many edges to keep.": edges[:0],
                "Those are the deleted edges. Return the others.": _in_order(ordered[:deletions]),
            },
        )
    return "Your function kept the right edges of five networks."


def _in_order(edges: Any) -> np.ndarray:
    try:
        pairs = np.asarray(edges, float)
    except (TypeError, ValueError):
        pairs = np.zeros(1)
    if pairs.size and pairs.shape[1:] != (2,):
        raise Mistake("Return rows of edges: an array of shape (edges kept, 2).")
    return np.unique(np.sort(pairs.reshape(-1, 2), axis=1), axis=0).astype(int)


def exercise_2(most_common: Any) -> str:
    random = np.random.default_rng(0)
    for side in (3, 3, 5, 7) * 5:
        window = random.permutation(9)[random.integers(0, 4, (side, side))]
        window.flat[random.permutation(side**2)[: side**2 // 3]] = window[0, 0]
        counts = np.bincount(window.ravel())
        if np.sum(counts == counts.max()) == 1:
            expect(
                attempt(most_common, window),
                mode_filter(window, side)[side // 2, side // 2],
                f"For the window {brief(window.tolist())}",
                {
                    "That is the median. Labels are names, and have no order.": np.median(window),
                    "That is the mean. Labels are names, and cannot be added.": window.mean(),
                    "That is how often the label occurs. Return the label.": counts.max(),
                },
            )
    return "Your function agrees with the package's mode filter."
