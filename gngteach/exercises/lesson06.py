"""The exercises of lesson 06, from competitive learning to the neural gas."""

from typing import Any

import numpy as np

from ..algorithms.competitive import CompetitiveLearning
from ..algorithms.neural_gas import NeuralGas
from .verdict import Mistake, attempt, brief, expect


def exercise_1(ranks: Any) -> str:
    gas = NeuralGas(np.random.default_rng(0).random((100, 2)).round(2), n_units=5)
    for _ in range(30):
        state = gas.substep().substep().state
        expect(
            attempt(ranks, state.prototypes, state.signal),
            state.ranks,
            f"For x = {brief(state.signal)} and w = {brief(state.prototypes.round(2))}",
            {
                "That lists the units from nearest to farthest. A rank is the other way around: "
                "for each unit, its place in that list.": np.argsort(state.ranks),
                "Count from 0: no unit is nearer than the winner.": state.ranks + 1,
                "That gives rank 0 to the farthest unit, not the nearest.": 4 - state.ranks,
            },
        )
        gas.step()
    return "Your function ranked the units as the gas did, for 30 signals."


def exercise_2(hebbian_edges: Any) -> str:
    for seed in range(3):
        points = np.random.default_rng(seed).random((40, 2))
        net = CompetitiveLearning(points, seed, n_units=6, init="box", rate=0, max_age=1000)
        for point in points:
            net.present(point).step()
        expected = {(a, b) for a, b in net.state.edges.tolist()}
        found = _pairs(attempt(hebbian_edges, net.state.prototypes, points))
        if extra := found - expected:
            raise Mistake(
                f"You joined units {min(extra)}, but they are not the two nearest of any point. "
                "Rank the units by their distance to each point, not to one another."
            )
        if missing := expected - found:
            raise Mistake(
                f"Units {min(missing)} are the two nearest of some point, but you did not join "
                "them. Every point makes an edge."
            )
    return "Your edges are the network's, for three sets of units."


def _pairs(edges: Any) -> set[tuple[int, int]]:
    """Edges in any container, and in either direction."""
    try:
        return {(int(a), int(b)) for a, b in map(sorted, edges)}
    except (TypeError, ValueError):
        raise Mistake(
            f"Return pairs of row numbers, such as {{(0, 3), (1, 2)}}, not {brief(edges)}."
        ) from None
