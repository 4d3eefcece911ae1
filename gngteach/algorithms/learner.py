"""What all learners of prototypes share, and what the online ones add."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .base import Algorithm, edit
from .compiled import kernel, random_index
from .labeling import nearest_prototype
from .memory import Scalars, fields_of, read_only, scalars
from .parameters import whole_number
from .points import Drift, as_points, checked_table
from .state import Line, State, counted, vector

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True, eq=False, repr=False)
class PrototypeState(State):
    prototypes: np.ndarray  #: (units, features), live units only


@dataclass(frozen=True, eq=False, repr=False)
class OnlineState(PrototypeState):
    signal: np.ndarray | None  #: The point being learned from; None at the start.
    winner: int | None  #: The row of its nearest prototype, once that has been found.


StateT = TypeVar("StateT", bound=PrototypeState)
OnlineStateT = TypeVar("OnlineStateT", bound=OnlineState)


class Learner(Algorithm[StateT]):
    """An algorithm that sums up points with a few prototypes."""

    def __init__(self, points: Any, seed: int = 0, **parameters: Any) -> None:
        super().__init__({"points": as_points(points)}, seed, **parameters)

    @property
    def points(self) -> np.ndarray:
        """The (samples, features) that are being learned."""
        return self.inputs["points"]

    def predict(self, points: Any) -> np.ndarray:
        """The row in ``state.prototypes`` that is nearest to each point."""
        table = checked_table(points, features=self.points.shape[1])
        return nearest_prototype(table, self.state.prototypes)

    def mean_squared_error(self, points: Any = None) -> float:
        """The mean squared distance from each point to its nearest prototype."""
        table = self.points if points is None else as_points(points)
        return float(((table - self.state.prototypes[self.predict(table)]) ** 2).sum(1).mean())

    def hits(self, points: Any = None) -> np.ndarray:
        """How many points each unit wins, by default of its own data. A dead unit has 0."""
        winners = self.predict(self.points if points is None else points)
        return np.bincount(winners, minlength=len(self.state.prototypes))

    def graph(self) -> "networkx.Graph":
        """The units and their edges.

        Node i is row i of ``state.prototypes``, with the attributes ``prototype`` and ``pos``
        (its first two features). It also has ``id`` and ``error``, and edges have ``age``, where
        the state has those.
        """
        import networkx

        state, graph = self.state, networkx.Graph()
        for row, prototype in enumerate(state.prototypes):
            graph.add_node(row, prototype=prototype, pos=(*prototype.tolist(), 0.0)[:2])
            for name in ("id", "error"):
                if hasattr(state, name + "s"):
                    graph.nodes[row][name] = getattr(state, name + "s")[row].item()
        for index, (a, b) in enumerate(getattr(state, "edges", ())):
            graph.add_edge(int(a), int(b))
            if hasattr(state, "ages"):
                graph.edges[a, b]["age"] = int(state.ages[index])
        return graph

    def as_point(self, point: Any) -> np.ndarray:
        """Validate one point of this learner's space."""
        return as_points([point], "point", self.points.shape[1])[0]


class OpenLearner(Learner[StateT]):
    """A learner whose data can grow in mid-run. Its memory has ``points``."""

    @property
    def points(self) -> np.ndarray:
        """The (samples, features) that are being learned, with those added so far."""
        return self.memory.points if hasattr(self, "memory") else self.inputs["points"]

    @property
    def takes_points(self) -> bool:
        """Whether :meth:`add_points` is possible in this run."""
        return True

    def fields_for(self, points: np.ndarray) -> dict[str, Any]:
        """Get ready for the data to grow to ``points``, and return the fields that change."""
        return {}

    @edit
    def add_points(self, points: Any) -> str:
        """Add (samples, features) to the data. A run that had converged goes on."""
        if not self.takes_points:
            raise ValueError("Points that drift or have variants cannot be added to.")
        new = as_points(points, features=self.points.shape[1])
        points = read_only(np.vstack([self.points, new]))
        changes = self.fields_for(points) | {"points": points}
        self.memory = type(self.memory)(**fields_of(self.memory) | changes)
        self.memory.now.converged = False
        self.check(self.settings)
        return f"You added {counted(len(new), 'point')}, which makes {len(points):,}."


