"""The growing grid (Fritzke, 1995): a self-organizing map that gains whole rows and columns.

Unit i lies in row i // columns and column i % columns. The neighborhood is that of the SOM, with
straight-line distances on the grid; the paper counts steps along rows and columns.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from .compiled import kernel
from .lattice import fill_neighborhood, grid_edges, grid_positions
from .learner import DRAW_SIGNAL, OnlineLearner, OnlineState, draw_signal
from .memory import Scalars, enlarged
from .nearest import smallest, squared_distances
from .parameters import Parameter
from .som_lines import shrunk
from .starts import principal_axes
from .state import Line, number, percent
from .trace import Trace, begin_iteration, end_iteration

INSERT, FULL = 1, 2  # the bits of the events
CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])  # A random start would often be twisted.


class Settings(NamedTuple):
    max_units: Annotated[
        int, Parameter("The grid does not grow past this size.", 4, 100_000, slider=(4, 400))
    ] = 100
    wins_per_unit: Annotated[
        int, Parameter("Signals between insertions, for each unit.", 1, symbol="λ", slider=(1, 100))
    ] = 30
    sigma: Annotated[
        float, Parameter("The neighborhood's width, in grid steps.", 0.001, 1e6, "σ", (0.1, 3))
    ] = 0.7
    rate: Annotated[
        float, Parameter("Share of the way to x that the winner moves.", 0, 1, "ε_0", (0, 0.5))
    ] = 0.03
    final_rate: Annotated[
        float,
        Parameter("The share to which it shrinks after growth.", 1e-9, 1, "ε_end", (0.001, 0.5)),
    ] = 0.005
    iterations: Annotated[int, Parameter("The budget of signals.", 0)] = 40_000


class Grid(NamedTuple):
    now: Scalars  # single numbers: rows, columns, winner, and what the explanations quote
    points: np.ndarray  # (samples, features)
    signal: np.ndarray  # (features,)
    weights: np.ndarray  # (features, units); the first rows × columns units are alive
    distances: np.ndarray  # squared, from the signal
    heights: np.ndarray  # the neighborhood h around the winner
    wins: np.ndarray  # since the last insertion
    ids: np.ndarray
    grid: np.ndarray  # (2, units): each unit's column and row


@kernel
def find_winner(net: Grid, p: Settings) -> None:
    now, count = net.now, net.now.rows * net.now.columns
    squared_distances(net.weights, count, net.signal, net.distances)
    now.winner = smallest(net.distances, count, -1)
    now.distance, now.winner_id = net.distances[now.winner], net.ids[now.winner]


@kernel
def move_units(net: Grid, p: Settings) -> None:
    now = net.now
    since, length = now.iteration - now.full_since, p.iterations - now.full_since
    now.rate = rate = shrunk(p.rate, p.final_rate, since, length) if now.full else p.rate
    h = net.heights[: now.rows * now.columns]
    fill_neighborhood(h, net.grid, now.winner, p.sigma)
    for feature in range(len(net.signal)):
        x, w = net.signal[feature], net.weights[feature]
        for unit in range(len(h)):
            w[unit] += rate * h[unit] * (x - w[unit])


@kernel
def count_win(net: Grid, p: Settings) -> None:
    net.wins[net.now.winner] += 1
    net.now.signals += 1


@kernel
def grow(net: Grid, p: Settings) -> None:
    now, count = net.now, net.now.rows * net.now.columns
    if now.full or now.signals // count < p.wins_per_unit:
        return
    q = 0
    for unit in range(count):
        q = unit if net.wins[unit] > net.wins[q] else q
    f = farthest_neighbor(net, q)
    now.q_id, now.f_id, now.most_wins = net.ids[q], net.ids[f], net.wins[q]
    now.new_row = abs(q - f) > 1
    now.needed = count + (now.columns if now.new_row else now.rows)
    if now.needed > p.max_units:
        now.full, now.full_since = True, now.iteration + 1
        now.events |= FULL
    else:
        insert_line(net, max(q, f) // now.columns if now.new_row else max(q, f) % now.columns)
        now.events |= INSERT


@kernel
def loop(net: Grid, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        draw_signal(net, p)
        find_winner(net, p)
        move_units(net, p)
        count_win(net, p)
        grow(net, p)
        end_iteration(net.now, trace, measure(net))


@kernel
def measure(net: Grid) -> tuple[float, float]:
    return net.now.distance, float(net.now.rows * net.now.columns)


@kernel
def farthest_neighbor(net: Grid, unit: int) -> int:
    """Of a unit's neighbors on the grid, the one that is farthest from it in the data."""
    rows, columns = net.now.rows, net.now.columns
    squared_distances(net.weights, rows * columns, net.weights[:, unit], net.distances)
    found = -1
    for down, across in ((-1, 0), (0, -1), (0, 1), (1, 0)):
        row, column = unit // columns + down, unit % columns + across
        if 0 <= row < rows and 0 <= column < columns:
            other = row * columns + column
            found = other if found < 0 or net.distances[other] > net.distances[found] else found
    return found


@kernel
def insert_line(net: Grid, at: int) -> None:
    """Make row or column ``at`` a new one, halfway between those on either side of it."""
    now, old_columns, winner = net.now, net.now.columns, net.now.winner
    now.rows += now.new_row
    now.columns += not now.new_row
    for unit in range(now.rows * now.columns - 1, -1, -1):  # Backward: units only move up.
        row, column = divmod(unit, now.columns)
        net.grid[0, unit], net.grid[1, unit] = column, row
        line, step = (row, old_columns) if now.new_row else (column, 1)
        old = row * old_columns + column - step * (line > at)
        for feature in range(len(net.signal)):
            w = net.weights[feature]
            w[unit] = (w[old - step] + w[old]) / 2 if line == at else w[old]
        fresh = now.next_id + (column if now.new_row else row)
        net.ids[unit], net.wins[unit] = fresh if line == at else net.ids[old], 0
        now.winner = unit if old == winner and line != at else now.winner
    now.next_id, now.signals = now.rows * now.columns, 0


