"""The rules that a learner can write, for each algorithm."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..algorithms.gng import GrowingNeuralGas
from .rule import Call, Rule

ALL = slice(None)
MOVING = {
    "That moves the unit away from the signal: the sign is flipped, as it is in Belani's thesis. "
    "The direction from w to x is x − w.": lambda w, x, rate: w - rate * (x - w),
    "That is the step alone. Add it to w.": lambda w, x, rate: rate * (x - w),
    "That adds a share of x. Add a share of the way from w to x.": lambda w, x, rate: w + rate * x,
    "That starts at x and moves toward w.": lambda w, x, rate: x + rate * (w - x),
}


def distances(rows: Any, prototypes: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.linalg.norm(prototypes[rows] - x, axis=-1)


def column(net: Any, unit: int, *arguments: Any) -> Call:
    """A call that takes a unit's prototype and the signal, and gives its new prototype."""
    return Call((net.weights[:, unit], net.signal, *arguments), net.weights, (ALL, int(unit)))


def winner_move(net: Any, p: Any) -> Iterator[Call]:
    yield column(net, net.now.winner, p.winner_rate)


def neighbor_moves(net: Any, p: Any) -> Iterator[Call]:
    for unit in net.neighbors[net.now.winner, : net.degree[net.now.winner]]:
        yield column(net, unit, p.neighbor_rate)


def error_sum(net: Any, p: Any) -> Iterator[Call]:
    s = int(net.now.winner)
    yield Call((net.errors[s], net.weights[:, s], net.signal), net.errors, s)


def error_decay(net: Any, p: Any) -> Iterator[Call]:
    live = slice(net.now.count)
    yield Call((net.errors[live], p.error_decay), net.errors, live)


RULES: dict[type, list[Rule]] = {
    GrowingNeuralGas: [
        Rule("move_winner", ("w", "x", "rate"), "the new w", "move_winner", winner_move, MOVING),
        Rule(
            "move_neighbor",
            ("w", "x", "rate"),
            "the new w",
            "move_neighbors",
            neighbor_moves,
            MOVING,
        ),
        Rule(
            "add_error",
            ("error", "w", "x"),
            "the winner's new error",
            "add_error",
            error_sum,
            {
                "That subtracts the squared distance: the sign is flipped, as it is in Belani's "
                "thesis. Errors add up.": lambda error, w, x: error - ((x - w) ** 2).sum(),
                "That adds the distance. Add its square.": lambda error, w, x: (
                    error + np.linalg.norm(x - w)
                ),
                "That forgets the error so far.": lambda error, w, x: ((x - w) ** 2).sum(),
            },
        ),
        Rule(
            "decay_errors",
            ("errors", "factor"),
            "the new errors",
            "decay_errors",
            error_decay,
            {"The factor is the share that stays.": lambda errors, factor: errors * (1 - factor)},
        ),
    ],
}
