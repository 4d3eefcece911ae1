"""The growing grid: the mesh in the data, and the wins that decide where it grows."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator

from .curves import CurvePanel
from .inspection import select_unit
from .marks import Raster, pixel_at, place, ring
from .network import NetworkPanel
from .panel import Layout, Panel, Point
from .scene import Scene


class WinPanel(Panel):
    """The grid as a table. The stronger a cell's color, the more signals its unit has won."""

    title = "Wins on the grid"

    def build(self) -> None:
        axes = self.axes
        self.raster = self.live(Raster(axes, np.zeros((2, 2, 3), np.uint8)))
        axes.set_axis_on()
        axes.set(aspect="auto", xlabel="column", ylabel="row")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        self.busiest = self.live(ring(axes, self.theme.runner_up, 7, "D", label="most"))
        self.legend(self.busiest)

    def update(self, state: Any) -> None:
        rows, columns = state.shape
        paper, full = np.array([to_rgb(self.theme.paper), to_rgb(self.theme.unit)])
        strength = 0.08 + 0.92 * state.wins.reshape(rows, columns, 1) / max(state.wins.max(), 1)
        self.raster.pixels = np.rint(255 * (paper + strength * (full - paper))).astype(np.uint8)
        self.axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
        place(self.busiest, divmod(state.wins.argmax(), columns)[::-1] if state.wins.any() else [])

    def click(self, point: Point, tool: str) -> str | None:
        state = self.scene.state
        unit = int(np.ravel_multi_index(pixel_at(point, state.shape), state.shape))
        return f"{select_unit(self.scene, unit)} Wins since the last insertion: {state.wins[unit]}."


def layout(scene: Scene) -> Layout:
    error = CurvePanel(scene, "squared error", log=True)
    return Layout([NetworkPanel(scene), error, WinPanel(scene)])
