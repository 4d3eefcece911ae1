"""The growing neural gas (Fritzke, 1995), in the order of steps of Belani's thesis (2015).

Each line of the pseudocode is one function of the network ``net`` and the parameters ``p``.
``loop`` calls them in order, and ``substep`` calls the very same functions one at a time.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from . import edges
from . import gng_words as words
from .base import edit
from .compiled import kernel
from .gng_words import INSERT, REMOVE, SETTLE
from .learner import DRAW_SIGNAL, OnlineLearner, OnlineState, draw_signal, move_toward
from .memory import Scalars, enlarged
from .nearest import squared_distances, two_smallest
from .parameters import Parameter, whole_number
from .state import Line
from .trace import Trace, begin_iteration, end_iteration

SETTLE_PERIOD = 1000
NEGLIGIBLE = 1e-300  # Smaller errors count as 0: processors are very slow on subnormal numbers.


class Settings(NamedTuple):
    max_units: Annotated[
        int, Parameter("The network stops growing at this size.", 2, 100_000, slider=(2, 300))
    ] = 50
    insert_every: Annotated[
        int, Parameter("Signals between insertions.", 1, symbol="λ", slider=(5, 500))
    ] = 100
    winner_rate: Annotated[
        float, Parameter("Share of the way to x that the winner moves.", 0, 1, "ε_w", (0, 1))
    ] = 0.2
    neighbor_rate: Annotated[
        float, Parameter("Share of the way to x that its neighbors move.", 0, 1, "ε_n", (0, 0.1))
    ] = 0.006
    max_age: Annotated[int, Parameter("Older edges are removed.", 0, slider=(1, 200))] = 50
    insertion_decay: Annotated[
        float, Parameter("Multiplies the two errors beside a new unit.", 0, 1, "α", (0, 1))
    ] = 0.5
    error_decay: Annotated[
        float, Parameter("Multiplies every error after each signal.", 0, 1, "β", (0.9, 1))
    ] = 0.995
    utility_factor: Annotated[
        float,
        Parameter(
            "GNG-U: remove the least useful unit when the largest error exceeds k times its "
            "utility. 0 turns this off.",
            0,
            symbol="k",
            slider=(0, 50),
        ),
    ] = 0.0
    target_error: Annotated[
        float,
        Parameter(
            "Insert only while the last λ signals' mean squared distance is this or more.", 0
        ),
    ] = 0.0
    settle_distance: Annotated[
        float,
        Parameter("Stop once the units move less than this, on average, in 1,000 signals.", 0),
    ] = 0.0
    iterations: Annotated[int, Parameter("The budget of signals.", 0)] = 20_000


class Network(NamedTuple):
    now: Scalars  # single numbers: count, winner, runner_up, and what the explanations quote
    points: np.ndarray  # (samples, features)
    signal: np.ndarray  # (features,)
    weights: np.ndarray  # (features, units); the first now.count units are alive
    anchors: np.ndarray  # (features, units): the weights at the last test for settling
    errors: np.ndarray
    utilities: np.ndarray
    distances: np.ndarray  # squared, from the signal
    ids: np.ndarray
    degree: np.ndarray
    neighbors: np.ndarray
    ages: np.ndarray


@kernel
def find_winners(net: Network, p: Settings) -> None:
    now = net.now
    squared_distances(net.weights, now.count, net.signal, net.distances)
    now.winner, now.runner_up = two_smallest(net.distances, now.count)
    now.distance = net.distances[now.winner]
    now.winner_id = net.ids[now.winner]


@kernel
def add_error(net: Network, p: Settings) -> None:
    now = net.now
    net.errors[now.winner] += now.distance
    net.utilities[now.winner] += net.distances[now.runner_up] - now.distance
    now.recent_error += now.distance
    now.recent_signals += 1


@kernel
def move_winner(net: Network, p: Settings) -> None:
    move_toward(net.weights, net.now.winner, net.signal, p.winner_rate)


@kernel
def move_neighbors(net: Network, p: Settings) -> None:
    winner = net.now.winner
    for slot in range(net.degree[winner]):
        move_toward(net.weights, net.neighbors[winner, slot], net.signal, p.neighbor_rate)


@kernel
def age_edges(net: Network, p: Settings) -> None:
    edges.age_edges_of(net, net.now.winner)


@kernel
def connect_winners(net: Network, p: Settings) -> None:
    net.now.old_age = edges.connect(net, net.now.winner, net.now.runner_up)


@kernel
def remove_old_edges(net: Network, p: Settings) -> None:
    now = net.now
    edges.cut_expired_edges(net, now.count, p.max_age)
    now.removed = 0
    if now.cut:
        now.cut_a, now.cut_b = net.ids[now.cut_a], net.ids[now.cut_b]
        remove_lonely_units(net)


@kernel
def utility_is_due(net: Network, p: Settings) -> bool:
    return p.utility_factor > 0 and (net.now.iteration + 1) % p.insert_every == 0


@kernel
def remove_useless_unit(net: Network, p: Settings) -> None:
    now = net.now
    useless = 0
    for unit in range(now.count):
        if net.utilities[unit] < net.utilities[useless]:
            useless = unit
    now.useless_id, now.utility = net.ids[useless], net.utilities[useless]
    now.largest_error = net.errors[worst_unit(net)]
    now.retired = now.count > 2 and now.largest_error > p.utility_factor * now.utility
    if now.retired:
        remove_unit(net, useless)
        remove_lonely_units(net)


@kernel
def insert_unit(net: Network, p: Settings) -> None:
    now, errors = net.now, net.errors
    if (now.iteration + 1) % p.insert_every:
        return
    now.mean_error = now.recent_error / now.recent_signals
    now.recent_error, now.recent_signals = 0.0, 0
    if now.count >= p.max_units or now.mean_error < p.target_error:
        return
    u = worst_unit(net)
    v = worst_neighbor(net, u)
    r = now.count
    for feature in range(len(net.signal)):
        net.weights[feature, r] = (net.weights[feature, u] + net.weights[feature, v]) / 2
    edges.disconnect(net, u, v)
    edges.connect(net, u, r)
    edges.connect(net, v, r)
    now.u, now.v, now.largest_error = u, v, errors[u]
    errors[u] *= p.insertion_decay
    errors[v] *= p.insertion_decay
    errors[r] = errors[u]
    net.utilities[r] = (net.utilities[u] + net.utilities[v]) / 2
    net.ids[r] = now.next_id
    now.next_id += 1
    now.count += 1
    now.events |= INSERT
    now.anchored = False


@kernel
def settling_is_due(net: Network, p: Settings) -> bool:
    return p.settle_distance > 0 and (net.now.iteration + 1) % SETTLE_PERIOD == 0


@kernel
def stop_if_settled(net: Network, p: Settings) -> None:
    now = net.now
    total = 0.0
    for unit in range(now.count):
        squared = 0.0
        for feature in range(len(net.signal)):
            squared += (net.weights[feature, unit] - net.anchors[feature, unit]) ** 2
            net.anchors[feature, unit] = net.weights[feature, unit]
        total += np.sqrt(squared)
    now.movement = total / now.count if now.anchored else np.inf
    now.anchored = True
    if now.movement < p.settle_distance:
        now.converged = True
        now.events |= SETTLE


@kernel
def decay_errors(net: Network, p: Settings) -> None:
    for unit in range(net.now.count):
        error, utility = net.errors[unit] * p.error_decay, net.utilities[unit] * p.error_decay
        net.errors[unit] = error if abs(error) > NEGLIGIBLE else 0.0
        net.utilities[unit] = utility if abs(utility) > NEGLIGIBLE else 0.0


@kernel
def loop(net: Network, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        draw_signal(net, p)
        find_winners(net, p)
        add_error(net, p)
        move_winner(net, p)
        move_neighbors(net, p)
        age_edges(net, p)
        connect_winners(net, p)
        remove_old_edges(net, p)
        if utility_is_due(net, p):
            remove_useless_unit(net, p)
        insert_unit(net, p)
        if settling_is_due(net, p):
            stop_if_settled(net, p)
        decay_errors(net, p)
        end_iteration(net.now, trace, measure(net))


@kernel
def measure(net: Network) -> tuple[float, float]:
    return net.now.distance, float(net.now.count)


@kernel
def worst_unit(net: Network) -> int:
    worst = 0
    for unit in range(net.now.count):
        if net.errors[unit] > net.errors[worst]:
            worst = unit
    return worst


@kernel
def worst_neighbor(net: Network, unit: int) -> int:
    worst = net.neighbors[unit, 0]
    for slot in range(net.degree[unit]):
        other = net.neighbors[unit, slot]
        if (net.errors[other], -other) > (net.errors[worst], -worst):
            worst = other
    return worst


@kernel
def remove_lonely_units(net: Network) -> None:
    """Remove the units without an edge. The last two stay, and are joined."""
    for unit in range(net.now.count - 1, -1, -1):
        if net.degree[unit] == 0 and net.now.count > 2:
            remove_unit(net, unit)
    if net.degree[0] == 0:
        edges.connect(net, 0, 1)


@kernel
def remove_unit(net: Network, unit: int) -> None:
    now = net.now
    now.removed += 1
    now.removed_id = net.ids[unit]
    edges.drop_row(net, unit, now.count)
    now.count -= 1
    for row in range(unit, now.count):
        net.errors[row], net.utilities[row] = net.errors[row + 1], net.utilities[row + 1]
        net.ids[row] = net.ids[row + 1]
        for feature in range(len(net.signal)):
            net.weights[feature, row] = net.weights[feature, row + 1]
    now.winner = -1 if now.winner == unit else now.winner - (now.winner > unit)
    now.runner_up = -1 if now.runner_up == unit else now.runner_up - (now.runner_up > unit)
    now.events |= REMOVE
    now.anchored = False


@dataclass(frozen=True, eq=False, repr=False)
class GasState(OnlineState):
    runner_up: int | None  #: The row of the second nearest prototype.
    errors: np.ndarray  #: (units,)
    utilities: np.ndarray  #: (units,): how much the error would grow without each unit
    edges: np.ndarray  #: (edges, 2): pairs of rows of ``prototypes``
    ages: np.ndarray  #: (edges,)
    ids: np.ndarray  #: (units,): names that stay the same when other units are removed


class GrowingNeuralGas(OnlineLearner[GasState]):
    """A network that starts with two units and grows where its error is largest.

    One iteration is one signal. ``points`` is (samples, features), or a :class:`Drift`.
    ``GrowingNeuralGas.parameters()`` lists the parameters.

    >>> gng = GrowingNeuralGas([[0, 0], [0, 1], [1, 0], [1, 1]], max_units=3)
    >>> gng.run_until("insert").iteration
    100
    """

    Settings = Settings
    event_names = ("insert", "remove", "settle")
    curve_names = ("squared error", "units")
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        DRAW_SIGNAL,
        Line("Find the two nearest units, s and t", find_winners, words.winners),
        Line("Add to the error of s: E_s ← E_s + ‖x − w_s‖²", add_error, words.error),
        Line("Move s: w_s ← w_s + ε_w (x − w_s)", move_winner, words.winner_move),
        Line("Move its neighbors: w_j ← w_j + ε_n (x − w_j)", move_neighbors, words.neighbor_moves),
        Line("Age every edge of s by 1", age_edges, words.aging),
        Line("Join s and t by an edge of age 0", connect_winners, words.connection),
        Line("Remove edges past max_age, and lone units", remove_old_edges, words.removal),
        Line("GNG-U: remove a useless unit", remove_useless_unit, words.utility, utility_is_due),
        Line("Every λ signals, insert where E is largest", insert_unit, words.insertion),
        Line(
            "Optional: stop if the units have settled",
            stop_if_settled,
            words.settling,
            settling_is_due,
        ),
        Line("Shrink every error: E ← β E", decay_errors, words.decay),
    )

    def start(self) -> Network:
        weights = self.starting_points(2)
        counters = "cut cut_a cut_b cut_age removed removed_id useless_id old_age u v winner_id"
        readings = "distance recent_error mean_error largest_error utility movement"
        now = self.online_scalars(
            **dict.fromkeys([*counters.split(), "recent_signals", "age_limit"], 0),
            **dict.fromkeys(readings.split(), 0.0),
            count=2,
            next_id=2,
            runner_up=-1,
            anchored=False,
            retired=False,
        )
        net = Network(
            now,
            self.inputs["points"],
            signal=np.zeros(len(weights)),
            weights=weights,
            anchors=weights.copy(),
            errors=np.zeros(2),
            utilities=np.zeros(2),
            distances=np.zeros(2),
            ids=np.arange(2),
            **edges.no_edges(2),
        )
        net.degree[:], net.neighbors[:, 0] = 1, (1, 0)
        return _with_room(net, self.settings.max_units)

    def make_room(self) -> Network:
        return _with_room(self.memory, self.settings.max_units)

    def snapshot(self, **common: Any) -> GasState:
        net = self.memory
        count, second = net.now.count, int(net.now.runner_up)
        pairs, ages = edges.edge_list(net, count)
        return GasState(
            **common,
            **self.online_fields(),
            prototypes=net.weights[:, :count].T,
            runner_up=second if min(second, net.now.winner) >= 0 else None,
            errors=net.errors[:count],
            utilities=net.utilities[:count],
            edges=pairs,
            ages=ages,
            ids=net.ids[:count],
        )

    def introduce(self) -> str:
        return "Two units start on random points, joined by one edge."

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @edit
    def delete_unit(self, unit: int) -> str:
        """Remove the unit in row ``unit``, and any neighbor that this leaves without an edge."""
        net = self.memory
        unit = whole_number("unit", unit, 0, net.now.count - 1)
        if net.now.count == 2:
            raise ValueError("The last two units cannot be deleted: every signal needs two.")
        name, events = net.ids[unit], net.now.events
        remove_unit(net, unit)
        remove_lonely_units(net)
        net.now.events = events
        return f"You deleted unit {name}."


def _with_room(net: Network, max_units: int) -> Network:
    units = max(max_units, len(net.ids))
    tables = {n: enlarged(getattr(net, n), len(net.signal), units) for n in ("weights", "anchors")}
    rows = {
        n: enlarged(getattr(net, n), units) for n in ("errors", "utilities", "distances", "ids")
    }
    return net._replace(**tables, **rows, **edges.roomy_edges(net, units))
