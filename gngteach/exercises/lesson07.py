"""The exercises of lesson 07, the growing neural gas."""

from typing import Any

import numpy as np

from ..algorithms.gng import GrowingNeuralGas
from .rule import compare_rule
from .verdict import attempt, brief, expect


def network() -> GrowingNeuralGas:
    return GrowingNeuralGas(np.random.default_rng(0).random((300, 2)), insert_every=20)


def exercise_1(move_winner: Any) -> str:
    return compare_rule(network(), move_winner, "move_winner", 200)


def exercise_2(new_unit: Any) -> str:
    gng = network()
    for _ in range(12):
        gng.run_until("insert").back()
        while gng.lines[gng.next_line].name != "insert_unit":
            gng.substep()
        before, after = gng.state, gng.substep().state
        w, errors = before.prototypes, before.errors
        second, worst = np.argsort(errors)[-2:]
        expect(
            attempt(new_unit, w, errors, before.edges),
            after.prototypes[-1],
            f"With {len(w)} units and errors {brief(errors)}",
            {
                "That is the worst unit itself. Go halfway to its worst neighbor.": w[worst],
                "That uses the second largest error of all. The partner must be joined to the "
                "worst unit by an edge.": (w[worst] + w[second]) / 2,
            },
        )
        gng.step()
    return "Your function put twelve new units just where the network put them."