class OnlineLearner(OpenLearner[OnlineStateT]):
    """A learner whose iteration is one signal: one point, drawn at random.

    Its memory has ``points``, ``signal``, (features, units) ``weights``, and a ``now`` made by
    :meth:`online_scalars`. Its first line is ``DRAW_SIGNAL``.
    """

    def __init__(self, points: Any, seed: int = 0, **parameters: Any) -> None:
        Algorithm.__init__(self, online_inputs(points), seed, **parameters)

    @property
    def points(self) -> np.ndarray:
        """The (samples, features) that signals are drawn from now."""
        frames, period = self.inputs["drift"]
        if frames == 1:
            return super().points
        drawn = self.iteration + bool(self._cursor) if hasattr(self, "memory") else 0
        size = len(self.inputs["points"]) // frames
        first = max(drawn - 1, 0) // period % frames * size
        return self.inputs["points"][first : first + size]

    @property
    def takes_points(self) -> bool:
        return bool(self.inputs["drift"][0] == 1) and "variants" not in self.inputs

    def online_scalars(self, **values: float) -> Scalars:
        """The record ``now``, with the fields that drawing signals needs, and ``winner``."""
        frames, period = self.inputs["drift"].tolist()
        return scalars(
            self.seed, frames=frames, period=period, sample=-1, presented=False, winner=-1, **values
        )

    def starting_points(self, count: int) -> np.ndarray:
        """``count`` points at random, as (features, count); no row twice while others remain."""
        frames = int(self.inputs["drift"][0])
        points = self.inputs["points"][: len(self.inputs["points"]) // frames]
        rows = np.random.default_rng(self.seed).choice(len(points), count, count > len(points))
        return np.ascontiguousarray(points[rows].T)

    def online_fields(self) -> dict[str, Any]:
        """The ``signal`` and ``winner`` of an :class:`OnlineState`."""
        winner = int(self.memory.now.winner)
        signal = None if self._line is None else self.memory.signal
        return {"signal": signal, "winner": winner if winner >= 0 else None}

    def recent_signals(self, count: int) -> np.ndarray:
        """The points drawn for the last ``count`` iterations since the data grew, oldest first."""
        points, now = self.memory.points, self.memory.now
        drawn = self.iteration + bool(self._cursor)
        past = (action for action in self.actions if action.position <= self.position)
        first = max([0, drawn - count, *(x.position[0] for x in past if x.name == "add_points")])
        return points[[sample_at(now, len(points), t) for t in range(first, drawn)]]

    @edit
    def move_unit(self, unit: int, point: Any) -> str:
        """Put the unit in row ``unit`` of the prototypes at ``point``."""
        net = self.memory
        unit = whole_number("unit", unit, 0, len(self.state.prototypes) - 1)
        net.weights[:, unit], net.now.converged = self.as_point(point), False
        name = net.ids[unit] if hasattr(net, "ids") else unit
        return f"You moved unit {name} to {vector(net.weights[:, unit])}."

    @edit
    def present(self, point: Any) -> str:
        """Make ``point`` the next signal, in place of a random one."""
        self.memory.signal[:] = self.as_point(point)
        self.memory.now.presented, self.memory.now.winner = True, -1
        return f"The next signal is yours: x = {vector(self.memory.signal)}."


def online_inputs(points: Any) -> dict[str, np.ndarray]:
    """The inputs of an online learner: all frames of the points, and their number and period."""
    frames, period = 1, 1
    if isinstance(points, Drift):
        frames, period, points = len(points.frames), points.period, np.vstack(list(points.frames))
    return {"points": as_points(points), "drift": np.array([frames, period])}


@kernel
def sample_at(now: Scalars, rows: int, iteration: int) -> int:
    """The row of the points that is drawn after ``iteration`` complete iterations."""
    if now.frames == 1:
        return random_index(now.key, iteration, rows)
    size = rows // now.frames
    return iteration // now.period % now.frames * size + random_index(now.key, iteration, size)


@kernel
def draw_signal(net: Any, p: Any) -> None:
    now = net.now
    now.winner = -1
    if now.presented:
        now.sample, now.presented = -1, False
    else:
        now.sample = sample_at(now, len(net.points), now.iteration)
        for feature in range(len(net.signal)):
            net.signal[feature] = net.points[now.sample, feature]


def explain_signal(net: Any, p: Any) -> str:
    source = "the one you presented" if net.now.sample < 0 else f"point {net.now.sample:,}"
    return f"The signal is {source}: x = {vector(net.signal)}."


DRAW_SIGNAL = Line("Draw a signal x from the data", draw_signal, explain_signal)


@kernel
def move_toward(weights: np.ndarray, unit: int, signal: np.ndarray, rate: float) -> None:
    """w ← w + rate · (x − w), for one unit of (features, units) weights."""
    for feature in range(len(signal)):
        weights[feature, unit] += rate * (signal[feature] - weights[feature, unit])
