"""The perceptron: what it has learned, the noisy image it learns from, its units and its loss."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Circle, Patch

from ..algorithms.pixel_pairs import WHITE, as_levels
from ..algorithms.state import vector
from .curves import CurvePanel
from .image_map import ImageMap, colors_of
from .marks import Labels, Raster, dots, place, ring, strokes
from .panel import Layout, Panel, Point
from .scene import Scene

GRID = 56  # The decision is worked out on this many points a side.
SPAN = 3  # and out to this many tolerances


def layout(scene: Scene) -> Layout:
    loss = CurvePanel(scene, "loss", log=True)
    panels = [DecisionPanel(scene), NoisePanel(scene), UnitsPanel(scene), loss]
    boxes = [(0.5, 0, 0.5, 0.63), (0, 0, 0.5, 0.63), (0, 0.63, 0.5, 0.37), (0.5, 0.63, 0.5, 0.37)]
    return Layout(panels, boxes)


class DecisionPanel(Panel):
    """The answer for steps from the image's median color along two bands. A gray image has only
    one band, so there the other axis is the gray that the step starts from."""

    title = "The learned decision"
    margins = (54, 24, 56, 32)

    def build(self) -> None:
        axes, theme = self.axes, self.theme
        self.median = np.median(self.algorithm.memory.pairs[:, 0], axis=0) / WHITE
        bands, tolerance = len(self.median), self.algorithm.settings.tolerance
        self.reach = reach = min(SPAN * tolerance, 0.4)
        names = ("red", "green") if bands == 3 else ("band 1", "band 2")
        left, right = (reach, 1 - reach) if bands == 1 else (-reach, reach)
        self.raster = self.live(Raster(axes, np.zeros((GRID, GRID, 3), np.uint8), smooth=True))
        # The raster keeps its own coordinates, and the ticks name what they stand for.
        axes.set_axis_on()
        ends = [-0.5, GRID / 2 - 0.5, GRID - 0.5]
        axes.set_xticks(ends, [f"{x:.2g}" for x in (left, (left + right) / 2, right)])
        axes.set_yticks(ends, [f"{y:.2g}" for y in (reach, 0, -reach)])
        axes.set_xlabel("gray of the pixel" if bands == 1 else f"step in {names[0]}")
        axes.set_ylabel(f"step in {'gray' if bands == 1 else names[1]}")
        radius = GRID / 2 * tolerance / reach
        style: dict[str, Any] = {"color": theme.ink, "linestyle": "--", "linewidth": 1}
        if bands == 1:
            for side in (-radius, radius):
                self.live(axes.axhline(ends[1] + side, zorder=3, **style))
        else:
            circle = Circle((ends[1], ends[1]), radius, fill=False, zorder=3, **style)
            self.live(axes.add_patch(circle))
        keys: list[Any] = [
            Patch(color=theme.signal, label="yes"),
            Patch(color=theme.rule, label="no"),
        ]
        keys += axes.plot([], [], label="τ", **style)
        axes.legend(
            handles=keys, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.4, borderpad=0
        )
        columns, rows = np.meshgrid(np.arange(GRID), np.arange(GRID))
        self.pairs = self.colors_at(columns.ravel(), rows.ravel())

    def colors_at(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The two (points, bands) colors that points of the panel stand for."""
        across, up = (x + 0.5) / GRID, 1 - (y + 0.5) / GRID
        steps = np.zeros((len(x), len(self.median)))
        if len(self.median) == 1:
            first = self.reach + (1 - 2 * self.reach) * across[:, None]
            steps[:, 0] = (2 * up - 1) * self.reach
        else:
            first = np.broadcast_to(self.median.clip(self.reach, 1 - self.reach), steps.shape)
            steps[:, :2] = (2 * np.column_stack([across, up]) - 1) * self.reach
        return first.clip(0, 1), (first + steps).clip(0, 1)

    def update(self, state: Any) -> None:
        chances = self.algorithm.probability(*self.pairs).reshape(GRID, GRID, 1)  # type: ignore[attr-defined]
        no, yes = np.array([to_rgb(self.theme.rule), to_rgb(self.theme.signal)]) * 255
        self.raster.pixels = (no + chances * (yes - no)).astype(np.uint8)

    def click(self, point: Point, tool: str) -> str | None:
        first, second = self.colors_at(*np.array(point)[:, None])
        (chance,) = self.algorithm.probability(first, second)  # type: ignore[attr-defined]
        return (
            f"For {vector(first[0].round(2))} and {vector(second[0].round(2))}, which are "
            f"{np.linalg.norm(first - second):.3f} apart, the network gives yes {chance:.0%}."
        )


