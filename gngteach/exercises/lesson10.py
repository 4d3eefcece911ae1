"""The exercises of lesson 10, the perceptron and region growing."""

from typing import Any

import numpy as np

from ..algorithms.perceptron import Perceptron
from ..algorithms.region_growing import RegionGrowing
from ..datasets import scene
from .verdict import Mistake, attempt, close, expect

#: Small images as rows of digits, a seed in each, and the advice for getting it wrong.
PUZZLES = [
    (
        "00900 00900 00900",
        (1, 0),
        "A region holds only the pixels that the seed can reach. Mind the border of the image: "
        "NumPy reads column −1 as the last one.",
    ),
    ("099 909 990", (0, 0), "A pixel has eight neighbors: the diagonal ones count too."),
    ("01234 99995 99876", (0, 0), "Compare each neighbor with the pixel v, not with the seed."),
    ("55599 59559 99955", (2, 4), "Go on until the frontier is empty."),
]


def exercise_1(grow: Any) -> str:
    for rows, seed, advice in PUZZLES:
        digits = np.array([list(row) for row in rows.split()], int)
        # The digit 9 is a wall, far from all the others.
        levels = np.where(digits == 9, 250, 10 * digits + 50).astype(np.uint8)
        expected = RegionGrowing(levels, start=seed, tolerance=15 / 255).run().state.labels == 1
        actual = attempt(grow, levels.astype(float), seed, 15)
        if not close(actual, expected):
            if getattr(actual, "shape", None) != expected.shape:
                raise Mistake("Return an array of True and False, of the same shape as gray.")
            raise Mistake(
                f"From the seed {seed}, with a tolerance of 15, in\n{levels}\nthe region is\n"
                f"{expected.astype(int)}\nbut yours is\n{actual.astype(int)}\n{advice}"
            )
    return f"Your regions agree with RegionGrowing on all {len(PUZZLES)} images."


def exercise_2(forward: Any) -> str:
    net = Perceptron(scene(size=32)[0], hidden_units=5)
    for _ in range(10):
        state = net.run(30).substep().substep().substep().state
        x, w, b = state.signal, state.hidden_weights, state.hidden_biases
        u, c = state.output_weights, state.output_biases
        assert state.hidden is not None and x is not None
        scores = u @ state.hidden + c
        expect(
            attempt(forward, x, w.T, b, u, c),
            state.outputs,
            f"For training pair {state.iteration + 1}",
            {
                "Those are the scores. The softmax turns them into probabilities.": scores,
                "Divide by the sum, so that the two add up to 1.": np.exp(scores),
                "The hidden layer needs its sigmoid.": _softmax(u @ (x @ w + b) + c),
                "The sigmoid has exp(−z), with a minus.": _softmax(u @ (1 - state.hidden) + c),
                "The minus is for the whole sum: write -(W @ x + b).": _softmax(
                    u @ (1 / (1 + np.exp(b - x @ w))) + c
                ),
                "Add the biases c to the scores.": _softmax(scores - c),
            },
        )
    return "Your network gives the same probabilities as the real one, on ten pairs."


def _softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()
