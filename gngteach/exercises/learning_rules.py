"""The rules that a learner can write for the lines that move units and weights."""

from typing import Any

import numpy as np

from ..algorithms.blocks import labels_of
from ..algorithms.competitive import CompetitiveLearning
from ..algorithms.gng import GrowingNeuralGas
from ..algorithms.growing_grid import GrowingGrid
from ..algorithms.kmeans import KMeans
from ..algorithms.lattice import grid_positions
from ..algorithms.neural_gas import NeuralGas
from ..algorithms.perceptron import Perceptron
from ..algorithms.som import SelfOrganizingMap
from .rule import Call, Calls, Rule, stored

FLIPPED = "the sign is flipped, as it is in Belani's thesis"


def moved(old: Any, new: Any, unit: int, rate: float) -> Call:
    return stored((old.weights[:, unit], old.signal, rate), new.weights.T, int(unit))


def winner_move(old: Any, new: Any, p: Any) -> Calls:
    yield moved(
        old, new, old.now.winner, p.winner_rate if hasattr(p, "winner_rate") else new.now.rate
    )


def neighbor_moves(old: Any, new: Any, p: Any) -> Calls:
    for unit in old.neighbors[old.now.winner, : old.degree[old.now.winner]]:
        yield moved(old, new, unit, p.neighbor_rate)


def error_sum(old: Any, new: Any, p: Any) -> Calls:
    s = int(old.now.winner)
    yield stored((old.errors[s], old.weights[:, s], old.signal), new.errors, s)


def error_decay(old: Any, new: Any, p: Any) -> Calls:
    live = slice(old.now.count)
    yield stored((old.errors[live], p.error_decay), new.errors, live)


def center_moves(old: Any, new: Any, p: Any) -> Calls:
    labels = labels_of(old)
    for center in np.unique(labels).tolist():
        yield stored((old.points[labels == center],), new.weights.T, center)


def grid_bell(old: Any, new: Any, p: Any) -> Calls:
    places = grid_positions(p.shape, p.hexagonal)
    distances = np.linalg.norm(places - places[old.now.winner], axis=1)
    yield stored((distances, new.now.sigma), new.heights, slice(len(places)))


def rank_weights(old: Any, new: Any, p: Any) -> Calls:
    yield stored((old.ranks, new.now.sigma), new.heights, slice(None))


def all_moves(old: Any, new: Any, p: Any) -> Calls:
    if hasattr(old, "wins"):
        live = slice(old.now.rows * old.now.columns)
    else:
        live = slice(np.prod(p.shape) if hasattr(p, "shape") else None)
    yield stored(
        (old.weights.T[live], old.signal, new.now.rate, new.heights[live]), new.weights.T, live
    )


def descent(old: Any, new: Any, p: Any) -> Calls:
    gradients = {
        "hidden_weights": np.outer(old.x, old.hidden_deltas),
        "output_weights": np.outer(old.output_deltas, old.hidden),
        "hidden_biases": old.hidden_deltas,
        "output_biases": old.output_deltas,
    }
    for name, gradient in gradients.items():
        yield stored((getattr(old, name), gradient, new.now.rate), getattr(new, name), slice(None))


CLIMBING = {"That climbs the loss. Step against the gradient.": lambda w, g, rate: w + rate * g}
MOVING = {
    f"That moves the unit away from the signal: {FLIPPED}. The direction from w to x is x − w.": (
        lambda w, x, rate: w - rate * (x - w)
    ),
    "That is the step alone. Add it to w.": lambda w, x, rate: rate * (x - w),
    "That adds a share of x. Add a share of the way from w to x.": lambda w, x, rate: w + rate * x,
    "That starts at x and moves toward w.": lambda w, x, rate: x + rate * (w - x),
}
ADDING = {
    f"That subtracts the squared distance: {FLIPPED}.": lambda e, w, x: e - ((x - w) ** 2).sum(),
    "That adds the distance. Add its square.": lambda e, w, x: e + np.linalg.norm(x - w),
    "That forgets the error so far.": lambda e, w, x: ((x - w) ** 2).sum(),
}
DECAYING = {"The factor is the share that stays.": lambda errors, factor: errors * (1 - factor)}
AVERAGING: dict[str, Any] = {
    "That is one mean of all the numbers. Take one for each column, with axis=0.": np.mean,
    "That is the sum. Divide it by the number of points.": lambda points: points.sum(axis=0),
}
BELL = {
    "The distance must be squared.": lambda d, sigma: np.exp(-d / (2 * sigma**2)),
    "The denominator is 2σ², with the 2.": lambda d, sigma: np.exp(-(d**2) / sigma**2),
    "σ must be squared too.": lambda d, sigma: np.exp(-(d**2) / (2 * sigma)),
    "That multiplies by σ². Put the whole denominator in parentheses.": (
        lambda d, sigma: np.exp(-(d**2) / 2 * sigma**2)
    ),
}
RANKING = {"The winner has rank 0 already.": lambda ranks, sigma: np.exp(-(ranks - 1) / sigma)}
PULLING = {
    "Those are the steps alone. Add them to w.": lambda w, x, rate, h: rate * h[:, None] * (x - w),
    "That moves the units away from the signal. The direction from w to x is x − w.": (
        lambda w, x, rate, h: w - rate * h[:, None] * (x - w)
    ),
    "That moves all units alike. Multiply each row's step by its h, as h[:, None].": (
        lambda w, x, rate, h: w + rate * (x - w)
    ),
}

MOVE = ("w", "x", "rate")
MOVE_WINNER = Rule("move_winner", MOVE, "the new w", "move_winner", winner_move, MOVING)
MOVE_UNITS = Rule(
    "move_units", (*MOVE, "h"), "a new row for each unit", "move_units", all_moves, PULLING
)
HEIGHTS = "an h for each unit"

RULES: dict[type, list[Rule]] = {
    GrowingNeuralGas: [
        MOVE_WINNER,
        Rule("move_neighbor", MOVE, "the new w", "move_neighbors", neighbor_moves, MOVING),
        Rule("add_error", ("error", "w", "x"), "the new error", "add_error", error_sum, ADDING),
        Rule(
            "decay_errors",
            ("errors", "factor"),
            "the new errors",
            "decay_errors",
            error_decay,
            DECAYING,
        ),
    ],
    KMeans: [
        Rule("move_center", ("points",), "their center", "move_centers", center_moves, AVERAGING)
    ],
    SelfOrganizingMap: [
        Rule("neighborhood", ("distances", "sigma"), HEIGHTS, "weigh_neighbors", grid_bell, BELL),
        MOVE_UNITS,
    ],
    CompetitiveLearning: [MOVE_WINNER],
    NeuralGas: [
        Rule("neighborhood", ("ranks", "sigma"), HEIGHTS, "weigh_ranks", rank_weights, RANKING),
        MOVE_UNITS,
    ],
    GrowingGrid: [MOVE_UNITS],
    Perceptron: [
        Rule("descend", ("w", "gradient", "rate"), "the new w", "descend", descent, CLIMBING)
    ],
}
