"""The exercises of lesson 12, traffic signs."""

from typing import Any

import numpy as np

from .verdict import attempt, brief, expect


def exercise_1(knot_weight: Any) -> str:
    rng = np.random.default_rng(0)
    for count, sigma in (1, 2.0), (3, 6.4), (200, 6.4):
        knot = rng.integers(30, 90, 2).astype(float)
        points = knot + rng.integers(-4, 5, (count, 2)) * (1 + count // 3)
        squares = ((points - knot) ** 2).sum(axis=1)
        bells = np.exp(-squares / (2 * sigma**2))
        expect(
            attempt(knot_weight, points, knot, sigma),
            bells.sum(),
            f"For the points {brief(points)}, the knot {brief(knot)} and σ = {sigma}",
            {
                "Square the distance.": np.exp(-np.sqrt(squares) / (2 * sigma**2)).sum(),
                "Divide by 2σ², with the 2.": np.exp(-squares / sigma**2).sum(),
                "Put 2σ² in parentheses: / (2 * sigma**2).": np.exp(-squares / 2 * sigma**2).sum(),
                "A squared distance is across² + down². Add those two before the exp.": (
                    np.exp(-((points - knot) ** 2) / (2 * sigma**2)).sum()
                ),
                "Add the points' bells up: more contour must weigh more.": bells.mean(),
                "Take exp for each point, and add afterward.": bells.prod(),
                "That is one bell for each point. Add them up.": bells,
            },
        )
    return "Each of a signature's 100 weights is this sum, before all are scaled together."


def exercise_2(crowded: Any) -> str:
    rng = np.random.default_rng(0)
    for sizes in [6, 0, 2], [5, 1, 7], [3, 9, 0, 5, 6]:
        cells = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        loads = np.array(sizes)
        expect(
            attempt(crowded, cells),
            loads[cells] > 5,
            f"For the cells {cells.tolist()}",
            {
                "Five in a cell are allowed. The sixth makes it crowded.": loads[cells] >= 5,
                "That is one answer for each cell. Look each image's cell up in it.": loads > 5,
                "That tests the cell's number, not how many images it holds.": cells > 5,
            },
        )
    return "That is the paper's whole rule."
