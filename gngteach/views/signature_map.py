"""A map of signatures: each image's thumbnail sits in the cell of its winner."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from ..algorithms.state import counted, listing
from ..recognition.framing import fitted
from ..recognition.signature_map import MOST_IN_A_CELL, TILE
from .curves import CurvePanel
from .marks import Raster, place, strokes
from .panel import Layout, Panel, Point
from .scene import Scene

MAP_PIXELS = 520
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def winners(scene: Scene) -> np.ndarray:
    algorithm: Any = scene.algorithm
    return scene.derived("winners", lambda: algorithm.match().winners)


class CellsPanel(Panel):
    """The grid. A crowded cell shows its first nine images."""

    title = "Each image in the cell of its winner"
    margins = (10, 24, 6, 24)
    layers = {"Neighborhood": True}

    def build(self) -> None:
        axes, theme = self.axes, self.theme
        self.rows, self.columns = self.algorithm.settings.shape
        self.cell = max(5, min(2 * TILE, MAP_PIXELS // max(self.rows, self.columns)))
        self.tiles = {
            across: [
                fitted(x, (self.cell - 2) // across) for x in self.algorithm.inputs["thumbnails"]
            ]
            for across in (1, 2, 3)
        }
        size = self.rows * self.cell, self.columns * self.cell
        self.raster = self.live(Raster(axes, np.zeros((*size, 3), np.uint8), smooth=True))
        frames = {
            "more than five": theme.ink,
            "winner": theme.winner,
            "selected": theme.selected,
        }
        self.frames = [
            self.live(axes.plot([], [], color=color, linewidth=1.8, clip_on=False)[0])
            for color in frames.values()
        ]
        keys = [Patch(edgecolor=color, fill=False, label=name) for name, color in frames.items()]
        keys.append(Patch(color=theme.unit, alpha=0.5, linewidth=0, label="h"))
        axes.legend(
            handles=keys,
            ncols=4,
            loc="upper left",
            bbox_to_anchor=(0, -0.01),
            borderaxespad=0,
            handlelength=0.8,
            columnspacing=1,
        )

    def update(self, state: Any) -> None:
        homes, cell = winners(self.scene), self.cell
        glow = state.neighborhood.reshape(self.rows, -1, 1) * 0.5 * self.options["Neighborhood"]
        shades = (1 - glow) * to_rgb(self.theme.paper) + glow * to_rgb(self.theme.unit)
        pixels = (255 * shades).astype(np.uint8).repeat(cell, axis=1).repeat(cell, axis=0)
        pixels[::cell] = pixels[:, ::cell] = pixels[-1] = pixels[:, -1] = np.multiply(
            to_rgb(self.theme.rule), 255
        )
        for unit in np.unique(homes):
            members = np.flatnonzero(homes == unit)[:9]
            across = math.ceil(math.sqrt(len(members)))
            row, column = divmod(unit, self.columns)
            fill(pixels[row * cell + 2 :, column * cell + 2 :], self.tiles[across], members, across)
        self.raster.pixels = pixels
        crowded = np.flatnonzero(np.bincount(homes) > MOST_IN_A_CELL)
        marked: list[Any] = [crowded, [state.winner], [self.scene.selected]]
        for frame, units in zip(self.frames, marked, strict=True):
            corners = [divmod(unit, self.columns)[::-1] for unit in units if unit is not None]
            place(frame, strokes([(SQUARE + corner) * cell for corner in corners]))

    def click(self, point: Point, tool: str) -> str | None:
        column, row = np.clip(
            np.floor_divide(point, self.cell), 0, (self.columns - 1, self.rows - 1)
        ).astype(int)
        self.scene.selected = unit = int(row * self.columns + column)
        names = self.algorithm.inputs["names"][winners(self.scene) == unit]
        short = [name.rpartition("/")[2] for name in names]
        return f"Row {row}, column {column} holds {listing(short, 4) or 'no image'}."


class ResidentsPanel(Panel):
    """A close look at the selected cell, or else at the fullest."""

    margins = (12, 24, 12, 6)
    ACROSS, DOWN = 5, 4

    def build(self) -> None:
        self.blank = np.empty((self.DOWN * TILE, self.ACROSS * TILE, 3), np.uint8)
        self.blank[:] = np.multiply(to_rgb(self.theme.paper), 255)
        self.raster = self.live(Raster(self.axes, self.blank, smooth=True))
        self.heading = self.live(
            self.axes.text(0, 1.035, "", transform=self.axes.transAxes, size=9)
        )

    def update(self, state: Any) -> None:
        homes, selected = winners(self.scene), self.scene.selected
        members = np.flatnonzero(
            homes == (np.bincount(homes).argmax() if selected is None else selected)
        )
        self.raster.pixels = self.blank.copy()
        shown = members[: self.ACROSS * self.DOWN]
        fill(self.raster.pixels, self.algorithm.inputs["thumbnails"], shown, self.ACROSS)
        which = "Fullest" if selected is None else "Selected"
        whole = len(shown) == len(members)
        count = counted(len(members), "image") if whole else f"{len(shown)} of its {len(members)}"
        self.heading.set_text(f"{which} cell: {count}")


def fill(pixels: np.ndarray, tiles: Any, members: np.ndarray, across: int) -> None:
    """Lay the members' square tiles in rows, from the top left."""
    for index, member in enumerate(members):
        side = len(tiles[member])
        top, left = index // across * side, index % across * side
        pixels[top : top + side, left : left + side] = tiles[member]


def layout(scene: Scene) -> Layout:
    error = CurvePanel(scene, scene.algorithm.curve_names[0])
    return Layout([CellsPanel(scene), ResidentsPanel(scene), error])