class NoisePanel(Panel):
    """One round of the impulse noise, and the pixel that the present pair was made from."""

    title = "The image, with impulse noise"
    margins = (10, 24, 8, 6)
    layers = {"Impulses": True}

    def build(self) -> None:
        net, self.map = self.algorithm.memory, ImageMap(self.algorithm, 280)
        picture = self.map.picture
        if self.options["Impulses"]:
            # A reduced picture shows the same share of damaged dots.
            shrink = np.minimum(self.map.zoom, 1)
            count = round(self.algorithm.settings.noise * self.map.valid.sum() * shrink.prod())
            struck = np.full(np.rint(self.map.valid.shape * shrink).astype(int), -1)
            places = (net.places * shrink).astype(int)
            firsts = np.sort(np.unique(np.ravel_multi_index(places.T, struck.shape), True)[1])
            struck[*places[firsts[:count]].T] = firsts[:count]
            if (shrink == 1).all():
                struck = self.map.sample(struck)
            picture = np.where(struck[..., None] < 0, picture, colors_of(net.impulses)[struck])
        Raster(self.axes, picture)
        self.halo = self.live(ring(self.axes, "white", 11))
        self.place = self.live(ring(self.axes, "black", 8))

    def update(self, state: Any) -> None:
        for mark in (self.halo, self.place):
            place(mark, self.map.spots(state.place))


class UnitsPanel(Panel):
    """The present pair on its way through the network."""

    title = "This pair, through the network"
    margins = (10, 24, 8, 22)

    def build(self) -> None:
        axes, theme, live = self.axes, self.theme, self.live
        axes.set(xlim=(0, 10), ylim=(-0.05, 1.05), yticks=[])
        units = len(self.scene.state.hidden_biases)
        axes.set_xticks([0.7, 4.2, 8.6], ["colors", f"hidden units h ({units})", "outputs P"])
        axes.tick_params(length=0)
        axes.spines["left"].set_visible(False)
        for x in (1.6, 6.8):
            axes.text(x, 0.5, "→", color=theme.soft, ha="center", va="center", fontsize=11)
        self.swatches = [live(dots(axes, theme.paper, 20, "s")) for _ in range(2)]
        self.columns = 2.1 + 4.2 * (np.arange(units) + 0.5) / units
        width = min(0.72 * 0.3 * self.size[0] / units, 10)
        bar: dict[str, Any] = {"solid_capstyle": "butt"}
        self.hidden = live(axes.plot([], [], color=theme.unit, linewidth=width, **bar)[0])
        self.outputs = [
            live(axes.plot([], [], color=color, linewidth=14, **bar)[0])
            for color in (theme.data, theme.signal)
        ]
        self.words = live(Labels(axes, theme.ink, 7.5))

    def update(self, state: Any) -> None:
        for index, swatch in enumerate(self.swatches):
            place(swatch, [] if state.pair is None else (0.7, 0.7 - 0.4 * index))
            if state.pair is not None:
                swatch.set_color(colors_of(as_levels(state.pair[index])) / 255)
        place(self.hidden, [] if state.hidden is None else _bars(self.columns, state.hidden))
        chances = [] if state.outputs is None else state.outputs
        for index, bar in enumerate(self.outputs):
            place(bar, _bars([7.9 + 1.3 * index], [0.8 * chances[index]]) if len(chances) else [])
        names = [name + " ✓" * (state.answer == index) for index, name in enumerate(["no", "yes"])]
        self.words.show(names, [(7.35, 0.8), (8.55, 0.8)])


def _bars(positions: Any, heights: Any) -> np.ndarray:
    return strokes([[(x, 0), (x, y)] for x, y in zip(positions, heights, strict=True)])
