"""Region growing: the contours and the frontier, and a close-up of the pixel being worked on."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from ..segmentation.labels import borders
from .curves import CurvePanel
from .image_map import ImageMap, colors_of
from .marks import Raster, dots, place, ring
from .panel import Layout, Panel, Point
from .scene import Scene

REACH = 3  # The close-up shows this many pixels on each side of v.
CELL = 20  # and each of them this many dots wide
ON_GRAY = 86, 180, 233  # Neither black nor white contours would show on every gray.
RIM: dict[str, Any] = {"markeredgecolor": "white", "markeredgewidth": 0.8}


def layout(scene: Scene) -> Layout:
    panels = [RegionsPanel(scene), CloseUpPanel(scene), CurvePanel(scene, "frontier")]
    boxes = [(0, 0, 0.63, 1), (0.63, 0, 0.37, 0.58), (0.63, 0.58, 0.37, 0.42)]
    return Layout(panels, boxes, length=int(scene.algorithm.inputs["valid"].sum()))


class GrowthPanel(Panel):
    margins = (10, 24, 8, 24)
    layers = {"Contours": True, "Frontier": True, "Fade free pixels": True, "False colors": False}

    def painted(self, picture: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The picture with what the layers ask for, but for the frontier."""
        rgb = np.array(picture, order="C")
        if self.options["False colors"]:
            palette = self.theme.colors(np.arange(len(self.theme.series)))[:, :3] * 255
            shades = np.vstack([palette * shade for shade in (1, 0.8, 0.6)]).astype(np.uint8)
            rgb = np.where(labels[..., None] > 0, shades.take(labels - 1, 0, mode="wrap"), rgb)
        if self.options["Fade free pixels"]:
            faded = picture // 2 + np.uint8(127 * to_rgb(self.theme.paper)[0])
            rgb = np.where(labels[..., None] == 0, faded, rgb)
        if self.options["Contours"]:
            gray = self.algorithm.inputs["levels"].shape[2] == 1
            rgb[borders(labels)] = ON_GRAY if gray else 255 * (picture[::8, ::8].mean() < 60)
        return rgb

    def key(self, *artists: Any) -> None:
        """Name the marks, right under the picture."""
        self.axes.legend(
            handles=artists,
            loc="upper left",
            bbox_to_anchor=(0, 0),
            ncols=len(artists),
            handlelength=1.3,
            handletextpad=0.3,
            columnspacing=0.8,
            borderpad=0,
            borderaxespad=0.5,
        )


class RegionsPanel(GrowthPanel):
    title = "Regions (click to plant a seed)"

    def build(self) -> None:
        axes, theme, self.map = self.axes, self.theme, ImageMap(self.algorithm, 340)
        self.raster = self.live(Raster(axes, self.map.picture))
        height, width = self.map.valid.shape
        size = np.clip(0.72 * min(self.size[0] / width, self.size[1] / height), 1.5, 5)
        self.frontier = self.live(dots(axes, theme.runner_up, size, "s"))
        self.seed = self.live(dots(axes, theme.signal, 12, "*", label="seed", **RIM))
        self.pixel = self.live(dots(axes, theme.winner, 7, label="v", **RIM))
        self.key(self.seed, dots(axes, theme.runner_up, 5, "s", label="frontier"), self.pixel)

    def update(self, state: Any) -> None:
        self.raster.pixels = self.painted(self.map.picture, self.map.sample(state.labels))
        place(self.frontier, self.map.spots(state.frontier if self.options["Frontier"] else None))
        place(self.seed, self.map.spots(state.seed_pixel))
        place(self.pixel, self.map.spots(state.pixel))

    def click(self, point: Point, tool: str) -> str | None:
        pixel = self.map.pixel(point)
        if not self.map.valid[pixel]:
            return "This pixel has no data."
        self.algorithm.plant(pixel)  # type: ignore[attr-defined]
        return None


class CloseUpPanel(GrowthPanel):
    title = "Around the pixel v"

    def build(self) -> None:
        axes, theme, live = self.axes, self.theme, self.live
        self.raster = live(Raster(axes, np.zeros(((2 * REACH + 1) * CELL,) * 2 + (3,), np.uint8)))
        self.frontier = live(dots(axes, theme.runner_up, 5, "s", **RIM))
        self.asked = live(ring(axes, theme.ink, 9, label="asked"))
        self.joined = live(dots(axes, theme.signal, 9, "P", label="yes", **RIM))
        self.refused = live(dots(axes, theme.selected, 9, "X", label="no", **RIM))
        self.pixel = live(dots(axes, theme.winner, 9, **RIM))
        self.key(self.asked, self.joined, self.refused)

    def update(self, state: Any) -> None:
        shape = state.labels.shape
        center = np.array(state.pixel or state.seed_pixel or np.floor_divide(shape, 2))
        rows, columns = center[:, None] + np.arange(-REACH, REACH + 1).repeat(CELL)
        window = np.ix_(rows.clip(0, shape[0] - 1), columns.clip(0, shape[1] - 1))
        inside = (window[0] == rows[:, None]) & (window[1] == columns)
        labels = np.where(inside, state.labels[window], -1)
        picture = colors_of(self.algorithm.inputs["levels"][window])
        picture[labels < 0] = np.multiply(to_rgb(self.theme.paper), 255)
        self.raster.pixels = self.painted(picture, labels)

        def spots(pixels: np.ndarray) -> np.ndarray:
            return ((pixels - center + REACH + 0.5) * CELL - 0.5)[..., ::-1]

        near = np.abs(state.frontier - center).max(axis=1) <= REACH
        place(self.frontier, spots(state.frontier[near & self.options["Frontier"]]))
        place(self.pixel, spots(center) if state.pixel else [])
        judged = state.accepted is not None
        place(self.asked, [] if judged else spots(state.neighbors))
        place(self.joined, spots(state.neighbors[state.accepted]) if judged else [])
        place(self.refused, spots(state.neighbors[~state.accepted]) if judged else [])