def explain_winner(net: Grid, p: Settings) -> str:
    now = net.now
    row, column = divmod(now.winner, now.columns)
    return (
        f"Unit {now.winner_id}, in row {row} and column {column}, is nearest to x, at distance "
        f"{number(math.sqrt(now.distance))}."
    )


def explain_moves(net: Grid, p: Settings) -> str:
    share = net.now.rate
    return (
        f"Unit {net.now.winner_id} won, and moves {percent(share)} of the way to x. Units one step "
        f"from it on the grid move {percent(share * math.exp(-0.5 / p.sigma**2))}."
    )


def explain_win(net: Grid, p: Settings) -> str:
    now = net.now
    return f"Unit {now.winner_id} has won {net.wins[now.winner]:,} of the last {now.signals:,}."


def explain_growth(net: Grid, p: Settings) -> str:
    now = net.now
    size, line = f"{now.rows} × {now.columns}", "row" if now.new_row else "column"
    if now.events & INSERT:
        return (
            f"Unit {now.q_id} won most often, {now.most_wins:,} times, and unit {now.f_id} is its "
            f"farthest neighbor. A new {line} goes between them: the grid is now {size}."
        )
    if now.events & FULL:
        return (
            f"Another {line} would make {now.needed:,} units, and max_units is {p.max_units:,}. "
            f"The grid stays {size}, and from here on the rate shrinks."
        )
    if now.full:
        return f"The {size} grid is full, so nothing is inserted."
    due = p.wins_per_unit * int(now.rows * now.columns)
    return f"The {size} grid has seen {now.signals:,} signals. It grows at {due:,}."


@dataclass(frozen=True, eq=False, repr=False)
class GridState(OnlineState):
    shape: tuple[int, int]  #: Rows and columns. ``prototypes`` lists the units row by row.
    edges: np.ndarray  #: (edges, 2): the pairs of units that are neighbors on the grid
    wins: np.ndarray  #: (units,): since the last insertion
    ids: np.ndarray  #: (units,): names that stay the same when others are inserted
    rate: float  #: The learning rate when it was last used.


class GrowingGrid(OnlineLearner[GridState]):
    """A 2 × 2 grid that grows beside its busiest unit, and so finds its own proportions.

    One iteration is one signal. ``points`` is (samples, features), or a :class:`Drift`. The rate
    is constant while the grid grows, and shrinks over what then remains of the budget.

    >>> strip = np.random.default_rng(0).random((500, 2)) * (9, 1)
    >>> sorted(GrowingGrid(strip, max_units=20).run().state.shape)
    [2, 10]
    """

    Settings = Settings
    event_names = ("insert", "full")
    curve_names = ("squared error", "units")
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        DRAW_SIGNAL,
        Line("Find the nearest unit, s", find_winner, explain_winner),
        Line("Move all: w_i ← w_i + ε h_i (x − w_i)", move_units, explain_moves),
        Line("Count a win for s", count_win, explain_win),
        Line("Every λ K signals, add a row or column", grow, explain_growth),
    )

    def start(self) -> Grid:
        counters = "signals full_since q_id f_id most_wins needed winner_id"
        now = self.online_scalars(
            **dict.fromkeys(counters.split(), 0),
            rows=2,
            columns=2,
            next_id=4,
            full=False,
            new_row=False,
            distance=0.0,
            rate=self.settings.rate,
        )
        first = self.inputs["points"][: len(self.points)]
        weights = (first.mean(axis=0) + CORNERS @ principal_axes(first)).T.copy()
        net = Grid(
            now,
            self.inputs["points"],
            signal=np.zeros(len(weights)),
            weights=weights,
            distances=np.zeros(4),
            heights=np.zeros(4),
            wins=np.zeros(4, np.int64),
            ids=np.arange(4),
            grid=grid_positions((2, 2), False).T.copy(),
        )
        return _with_room(net, self.settings.max_units)

    def make_room(self) -> Grid:
        now = self.memory.now
        now.full = now.full and now.needed > self.settings.max_units
        return _with_room(self.memory, self.settings.max_units)

    def snapshot(self, **common: Any) -> GridState:
        net = self.memory
        shape = int(net.now.rows), int(net.now.columns)
        count = shape[0] * shape[1]
        return GridState(
            **common,
            **self.online_fields(),
            prototypes=net.weights[:, :count].T,
            shape=shape,
            edges=grid_edges(shape, False),
            wins=net.wins[:count],
            ids=net.ids[:count],
            rate=net.now.rate,
        )

    def introduce(self) -> str:
        return "Four units start as a 2 × 2 grid, along the directions in which the data spreads."

    def summarize(self) -> str:
        explain = explain_growth if self.memory.now.events else explain_moves
        return explain(self.memory, self.settings)


def _with_room(net: Grid, units: int) -> Grid:
    rows = {n: enlarged(getattr(net, n), units) for n in ("distances", "heights", "wins", "ids")}
    tables = {n: enlarged(getattr(net, n), 0, units) for n in ("weights", "grid")}
    return net._replace(**rows, **tables)
