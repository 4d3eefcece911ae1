"""The parameters, memory and compiled lines of the self-organizing map.

Each line of the pseudocode is one function of the map ``net`` and the parameters ``p``.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from .blocks import assign_blocks
from .compiled import kernel
from .lattice import fill_neighborhood
from .learner import draw_signal
from .memory import Scalars
from .nearest import smallest, squared_distances, two_smallest
from .parameters import Parameter
from .starts import GIVEN
from .trace import Trace, begin_iteration, end_iteration

STRIDE = 8  # weights, heights and grid are padded with idle units to whole cache lines.
REACHED = 1  # the bit of SelfOrganizingMap.event_names


class Settings(NamedTuple):
    shape: Annotated[
        tuple[int, int], Parameter("Rows and columns. One row is a chain.", 1, 10_000, live=False)
    ] = (10, 10)
    sigma: Annotated[
        float,
        Parameter(
            "The neighborhood's width at the start, in grid steps. Unless given, half the "
            "longer side.",
            0.001,
            1e6,
            "σ_0",
            (0.1, 15),
        ),
    ] = 5.0
    final_sigma: Annotated[
        float, Parameter("The width to which it shrinks.", 0.001, 1e6, slider=(0.1, 5))
    ] = 0.5
    rate: Annotated[
        float, Parameter("Share of the way to x that the first winner moves.", 0, 1, "ε_0", (0, 1))
    ] = 0.5
    final_rate: Annotated[
        float, Parameter("The share to which it shrinks.", 1e-9, 1, slider=(0.01, 0.5))
    ] = 0.02
    hexagonal: Annotated[bool, Parameter("Six neighbors a unit, not four.", live=False)] = False
    batch: Annotated[
        bool, Parameter("An iteration learns from all points at once, with no rate.", live=False)
    ] = False
    init: Annotated[
        str,
        Parameter(
            "Start on random points, or flat along the principal axes. The constructor also "
            "takes an array of starts.",
            choices=("random", "pca", GIVEN),
            live=False,
        ),
    ] = "random"
    target_error: Annotated[
        float, Parameter("Stop once the mean quantization error (MQE) is under this.", 0)
    ] = 0.0
    check_every: Annotated[
        int, Parameter("Signals between tests of the MQE. A batch map tests every epoch.", 1)
    ] = 1000
    iterations: Annotated[
        int,
        Parameter("The budget, over which σ and ε shrink. Unless given, 30 for a batch map.", 0),
    ] = 10_000


class Map(NamedTuple):
    now: Scalars  # single numbers: sigma, rate, winner, and what the explanations quote
    points: np.ndarray  # (samples, features)
    variants: np.ndarray  # (samples, variants, features); usually just the points
    signal: np.ndarray  # (features,)
    weights: np.ndarray  # (features, units)
    distances: np.ndarray  # squared, from the signal
    heights: np.ndarray  # the neighborhood h around the winner
    grid: np.ndarray  # (2, units): their positions
    totals: np.ndarray  # (features + 1, units), in batch mode: Σ h x, and in the last row Σ h
    sizes: np.ndarray  # This and the rest belong to blocks.py, and serve only in batch mode.
    pulls: np.ndarray
    errors: np.ndarray
    blocks: np.ndarray
    boxes: np.ndarray
    places: np.ndarray
    labels: np.ndarray
    owners: np.ndarray
    scratch: np.ndarray
    nearest: np.ndarray


@kernel
def find_winner(net: Map, p: Settings) -> None:
    now, units = net.now, len(net.distances)
    if net.variants.shape[1] > 1 and now.sample >= 0:
        now.variant = nearest_variant(net.weights, net.variants[now.sample], net.distances)[0]
        for feature in range(len(net.signal)):
            net.signal[feature] = net.variants[now.sample, now.variant, feature]
    squared_distances(net.weights, units, net.signal, net.distances)
    now.winner = smallest(net.distances, units, -1)
    now.error = net.distances[now.winner]


@kernel
def weigh_neighbors(net: Map, p: Settings) -> None:
    now = net.now
    now.sigma = shrunk(p.sigma, p.final_sigma, now.iteration, p.iterations)
    fill_neighborhood(net.heights, net.grid, now.winner, now.sigma)


@kernel
def move_units(net: Map, p: Settings) -> None:
    now = net.now
    now.rate = rate = shrunk(p.rate, p.final_rate, now.iteration, p.iterations)
    for feature in range(len(net.signal)):
        x, w, h = net.signal[feature], net.weights[feature], net.heights
        for unit in range(len(h)):
            w[unit] += rate * h[unit] * (x - w[unit])


@kernel
def find_all_winners(net: Map, p: Settings) -> None:
    """The same assignment as that of k-means."""
    now = net.now
    assign_blocks(net)
    now.error = 0.0
    for unit in range(len(net.errors)):
        now.error += net.errors[unit] / len(net.points)


@kernel
def average_neighborhoods(net: Map, p: Settings) -> None:
    """w_i = Σ h x / Σ h. Points with the same winner share their h, so they are taken together."""
    now, totals, features = net.now, net.totals, len(net.signal)
    now.sigma = shrunk(p.sigma, p.final_sigma, now.iteration, p.iterations - 1)
    h, units = net.heights, len(net.sizes)
    for row in range(features + 1):
        for unit in range(len(h)):
            totals[row, unit] = 0.0
    for winner in range(units):
        size = float(net.sizes[winner])
        if size > 0:
            fill_neighborhood(net.heights, net.grid, winner, now.sigma)
            for f in range(features):
                point_sum = size * net.weights[f, winner] + net.pulls[f, winner]
                for unit in range(len(h)):
                    totals[f, unit] += h[unit] * point_sum
            for unit in range(len(h)):
                totals[features, unit] += h[unit] * size
    for unit in range(len(h)):
        if totals[features, unit] > 0:
            for f in range(features):
                net.weights[f, unit] = totals[f, unit] / totals[features, unit]


@kernel
def check_is_due(net: Map, p: Settings) -> bool:
    return p.target_error > 0 and (p.batch or (net.now.iteration + 1) % p.check_every == 0)


@kernel
def stop_if_accurate(net: Map, p: Settings) -> None:
    now = net.now
    size = len(net.points) // now.frames
    first, total = now.iteration // now.period % now.frames * size, 0.0
    for row in range(first, first + size):
        total += math.sqrt(nearest_variant(net.weights, net.variants[row], net.distances)[1])
    now.mqe = total / size
    if now.mqe < p.target_error:
        now.converged = True
        now.events |= REACHED


@kernel
def count_iteration(net: Map, p: Settings) -> None:
    """σ and ε follow from the count of iterations, so nothing else is left to do."""


@kernel
def online_loop(net: Map, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        draw_signal(net, p)
        find_winner(net, p)
        weigh_neighbors(net, p)
        move_units(net, p)
        if check_is_due(net, p):
            stop_if_accurate(net, p)
        end_iteration(net.now, trace, measure(net))


@kernel
def batch_loop(net: Map, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        find_all_winners(net, p)
        average_neighborhoods(net, p)
        if check_is_due(net, p):
            stop_if_accurate(net, p)
        end_iteration(net.now, trace, measure(net))


@kernel
def measure(net: Map) -> tuple[float, float]:
    return net.now.error, net.now.sigma


@kernel
def shrunk(first: float, final: float, iteration: int, length: int) -> float:
    """Exponential decay from ``first`` to ``final`` over ``length`` iterations. It never grows."""
    if final >= first:
        return first
    return first * math.exp(math.log(final / first) * min(iteration / max(length, 1), 1.0))


@kernel
def nearest_variant(
    weights: np.ndarray, variants: np.ndarray, distances: np.ndarray
) -> tuple[int, float]:
    """Which of a sample's variants comes nearest to any unit, and its squared distance."""
    best, least = 0, np.inf
    for variant in range(len(variants)):
        squared_distances(weights, len(distances), variants[variant], distances)
        squared = distances[smallest(distances, len(distances), -1)]
        if squared < least:
            best, least = variant, squared
    return best, least


@kernel
def match_samples(
    weights: np.ndarray, variants: np.ndarray, room: np.ndarray, found: np.ndarray
) -> None:
    """Give each sample's row of ``found`` its winner, runner-up and distance to the winner."""
    least, trial, units = room[0], room[1], room.shape[1]
    for row in range(len(variants)):
        squared_distances(weights, units, variants[row, 0], least)
        for variant in range(1, variants.shape[1]):
            squared_distances(weights, units, variants[row, variant], trial)
            for unit in range(units):
                least[unit] = min(least[unit], trial[unit])
        winner, second = two_smallest(least, units)
        found[row, 0], found[row, 1], found[row, 2] = winner, second, math.sqrt(least[winner])
