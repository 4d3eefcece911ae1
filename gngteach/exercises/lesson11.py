"""The exercises of lesson 11, Landsat and MRI."""

from typing import Any

import numpy as np

from ..metrics import Confusion
from .verdict import attempt, brief, expect


def exercise_1(correct: Any) -> str:
    small = np.array([[[50.0, 10.0], [60.0, 30.0]], [[70.0, 90.0], [90.0, 50.0]]])
    large = np.random.default_rng(0).uniform((40, 20, 5), (120, 150, 250), (4, 5, 3))
    for image in (small, large):
        dark, bright = image.min(axis=(0, 1)), image.max(axis=(0, 1))
        expect(
            attempt(correct, image),
            (image - dark) / (bright - dark),
            f"For the image {brief(image)}",
            {
                "That uses one darkest value for all bands. Each band has its own: "
                "use axis=(0, 1).": (image - image.min()) / np.ptp(image),
                "That takes each column by itself. Use axis=(0, 1), for rows and columns.": (
                    (image - image.min(axis=0)) / np.ptp(image, axis=0)
                ),
                "Divide by the brightest value that is left after subtracting.": (
                    (image - dark) / bright
                ),
                "The haze is gone. Now scale each band so that it ends at 1.": image - dark,
            },
        )
    return "Every band now runs from 0 to 1."


def exercise_2(name_units: Any) -> str:
    random = np.random.default_rng(0)
    cases = [(np.array([0, 0, 0, 1, 1, 1, 2]), np.array([0, 2, 2, 1, 1, 0, 1]), 4)]
    cases += [(random.integers(0, 6, 200), random.integers(0, 5, 200), 8) for _ in range(20)]
    for winners, classes, units in cases:
        votes = np.zeros((units, classes.max() + 1), int)
        np.add.at(votes, (winners, classes), 1)
        if ((votes == votes.max(axis=1, keepdims=True)) & (votes > 0)).sum(axis=1).max() > 1:
            continue  # Any way of breaking a tie is right.
        expect(
            attempt(name_units, winners, classes, units),
            np.where(votes.any(axis=1), votes.argmax(axis=1), -1),
            f"For winners {brief(winners)}, classes {brief(classes)} and {units} units",
            {
                "A unit with no votes has become class 0. Give it -1.": votes.argmax(axis=1),
                "Those are the numbers of votes. Return the class that got them.": np.where(
                    votes.any(axis=1), votes.max(axis=1), -1
                ),
            },
        )
    return "Each unit took the class of most of its training pixels."


def exercise_3(kappa: Any) -> str:
    for cells in ([[40, 10], [20, 30]], [[90, 0], [10, 0]], [[50, 3, 7], [9, 20, 1], [2, 0, 8]]):
        matrix = np.array(cells)
        scores, guess = Confusion(np.arange(len(matrix)), matrix), 1 / len(matrix)
        products = matrix.sum(axis=0) @ matrix.sum(axis=1)
        expect(
            attempt(kappa, matrix),
            scores.kappa,
            f"For the matrix {cells}",
            {
                "That is the accuracy. Now take away the agreement by chance.": scores.accuracy,
                "Those are counts. Divide the matrix by its sum first, to get shares.": (
                    (matrix.trace() - products) / (1 - products)
                ),
                "Chance is not one over the number of classes: it depends on the sums of the "
                "rows and of the columns.": (scores.accuracy - guess) / (1 - guess),
            },
        )
    return "A classifier that always gives the commonest class can be 90% accurate. Its kappa is 0."
