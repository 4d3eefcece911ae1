"""The self-organizing map (Kohonen, 1982), online and batch. Its lines are in ``som_lines.py``."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from . import som_lines as rules
from . import som_words as words
from .base import Algorithm, edit
from .blocks import MOST_WORK, block_fields
from .lattice import fill_neighborhood, grid_edges, grid_positions
from .learner import DRAW_SIGNAL, OnlineLearner, OnlineState, online_inputs
from .memory import enlarged, read_only
from .parameters import whole_number
from .points import as_points, checked_table
from .som_lines import STRIDE, Map, Settings
from .starts import GIVEN, check_given, given_starts, principal_axes
from .state import Line
from .trace import Trace

EPOCHS = 30  # the budget of a batch map, unless one is given
MOST_UNITS = 250_000
TOUCHING = 1.5  # Units this near on the grid are adjacent, which includes diagonals.


@dataclass(frozen=True, eq=False, repr=False)
class MapState(OnlineState):
    edges: np.ndarray  #: (edges, 2): the pairs of units that are neighbors on the grid
    neighborhood: np.ndarray  #: (units,): h around the winner; 0 while there is none
    sigma: float  #: The neighborhood's width when it was last used.
    rate: float  #: The learning rate when it was last used. A batch map has none.


class Matches(NamedTuple):
    """For each sample: its nearest unit, its second nearest, and its distance to the first."""

    winners: np.ndarray
    runners_up: np.ndarray
    distances: np.ndarray


def online(net: Map, p: Settings) -> bool:
    return not p.batch


def batch(net: Map, p: Settings) -> bool:
    return p.batch


def loop(net: Map, p: Settings, trace: Trace) -> None:
    (rules.batch_loop if p.batch else rules.online_loop)(net, p, trace)


class SelfOrganizingMap(OnlineLearner[MapState]):
    """A fixed grid of units, in which a winner pulls its neighbors along.

    One iteration is one signal or, with ``batch=True``, one pass over all the points. ``shape`` is
    (rows, columns), or one number for a chain. ``init`` is "random", "pca", or an array with a
    start for each unit. With ``variants``, of shape (samples, variants, features), a sample's
    distance to a unit is that of its nearest variant, and the units learn from that variant.

    >>> som = SelfOrganizingMap([[0], [1], [2]], shape=3, init="pca", final_sigma=0.1).run()
    >>> som.state.prototypes.round(2).ravel().tolist()
    [0.0, 1.0, 2.0]
    """

    Settings = Settings
    event_names = ("target",)
    curve_names = ("squared error", "neighborhood width")
    loop = staticmethod(loop)
    measure = staticmethod(rules.measure)
    lines = (
        replace(DRAW_SIGNAL, when=online),
        Line("Find the nearest unit, s", rules.find_winner, words.winner, online),
        Line(
            "h_i ← exp(−(grid distance to s)² / 2σ²)",
            rules.weigh_neighbors,
            words.neighborhood,
            online,
        ),
        Line("Move all: w_i ← w_i + ε h_i (x − w_i)", rules.move_units, words.moves, online),
        Line("Batch: find every point's winner", rules.find_all_winners, words.all_winners, batch),
        Line("Batch: w_i ← Σ h_i x / Σ h_i", rules.average_neighborhoods, words.averages, batch),
        Line(
            "Optional: stop if the error is small",
            rules.stop_if_accurate,
            words.accuracy,
            rules.check_is_due,
        ),
        Line("Shrink σ and ε", rules.count_iteration, words.shrinking),
    )

    def __init__(
        self,
        points: Any,
        seed: int = 0,
        *,
        shape: int | tuple[int, int] = (10, 10),
        init: Any = "random",
        variants: Any = None,
        **parameters: Any,
    ) -> None:
        inputs = online_inputs(points)
        sides: Any = (shape,) if isinstance(shape, Real) else shape
        if isinstance(sides, tuple | list) and len(sides) == 1:
            sides = (1, *sides)
        sides = self.parameters()["shape"].check(sides)
        if not isinstance(init, str) and getattr(init, "shape", ())[:-1] == sides:
            init = init.reshape(-1, init.shape[-1])
        init, given = given_starts(init, inputs["points"])
        if variants is not None:
            given["variants"] = _as_variants(variants, *inputs["points"].shape)
        parameters.setdefault("sigma", max(sides) / 2)
        if self.parameters()["batch"].check(parameters.get("batch", False)):
            parameters.setdefault("iterations", EPOCHS)
        Algorithm.__init__(self, inputs | given, seed, shape=sides, init=init, **parameters)

    def check(self, settings: Any) -> None:
        units = settings.shape[0] * settings.shape[1]
        if units > MOST_UNITS:
            raise ValueError(f"shape gives {units:,} units. The most is {MOST_UNITS:,}.")
        check_given(self.inputs, settings.init, units, "shape")
        if settings.batch and ("variants" in self.inputs or self.inputs["drift"][0] > 1):
            raise ValueError("Variants and drifting points are learned online: use batch=False.")
        numbers = self.inputs.get("variants", self.points).size
        work = units * (numbers + units * self.points.shape[1] * settings.batch)
        if (settings.batch or settings.target_error) and work > MOST_WORK:
            raise ValueError(
                f"With batch or target_error, one pass over the points would take {work:.1e} "
                f"steps, and the limit is {MOST_WORK:.0e}. Use a sample of the points, a smaller "
                "shape, or an online map without target_error."
            )

    def start(self) -> Map:
        p, points = self.settings, self.inputs["points"]
        units, features = p.shape[0] * p.shape[1], points.shape[1]
        now = self.online_scalars(
            variant=0,
            sigma=p.sigma,
            rate=0.0 if p.batch else p.rate,
            error=0.0,
            mqe=0.0,
        )
        room = units + -units % STRIDE
        return Map(
            now,
            points,
            variants=self.inputs.get("variants", points[:, None]),
            signal=np.zeros(features),
            weights=enlarged(self._starts(units).T.copy(), features, room),
            heights=np.zeros(room),
            grid=enlarged(self.positions.T.copy(), 2, room),
            totals=np.zeros((features + 1, room * p.batch)),
            **block_fields(points if p.batch else points[:0], units),
        )

    def _starts(self, units: int) -> np.ndarray:
        if self.settings.init == GIVEN:
            return self.inputs["starts"]
        if self.settings.init == "random":
            return self.starting_points(units).T
        places = self.positions - self.positions.mean(axis=0)
        sides = np.abs(places).max(axis=0)
        places = (places / np.maximum(sides, 0.5))[:, np.argsort(-sides, kind="stable")]
        points = self.inputs["points"][: len(self.points)]
        return points.mean(axis=0) + places @ principal_axes(points)

    def fields_for(self, points: np.ndarray) -> dict[str, Any]:
        blocks = block_fields(points, len(self.memory.sizes)) if self.settings.batch else {}
        return {"variants": points[:, None], **blocks}

    def snapshot(self, **common: Any) -> MapState:
        net, p = self.memory, self.settings
        fields = {"signal": None, "winner": None} if p.batch else self.online_fields()
        weighed = fields["winner"] is not None and self._line != 1
        return MapState(
            **common,
            **fields,
            prototypes=net.weights[:, : len(net.sizes)].T,
            edges=grid_edges(p.shape, p.hexagonal),
            neighborhood=net.heights[: len(net.sizes)] * weighed,
            sigma=net.now.sigma,
            rate=net.now.rate,
        )

    def introduce(self) -> str:
        return words.introduction(self.settings)

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @property
    def positions(self) -> np.ndarray:
        """(units, 2): each unit's place on the grid, as (across, down), in steps."""
        return grid_positions(self.settings.shape, self.settings.hexagonal)

    def neighborhood_of(self, unit: int) -> np.ndarray:
        """(rows, columns): the h that each unit would have if ``unit`` won, at the present σ."""
        net = self.memory
        heights, unit = np.empty(len(net.sizes)), whole_number("unit", unit, 0, len(net.sizes) - 1)
        fill_neighborhood(heights, net.grid, unit, net.now.sigma)
        return heights.reshape(self.settings.shape)

    def match(self, points: Any = None) -> Matches:
        """Match points, by default the map's own. A map made with variants takes those too."""
        weights = np.array(self.state.prototypes.T, order="C")
        if points is None:
            points = self.inputs.get("variants", self.points)
        if self._has_variants(points):
            table = _as_variants(points, len(points), len(weights))
        else:
            table = checked_table(points, features=len(weights))[:, None]
        found, room = np.empty((len(table), 3)), np.empty((2, weights.shape[1]))
        rows = max(1, min(65536, 10**8 // (weights.size * table.shape[1])))
        for part in (slice(start, start + rows) for start in range(0, len(table), rows)):
            rules.match_samples(weights, read_only(table[part], np.float64), room, found[part])
        return Matches(found[:, 0].astype(np.int32), found[:, 1].astype(np.int32), found[:, 2])

    def predict(self, points: Any) -> np.ndarray:
        """The unit nearest to each point, or to each sample's nearest variant."""
        return self.match(points).winners if self._has_variants(points) else super().predict(points)

    def _has_variants(self, points: Any) -> bool:
        return "variants" in self.inputs and getattr(points, "ndim", 2) == 3

    def quantization_error(self, points: Any = None) -> float:
        """The mean distance from a point to its winner: the MQE."""
        return float(self.match(points).distances.mean())

    def topographic_error(self, points: Any = None) -> float:
        """The share of points whose two nearest units are not adjacent. Diagonals are."""
        winners, runners_up, _ = self.match(points)
        gaps = np.linalg.norm(self.positions[winners] - self.positions[runners_up], axis=1)
        return float((gaps > TOUCHING).mean())

    def hits(self, points: Any = None) -> np.ndarray:
        """(rows, columns): how many points each unit wins."""
        own = self.inputs.get("variants", self.points)
        return super().hits(own if points is None else points).reshape(self.settings.shape)

    def u_matrix(self) -> np.ndarray:
        """(rows, columns): each unit's mean distance, in the data, to its neighbors on the grid."""
        state = self.state
        ends, units = state.edges.ravel(), len(state.prototypes)
        lengths = np.linalg.norm(np.subtract(*state.prototypes[state.edges.T]), axis=1)
        sums = np.bincount(ends, lengths.repeat(2), units)
        return (sums / np.maximum(np.bincount(ends, None, units), 1)).reshape(self.settings.shape)

    @edit
    def present(self, point: Any) -> str:
        """Make ``point`` the next signal, in place of a random one."""
        if self.settings.batch:
            raise ValueError("A batch map takes no single signals. Use batch=False.")
        self.memory.now.converged = False
        return OnlineLearner.present.__wrapped__(self, point)  # type: ignore[attr-defined]


def _as_variants(variants: Any, samples: int, features: int) -> np.ndarray:
    shape = np.shape(variants)
    if len(shape) != 3 or (shape[0], shape[2]) != (samples, features):
        raise ValueError(
            f"variants must have shape ({samples}, variants, {features}), not {shape}."
        )
    return as_points(np.reshape(variants, (-1, features)), "variants").reshape(shape)
