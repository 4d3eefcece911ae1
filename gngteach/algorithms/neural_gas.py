"""The neural gas (Martinetz and Schulten, 1991): every unit moves, the more the nearer it ranks.

The units move by the very line that moves those of a SOM. Only h differs: it comes from ranks in
the data, not from distances on a grid.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from .compiled import kernel
from .hebbian import (
    EDGE_LINES,
    FINAL_RATE,
    HEBBIAN,
    INIT,
    MAX_AGE,
    RATE,
    HebbianLearner,
    HebbianState,
    Network,
    age_edges,
    connect_winners,
    has_edges,
    measure,
    remove_old_edges,
)
from .lattice import decay
from .learner import DRAW_SIGNAL, draw_signal
from .nearest import squared_distances
from .parameters import Parameter
from .som_lines import move_units, shrunk
from .state import Line, listing, number, percent
from .trace import Trace, begin_iteration, end_iteration


class Settings(NamedTuple):
    n_units: Annotated[
        int, Parameter("How many units start.", 2, 2000, "K", (2, 200), live=False)
    ] = 50
    sigma: Annotated[
        float,
        Parameter("The neighborhood's width at the start, in ranks.", 0.001, 1e6, "σ_0", (0.1, 50)),
    ] = 10.0
    final_sigma: Annotated[
        float, Parameter("The width to which it shrinks.", 0.001, 1e6, "σ_end", (0.01, 10))
    ] = 0.01
    rate: Annotated[float, RATE] = 0.5
    final_rate: Annotated[float, FINAL_RATE] = 0.005
    hebbian: Annotated[bool, HEBBIAN] = True
    max_age: Annotated[int, MAX_AGE] = 50
    init: Annotated[str, INIT] = "random"
    iterations: Annotated[int, Parameter("The budget, over which σ and ε shrink.", 0)] = 20_000


@kernel
def rank_units(net: Network, p: Settings) -> None:
    """A unit's rank is how many units are nearer to x. Of two equally near, the earlier leads."""
    now, d = net.now, net.distances
    squared_distances(net.weights, len(d), net.signal, d)
    for unit in range(len(d)):
        rank = 0
        for other in range(len(d)):
            rank += (d[other] < d[unit]) | ((d[other] == d[unit]) & (other < unit))
        net.ranks[unit] = rank
        now.winner = unit if rank == 0 else now.winner
        now.runner_up = unit if rank == 1 else now.runner_up
    now.distance, now.winner_id = d[now.winner], net.ids[now.winner]


@kernel
def weigh_ranks(net: Network, p: Settings) -> None:
    now = net.now
    now.sigma = shrunk(p.sigma, p.final_sigma, now.iteration, p.iterations)
    for unit in range(len(net.ranks)):
        net.heights[unit] = decay(net.ranks[unit] / now.sigma)


@kernel
def loop(net: Network, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        draw_signal(net, p)
        rank_units(net, p)
        if has_edges(net, p):
            age_edges(net, p)
            connect_winners(net, p)
            remove_old_edges(net, p)
        weigh_ranks(net, p)
        move_units(net, p)  # type: ignore[arg-type]
        end_iteration(net.now, trace, measure(net))


def explain_ranks(net: Network, p: Settings) -> str:
    order = np.argsort(net.ranks)
    first = [f"{net.ids[unit]} (at {number(math.sqrt(net.distances[unit]))})" for unit in order[:3]]
    return (
        f"Units {listing(first)} are nearest to x, and get ranks {listing(range(len(first)))}. "
        f"Unit {net.ids[order[-1]]} is last, with rank {len(order) - 1}."
    )


def explain_weights(net: Network, p: Settings) -> str:
    heights = np.sort(net.heights)[::-1]
    return (
        f"With σ = {number(net.now.sigma)}, rank 0 gets h = 1, rank 1 gets {number(heights[1])}, "
        f"and the last rank {number(heights[-1])}. Only the order counts, not the distances."
    )


def explain_moves(net: Network, p: Settings) -> str:
    now, shares = net.now, net.now.rate * net.heights
    return (
        f"Unit {now.winner_id} won, and moves {percent(shares[now.winner])} of the way to x; the "
        f"second moves {percent(shares[now.runner_up])}, and the last {percent(shares.min())}."
    )


@dataclass(frozen=True, eq=False, repr=False)
class RankState(HebbianState):
    ranks: np.ndarray  #: (units,): 0 for the winner; all -1 until this signal has been ranked
    neighborhood: np.ndarray  #: (units,): h; all 0 until that has been computed for this signal
    sigma: float  #: The neighborhood's width when it was last used.


class NeuralGas(HebbianLearner[RankState]):
    """Soft competition: a signal pulls on all units, by their rank in distance.

    One iteration is one signal. ``points`` is (samples, features), or a :class:`Drift`. The rate
    and the width shrink exponentially, unless their final values are as large as their first.
    Ranking takes time in the square of ``n_units``, which is therefore at most 2,000.

    >>> gas = NeuralGas([[0], [1], [2]], n_units=3, init="corner").run()
    >>> sorted(gas.state.prototypes.round(2).ravel().tolist())
    [0.0, 1.0, 2.0]
    """

    Settings = Settings
    loop = staticmethod(loop)
    lines = (
        DRAW_SIGNAL,
        Line("Rank all units by distance: s, t, …", rank_units, explain_ranks),
        *EDGE_LINES,
        Line("h_i ← exp(−(rank of i) / σ)", weigh_ranks, explain_weights),
        Line("Move all: w_i ← w_i + ε h_i (x − w_i)", move_units, explain_moves),
    )

    def snapshot(self, **common: Any) -> RankState:
        net, fields = self.memory, self.network_fields()
        ranked = fields["winner"] is not None
        weighed = ranked and common["line"] >= len(self.lines) - 2
        return RankState(
            **common,
            **fields,
            ranks=np.where(ranked, net.ranks, -1),
            neighborhood=net.heights * weighed,
            sigma=net.now.sigma,
        )
