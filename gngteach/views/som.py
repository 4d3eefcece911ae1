"""The view of a self-organizing map: its mesh in the data, and four pictures of its grid."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.textpath import TextPath
from matplotlib.transforms import offset_copy

from ..algorithms.labeling import nearest_prototype
from ..algorithms.state import number
from .curves import CurvePanel
from .inspection import select_unit
from .marks import Labels, Raster, pixel_at, place, selection
from .network import DRAW, NetworkPanel
from .panel import Layout, Panel, Point
from .projection import COMPONENTS, Projection
from .scene import Scene
from .space import sample

BOXES = [
    (0, 0, 0.6, 1),
    *[(x, y, 0.2, 0.345) for y in (0, 0.345) for x in (0.6, 0.8)],
    (0.6, 0.69, 0.4, 0.31),
]
SIDE = 200  # pixels along the longer side of a grid's picture
CORNERS = np.array([[(0.1, 0.2, 0.6), (0.1, 0.8, 0.7)], [(0.85, 0.15, 0.4), (1, 0.85, 0.2)]])


class UnitColors:
    """A color for each prototype: its own if it is one, and otherwise one for its place."""

    def __init__(self, scene: Scene) -> None:
        points, self.pixels = sample(scene.algorithm.inputs["points"]), scene.pixels
        names = [str(feature) for feature in range(points.shape[1])]
        is_rgb = len(names) == 3 and points.min() >= 0 and points.max() <= 255
        self.white = (1 if points.max() <= 1 else 255) if is_rgb else None
        self.real = bool(self.pixels or self.white == 1 or (is_rgb and points.max() > 100))
        self.project = Projection(points, names, COMPONENTS if len(names) > 2 else names)
        spots = self.project(points)
        self.low, self.span = spots.min(axis=0), np.maximum(np.ptp(spots, axis=0), 1e-150)

    def __call__(self, prototypes: np.ndarray) -> np.ndarray:
        if self.pixels:
            return np.clip(self.pixels.to_color(prototypes), 0, 1)
        if self.real:
            return np.clip(prototypes / self.white, 0, 1)
        shares = np.clip((self.project(prototypes) - self.low) / self.span, 0, 1)
        across, up = np.stack([1 - shares, shares]).T
        return np.einsum("ua,ub,abc->uc", across, up, CORNERS).clip(0, 1)


class MeshPanel(NetworkPanel):
    """The units in the colors of the color map, with a halo as large as their h."""

    def __init__(self, scene: Scene, colors: UnitColors) -> None:
        super().__init__(scene)
        self.colors, self.title = colors, "The map in the data"
        if self.algorithm.batch:
            self.tools = [tool for tool in self.tools if tool == DRAW]
            self.layers = {x: on for x, on in self.layers.items() if x != "Recent signals"}
        else:
            self.layers = {**self.layers, "Neighborhood": not scene.pixels}

    def legend(self, *artists: Artist) -> None:
        online = ("signal", "winner") if self.algorithm.batch else ()
        super().legend(*(artist for artist in artists if artist.get_label() not in online))

    def update(self, state: Any) -> None:
        super().update(state)
        self.units.set_facecolor(self.colors(state.prototypes))  # type: ignore[arg-type]
        if len(self.spots) > 200:
            self.units.set_linewidth(0)
        if "Neighborhood" in self.shown:
            near = state.neighborhood > 0.1
            self.circles.set_offsets(self.spots[near])
            self.circles.set_sizes(7 * self.units.get_sizes() * state.neighborhood[near])


class GridPanel(Panel):
    """The grid with one cell for each unit, over a caption. A click selects a unit."""

    margins = (6, 22, 8, 15)
    caption = ""
    algorithm: Any

    def paint(self, state: Any) -> tuple[np.ndarray, str]:
        """The units' (units, 3) colors from 0 to 1, and the number that ends the caption."""
        raise NotImplementedError

    def build(self) -> None:
        self.cells, self.centers = self.scene.derived("cells", lambda: cells_of(self.algorithm))
        self.raster = self.live(Raster(self.axes, np.zeros((*self.cells.shape, 3), np.uint8)))
        self.chosen = self.live(selection(self.axes, self.theme, 8))
        # Text is slow to draw, so the caption is background, and only its last number is live.
        words = self.axes.text(0, 0, self.caption, color=self.theme.soft, size=7.5)
        words.set_transform(self._below(0, -9))
        width = TextPath((0, 0), self.caption, size=7.5).get_extents().x1
        self.number = self.live(Labels(self.axes, self.theme.soft, 7.5))
        self.number.set(offset_transform=self._below(width - 2, -13), clip_on=False)

    def _below(self, x: float, y: float) -> Any:
        return offset_copy(self.axes.transAxes, self.axes.get_figure(root=True), x, y, "points")

    def update(self, state: Any) -> None:
        colors, ending = self.paint(state)
        table = np.vstack([colors, to_rgb(self.theme.paper)])
        self.raster.pixels = (table * 255).round().astype(np.uint8).take(self.cells, axis=0)
        self.number.show([ending] if ending else [], [(0, 0)])
        row = self.scene.selected_row
        place(self.chosen, [] if row is None else self.centers[row])

    def shades(self, values: np.ndarray, color: str) -> np.ndarray:
        """From almost the paper's color at 0 to ``color`` at the largest value."""
        paper, rule, full = (
            np.array(to_rgb(x)) for x in (self.theme.paper, self.theme.rule, color)
        )
        faint = paper + 0.3 * (rule - paper)
        return faint + values.reshape(-1, 1) / (values.max() or 1) * (full - faint)

    def click(self, point: Point, tool: str) -> str | None:
        unit = int(self.cells[pixel_at(point, self.cells.shape)])
        return select_unit(self.scene, unit) if unit >= 0 else None


