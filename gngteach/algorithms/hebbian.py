"""What competitive learning and the neural gas share: a fixed number of units, and their edges.

The edges come from competitive Hebbian learning (Martinetz, 1993): each signal joins its two
nearest units. They record the shape of the data, and have no effect on how the units move.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import edges, gng_words
from .base import Algorithm, edit
from .compiled import kernel
from .learner import OnlineLearner, OnlineState, online_inputs
from .memory import Scalars
from .parameters import Parameter, whole_number
from .starts import GIVEN, check_given, given_starts
from .state import Line, vector

CONNECT, CUT = 1, 2  # the bits of the events
CORNER = 0.1  # A start in the corner covers this share of each side of the data's box.

INIT = Parameter(
    "Start on random points, anywhere in the data's box, or in its lowest corner. The constructor "
    "also takes an array of starts.",
    choices=("random", "box", "corner", GIVEN),
    live=False,
)
RATE = Parameter("Share of the way to x that the first winner moves.", 0, 1, "ε_0", (0, 1))
FINAL_RATE = Parameter("The share to which it shrinks.", 1e-9, 1, "ε_end", (0.001, 0.5))
HEBBIAN = Parameter("Join the two nearest units of each signal by an edge.")
MAX_AGE = Parameter("Older edges are removed.", 0, slider=(1, 200))


class Network(NamedTuple):
    now: Scalars  # single numbers: winner, runner_up, rate, and what the explanations quote
    points: np.ndarray  # (samples, features)
    signal: np.ndarray  # (features,)
    weights: np.ndarray  # (features, units)
    distances: np.ndarray  # squared, from the signal
    ranks: np.ndarray  # neural gas only: how many units are nearer to the signal
    heights: np.ndarray  # neural gas only: each unit's h
    ids: np.ndarray
    degree: np.ndarray  # This and the rest belong to edges.py.
    neighbors: np.ndarray
    ages: np.ndarray


@kernel
def has_edges(net: Network, p: Any) -> bool:
    return p.hebbian


@kernel
def age_edges(net: Network, p: Any) -> None:
    edges.age_edges_of(net, net.now.winner)


@kernel
def connect_winners(net: Network, p: Any) -> None:
    now = net.now
    now.old_age = edges.connect(net, now.winner, now.runner_up)
    if now.old_age < 0:
        now.edges += 1
        now.events |= CONNECT


@kernel
def remove_old_edges(net: Network, p: Any) -> None:
    now = net.now
    edges.cut_expired_edges(net, now.count, p.max_age)
    if now.cut:
        now.cut_a, now.cut_b = net.ids[now.cut_a], net.ids[now.cut_b]
        now.edges -= now.cut
        now.events |= CUT


@kernel
def measure(net: Network) -> tuple[float, float]:
    return net.now.distance, float(net.now.edges)


def explain_aging(net: Network, p: Any) -> str:
    if net.degree[net.now.winner]:
        return gng_words.aging(net, p)
    return f"Unit {net.now.winner_id} has no edge that could age."


def explain_removal(net: Network, p: Any) -> str:
    return gng_words.cut_edges(net.now, p.max_age)


EDGE_LINES = (
    Line("Edges: age those of s by 1", age_edges, explain_aging, has_edges),
    Line("Edges: join s and t, at age 0", connect_winners, gng_words.connection, has_edges),
    Line("Edges: remove those past max_age", remove_old_edges, explain_removal, has_edges),
)


@dataclass(frozen=True, eq=False, repr=False)
class HebbianState(OnlineState):
    runner_up: int | None  #: The row of the second nearest prototype.
    edges: np.ndarray  #: (edges, 2): pairs of rows of ``prototypes``
    ages: np.ndarray  #: (edges,)
    ids: np.ndarray  #: (units,): names that stay the same when other units are deleted
    rate: float  #: The learning rate when it was last used.


StateT = TypeVar("StateT", bound=HebbianState)


class HebbianLearner(OnlineLearner[StateT]):
    """An online learner whose number of units changes only by hand."""

    event_names = ("connect", "cut")
    curve_names = ("squared error", "edges")
    measure = staticmethod(measure)

    def __init__(self, points: Any, seed: int = 0, *, init: Any = "random", **parameters: Any):
        inputs = online_inputs(points)
        init, given = given_starts(init, inputs["points"])
        if given:
            parameters.setdefault("n_units", len(given["starts"]))
        Algorithm.__init__(self, inputs | given, seed, init=init, **parameters)

    def check(self, settings: Any) -> None:
        check_given(self.inputs, settings.init, settings.n_units, "n_units")

    def start(self) -> Network:
        count, points = self.settings.n_units, self.inputs["points"]
        counters = "cut cut_a cut_b cut_age age_limit old_age edges winner_id"
        now = self.online_scalars(
            **dict.fromkeys(counters.split(), 0),
            count=count,
            next_id=count,
            runner_up=-1,
            distance=0.0,
            rate=self.settings.rate,
            sigma=getattr(self.settings, "sigma", 0.0),
        )
        weights, signal = self._starts(count), np.zeros(points.shape[1])
        rows = _scratch(count) | edges.no_edges(count)
        return Network(now, points, signal, weights, ids=np.arange(count), **rows)

    def _starts(self, count: int) -> np.ndarray:
        if self.settings.init == GIVEN:
            return self.inputs["starts"].T.copy()
        if self.settings.init == "random":
            return self.starting_points(count)
        first = self.inputs["points"][: len(self.points)]
        sides = np.ptp(first, axis=0) * (CORNER if self.settings.init == "corner" else 1)
        shares = np.random.default_rng(self.seed).random((count, len(sides)))
        return (first.min(axis=0) + shares * sides).T.copy()

    def make_room(self) -> Network:
        net = self.memory
        if not self.settings.hebbian:
            net.degree[:] = 0
        net.now.edges = net.degree.sum() // 2
        return net._replace(**edges.roomy_edges(net, len(net.ids)))

    def network_fields(self) -> dict[str, Any]:
        """The fields that :class:`HebbianState` adds to those of every state."""
        net, fields = self.memory, self.online_fields()
        pairs, ages = edges.edge_list(net, len(net.ids))
        return fields | {
            "prototypes": net.weights.T,
            "runner_up": None if fields["winner"] is None else int(net.now.runner_up),
            "edges": pairs,
            "ages": ages,
            "ids": net.ids,
            "rate": net.now.rate,
        }

    def introduce(self) -> str:
        places = {
            "random": "on random points",
            "box": "anywhere in the box around the data",
            "corner": "in one corner",
            GIVEN: "where you put them",
        }
        return f"{self.settings.n_units:,} units start {places[self.settings.init]}, with no edges."

    def summarize(self) -> str:
        net, p = self.memory, self.settings
        sentences = [self.lines[-1].explain(net, p)]
        if net.now.events & CUT:
            sentences.append(explain_removal(net, p))
        elif net.now.events & CONNECT:
            sentences.append(f"A new edge joins it to unit {net.ids[net.now.runner_up]}.")
        return " ".join(sentences)

    @edit
    def add_unit(self, point: Any) -> str:
        """Place a new unit, without edges, at ``point``."""
        net, point = self.memory, self.as_point(point)
        self._resize(np.column_stack([net.weights, point]), np.append(net.ids, net.now.next_id))
        net.now.next_id += 1
        return f"You placed unit {net.now.next_id - 1} at {vector(point)}."

    @edit
    def delete_unit(self, unit: int) -> str:
        """Remove the unit in row ``unit``, with its edges."""
        net = self.memory
        unit = whole_number("unit", unit, 0, net.now.count - 1)
        if net.now.count == 2:
            raise ValueError("The last two units cannot be deleted: every signal needs two.")
        edges.drop_row(net, unit, net.now.count)
        self._resize(np.delete(net.weights, unit, axis=1), np.delete(net.ids, unit))
        return f"You deleted unit {net.ids[unit]}."

    def _resize(self, weights: np.ndarray, ids: np.ndarray) -> None:
        net = self.memory
        net.now.count, net.now.winner = len(ids), -1
        self.memory = net._replace(weights=weights.copy(), ids=ids, **_scratch(len(ids)))


def _scratch(count: int) -> dict[str, np.ndarray]:
    ranks = np.zeros(count, np.int64)
    return {"distances": np.zeros(count), "ranks": ranks, "heights": np.zeros(count)}
