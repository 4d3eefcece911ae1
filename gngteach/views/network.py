"""A learner's prototypes over its data, with whatever else its state has."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from ..algorithms.state import counted
from .inspection import select_unit, select_winner
from .marks import Labels, Names, dots, place, ring, selection, strokes, voronoi_walls
from .panel import INSPECT, Point
from .scene import Scene, unit_ids
from .sketch import spray
from .space import SpacePanel, sample
from .trails import Trails

FEW_UNITS = 16  # Up to this many are always named.
#: The tools that a learner gets by having a hand edit of that name.
TOOLS = {"Present a signal": "present", "Place a unit": "add_unit", "Delete a unit": "delete_unit"}
DRAW = "Draw points"


class NetworkPanel(SpacePanel):
    """Draws these fields of a state where it has them: ``edges``, ``ages``, ``errors``, ``ids``,
    ``signal``, ``winner``, ``runner_up``, and ``labels`` (one for each point; -1 for none).

    ``on`` names the layers that start turned on. ``noun`` is what the legend calls a prototype.
    """

    def __init__(self, scene: Scene, *on: str, noun: str = "unit") -> None:
        super().__init__(scene)
        state, self.noun = scene.state, noun
        self.title = "Feature space" if scene.pixels else f"{noun.capitalize()}s in the data"
        offered = {
            "Edges": hasattr(state, "edges"),
            "Names": True,
            "Voronoi cells": len(self.names) == 2,
            "Trails": True,
            "Error circles": hasattr(state, "errors"),
            "Edge ages": hasattr(state, "ages"),
            "Recent signals": hasattr(self.algorithm, "recent_signals"),
        }
        layers = {name: name in ("Edges", *on) for name, fits in offered.items() if fits}
        self.layers = {**self.layers, **layers}
        self.tools = [tool for tool, edit in TOOLS.items() if hasattr(self.algorithm, edit)]
        takes_points = getattr(self.algorithm, "takes_points", False)
        self.tools += [DRAW] * (takes_points and len(self.names) == 2 and not scene.pixels)
        self.clustered = hasattr(state, "labels") and len(self.names) > 1 and not scene.pixels
        self._trails = Trails(self.algorithm)

    def draw_data(self) -> None:
        if not self.clustered:
            return super().draw_data()
        self._spots = self.project(sample(self.algorithm.points))
        colors = [self.theme.data, *self.theme.series]
        self._clusters = [self.live(dots(self.axes, color, 3, alpha=0.6)) for color in colors]

    def build(self) -> None:
        super().build()
        axes, theme, live, state = self.axes, self.theme, self.live, self.scene.state
        self.shown = {name for name in self.layers if self.options[name]}
        pale = 0.5 if "Edges" in self.shown else 1  # Walls must not be taken for edges.
        self.walls = live(axes.plot([], [], color=theme.soft, linewidth=0.6, alpha=pale)[0])
        self.trails = live(axes.plot([], [], color=theme.ink, linewidth=0.8, alpha=0.6)[0])
        self.recent = live(dots(axes, theme.signal, 4, alpha=0.6))
        self.circles = live(axes.scatter([], [], color=theme.winner, alpha=0.25, linewidths=0))
        self.aged = live(LineCollection([]))
        axes.add_collection(self.aged, autolim=False)
        faint = {"linewidth": 0.6, "alpha": 0.6} if self.scene.pixels else {"linewidth": 1}
        self.edges = live(axes.plot([], [], color=theme.edge, label="edge", **faint)[0])
        self.pull = live(axes.plot([], [], ":", color=theme.signal, linewidth=1.3)[0])
        rim = theme.ink if self.scene.pixels or self.clustered else theme.paper
        self.units = live(axes.scatter([], [], c=theme.unit, edgecolors=rim, linewidths=0.7))
        self.units.set(zorder=3, label=self.noun)
        self.second = live(ring(axes, theme.runner_up, 9, "s", zorder=4, label="second"))
        self.winner = live(ring(axes, theme.winner, 10, zorder=4, label="winner"))
        self.signal = live(dots(axes, theme.signal, 10, "*", zorder=5, label="signal"))
        self.chosen = live(selection(axes, theme, 14))
        self.names_shown = live(Names(axes, theme.ink, halo=theme.paper))
        self.count = live(Labels(axes, theme.ink, halo=theme.paper))
        self.count.set_offset_transform(axes.transAxes)
        self.aged.set_visible("Edge ages" in self.shown)
        self.stroke = live(dots(axes, theme.signal, 2.6))
        self._stroke = np.empty((0, 2))  # The points being drawn.
        self._pen: Point | None = None
        self._held: tuple[int, Point] | None = None
        marks = {"signal": self.signal, "winner": self.winner, "runner_up": self.second}
        named = [mark for name, mark in marks.items() if hasattr(state, name)]
        if not self.scene.pixels:
            named = [self.data, dots(axes, theme.unit, 8, label=self.noun), *named]
        if named:
            self.legend(*named[-3:] if self.size[0] < 200 else named)

    def update(self, state: Any) -> None:
        super().update(state)
        self.spots = spots = self.project(state.prototypes)
        if self._held:
            spots[self._held[0]] = self._held[1]
        self.units.set_offsets(spots)
        self.units.set_sizes([np.clip(min(self.size) / np.sqrt(len(spots) + 1), 8, 70)])
        if self.scene.pixels:
            self.units.set_facecolor(self.scene.pixels.to_color(state.prototypes))  # type: ignore[arg-type]
            self.count.show([counted(len(spots), self.noun)], (0, 0))  # No curve shows it here.
        elif self.clustered:
            self._color_clusters(state)
        self._update_roles(state)
        self._update_layers(state)
        place(self.stroke, self._stroke)

    def _color_clusters(self, state: Any) -> None:
        self.units.set_facecolor(self.theme.colors(np.arange(len(self.spots))))  # type: ignore[arg-type]
        if "Data" in self.shown:
            labels = sample(state.labels)
            shades = np.where(labels < 0, 0, 1 + labels % len(self.theme.series))
            for shade, cluster in enumerate(self._clusters):
                place(cluster, self._spots[shades == shade])

    def _update_roles(self, state: Any) -> None:
        spots, named = self.spots, []
        rows = getattr(state, "winner", None), getattr(state, "runner_up", None)
        marks = self.winner, self.second, self.chosen
        for mark, row in zip(marks, (*rows, self.scene.selected_row), strict=True):
            place(mark, [] if row is None else spots[row])
            named += [] if row is None or row in named else [row]
        signal = getattr(state, "signal", None)
        place(self.signal, [] if signal is None else self.project(signal))
        pulling = signal is not None and rows[0] is not None
        place(self.pull, [self.signal.get_xydata()[0], spots[rows[0]]] if pulling else [])  # type: ignore[index]
        if "Names" in self.shown or len(spots) <= FEW_UNITS:
            named = list(range(len(spots)))
        self.names_shown.show(unit_ids(state)[named], spots[named])

    def _update_layers(self, state: Any) -> None:
        shown, spots = self.shown, self.spots
        if "Edge ages" in shown:  # An edge thins and reddens as it nears max_age.
            worn = np.minimum(state.ages / max(getattr(self.algorithm, "max_age", 50), 1), 1)
            young, old = self.theme.colors([0, 4])
            colors = young + worn[:, None] * (old - young)
            self.aged.set(segments=spots[state.edges], color=colors, linewidth=2.4 - 2 * worn)
        elif "Edges" in shown:
            place(self.edges, strokes(spots[state.edges]))
        if "Voronoi cells" in shown:
            reach = np.ptp(self.axes.get_xlim())
            place(self.walls, strokes(voronoi_walls(spots, self.center, reach)))
        if "Trails" in shown:
            place(self.trails, strokes(self.project(self._trails.up_to(state))))
        if "Error circles" in shown:
            self.circles.set_offsets(spots)
            self.circles.set_sizes(700 * np.abs(state.errors) / (np.abs(state.errors).max() or 1))
        if "Recent signals" in shown:
            place(self.recent, self.project(self.algorithm.recent_signals(50)))

    def click(self, point: Point, tool: str) -> str | None:
        row = self.nearest(self.spots, point)
        if tool == INSPECT and row is not None:
            return select_unit(self.scene, row)
        if tool == INSPECT:
            self.scene.probe = None
            return select_winner(self.scene, self.project.lift(point, self.center), "This point")
        if tool == DRAW:
            self.drag(point, point, True, tool)
        elif TOOLS.get(tool) == "delete_unit":
            if row is None:
                return f"Click on a {self.noun} to delete it."
            self.algorithm.delete_unit(row)
        elif tool in self.tools:
            getattr(self.algorithm, TOOLS[tool])(self.project.lift(point, self.center))
            if TOOLS[tool] == "present":
                self.algorithm.step()
        return None

    def drag(self, start: Point, end: Point, done: bool, tool: str) -> None:
        if tool == DRAW:
            return self._draw_points(start, end, done) if DRAW in self.tools else None
        row = self._held[0] if self._held else self.nearest(self.spots, start)
        if row is None or not hasattr(self.algorithm, "move_unit"):
            return
        self._held = None if done else (row, end)
        if done:
            self.algorithm.move_unit(row, self.project.lift(end, self.scene.state.prototypes[row]))

    def _draw_points(self, start: Point, end: Point, done: bool) -> None:
        """A whole stroke is one edit, made when the button is released."""
        limits = self.limits
        span = np.ptp(limits, axis=0) / self.size * self.size[1]
        seed = len(self.algorithm.points) + len(self._stroke)
        new = spray(np.array(self._pen or start), np.array(end), span, seed)
        inside = ((new > limits[0]) & (new < limits[1])).all(axis=1)
        stroke = np.vstack([self._stroke, new[inside]])
        self._stroke, self._pen = (stroke[:0], None) if done else (stroke, end)
        if done and len(stroke):
            self.algorithm.add_points(stroke)