class NeighborhoodPanel(GridPanel):
    title, caption = "Neighborhood", "h, for σ ="

    def paint(self, state: Any) -> tuple[np.ndarray, str]:
        heights, (rows, columns) = state.neighborhood, self.algorithm.shape
        if self.algorithm.batch and state.line is not None:
            heights = self.algorithm.neighborhood_of(rows // 2 * columns + columns // 2)
        return self.shades(heights, self.theme.winner), f"{state.sigma:.2f}"


class ColorMapPanel(GridPanel):
    title = "Color map"

    def __init__(self, scene: Scene, colors: UnitColors) -> None:
        super().__init__(scene)
        self.colors, self.caption = colors, "w as a color" if colors.real else "as on the mesh"

    def paint(self, state: Any) -> tuple[np.ndarray, str]:
        return self.colors(state.prototypes), ""


class UMatrixPanel(GridPanel):
    title, caption = "U-matrix", "gaps, 0 to"

    def paint(self, state: Any) -> tuple[np.ndarray, str]:
        gaps = self.algorithm.u_matrix()
        return self.shades(gaps, self.theme.ink), number(gaps.max())


class HitsPanel(GridPanel):
    title, caption = "Hits", "points, 0 to"

    def paint(self, state: Any) -> tuple[np.ndarray, str]:
        plain = "variants" not in self.algorithm.inputs
        hits = self.algorithm.hits(sample(self.algorithm.points) if plain else None)
        return self.shades(hits, self.theme.unit), f"{hits.max() / hits.sum():.1%}"


def cells_of(som: Any) -> tuple[np.ndarray, np.ndarray]:
    """An image of unit numbers, with -1 around a hexagonal grid, and each unit's (x, y) in it."""
    places = som.positions
    sides = np.ptp(places, axis=0) + 1
    pixels = np.maximum(sides * SIDE / sides.max(), SIDE / 4).round().astype(int)
    scale = pixels / sides
    spots = (np.indices(pixels[::-1])[::-1].reshape(2, -1).T + 0.5) / scale - 0.5
    if som.hexagonal:
        cells = nearest_prototype(spots, places)
        offsets = np.abs(spots - places[cells])
        cells[np.maximum(offsets[:, 0], offsets @ (0.5, 0.75**0.5)) > 0.501] = -1
    else:
        cells = spots.round().astype(int) @ (1, som.shape[1])
    return cells.reshape(pixels[::-1]), (places + 0.5) * scale - 0.5


def layout(scene: Scene) -> Layout:
    colors = UnitColors(scene)
    mesh, color_map = MeshPanel(scene, colors), ColorMapPanel(scene, colors)
    if scene.pixels:
        return Layout([mesh, color_map])
    grids = [NeighborhoodPanel(scene), color_map, UMatrixPanel(scene), HitsPanel(scene)]
    return Layout([mesh, *grids, CurvePanel(scene, "squared error", log=True)], BOXES)
