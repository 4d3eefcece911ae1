"""What each line of the self-organizing map says about itself, with the real numbers."""

import math
from typing import Any

import numpy as np

from .som_lines import shrunk
from .state import number, percent, vector

STARTS = {
    "random": "on random points, so neighbors on the grid lie anywhere",
    "pca": "in order, along the directions in which the data spreads most",
    "given": "where you put them",
}


def introduction(p: Any) -> str:
    rows, columns = p.shape
    grid = (
        f"the {'hexagonal ' * p.hexagonal}{rows} × {columns} grid"
        if min(p.shape) > 1
        else "the chain"
    )
    return f"The {rows * columns:,} units of {grid} start {STARTS[p.init]}."


def winner(net: Any, p: Any) -> str:
    now, variants = net.now, net.variants.shape[1]
    row, column = divmod(int(now.winner), p.shape[1])
    place = f" (row {row}, column {column})" * (min(p.shape) > 1)
    target = f"variant {now.variant} of x" if variants > 1 and now.sample >= 0 else "x"
    return (
        f"Unit {now.winner}{place} is nearest to {target}, at distance "
        f"{number(math.sqrt(now.error))}, so it wins."
    )


def neighborhood(net: Any, p: Any) -> str:
    one, two = (number(math.exp(-0.5 * (g / net.now.sigma) ** 2)) for g in (1, 2))
    return (
        f"With σ = {number(net.now.sigma)}, h is 1 at the winner, {one} one step away on the "
        f"grid, and {two} two steps away; {_reach(net)}."
    )


def _reach(net: Any) -> str:
    count = np.count_nonzero(net.heights[: len(net.sizes)] > 0.1)
    return "only the winner has h > 0.1" if count == 1 else f"{count} units have h > 0.1"


def moves(net: Any, p: Any) -> str:
    now = net.now
    share = now.rate * math.exp(-0.5 / now.sigma**2)
    return (
        f"Unit {now.winner} moves {percent(now.rate)} of the way to x, to "
        f"{vector(net.weights[:, now.winner])}. Its neighbors on the grid move "
        f"{percent(share)}, and the others less."
    )


def all_winners(net: Any, p: Any) -> str:
    return (
        f"The {len(net.points):,} points are won by {np.count_nonzero(net.sizes)} of the "
        f"{len(net.sizes)} units, at a mean squared distance of {number(net.now.error)}."
    )


def averages(net: Any, p: Any) -> str:
    sigma = net.now.sigma
    return (
        f"Each unit goes to a weighted mean of all points. With σ = {number(sigma)}, its own count "
        f"1 each, and those of a unit one step away {number(math.exp(-0.5 / sigma**2))}."
    )


def accuracy(net: Any, p: Any) -> str:
    verdict = "under {}: learning stops" if net.now.converged else "not under {}: learning goes on"
    return (
        f"The mean distance from a point to its winner is {number(net.now.mqe)}, which is "
        f"{verdict.format(number(p.target_error))}."
    )


def shrinking(net: Any, p: Any) -> str:
    n = net.now.iteration
    sigma = shrunk(p.sigma, p.final_sigma, n, p.iterations - p.batch)
    rate = "" if p.batch else f" and ε = {shrunk(p.rate, p.final_rate, n, p.iterations):.5g}"
    return f"After {n:,} of {p.iterations:,} iterations, σ = {sigma:.5g}{rate}."


def iteration(net: Any, p: Any, signal: str = "") -> str:
    now = net.now
    if now.converged:
        return accuracy(net, p)
    if p.batch:
        return (
            f"{all_winners(net, p)} Then all move to weighted means, with σ = {number(now.sigma)}."
        )
    signal = signal or f"x = {vector(net.signal)}"
    return (
        f"Unit {now.winner} won {signal} and moved {percent(now.rate)} of "
        f"the way to it. With σ = {number(now.sigma)}, {_reach(net)}."
    )
