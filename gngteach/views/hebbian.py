"""Competitive learning: the network, its dead units, and how evenly the units share the data."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from .curves import CurvePanel, round_up
from .marks import dots, place, strokes
from .network import NetworkPanel
from .panel import Layout, Panel
from .scene import Scene
from .space import sample


def hits(scene: Scene) -> np.ndarray:
    """How many of the points on show each unit wins."""
    algorithm: Any = scene.algorithm
    return scene.derived("hits", lambda: algorithm.hits(sample(algorithm.points)))


class CompetitionPanel(NetworkPanel):
    """A network whose dead units, those that win no point, are crossed out."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.layers = {**self.layers, "Dead units": True}

    def build(self) -> None:
        self.dead = dots(self.axes, self.theme.ink, 7, "x", markeredgewidth=0.9, label="dead")
        super().build()
        self.live(self.dead).set_zorder(3.5)

    def legend(self, *artists: Any) -> None:
        super().legend(*(artists[1:] if self.size[0] < 300 else artists), self.dead)

    def update(self, state: Any) -> None:
        super().update(state)
        place(self.dead, self.spots[hits(self.scene) == 0] if self.options["Dead units"] else [])


class BarPanel(Panel):
    """A bar for each unit, drawn as one line."""

    def build(self) -> None:
        self.axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
        self.axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        (line,) = self.axes.plot([], [], color=self.theme.unit, solid_capstyle="butt")
        self.bars = self.live(line)

    def show(self, values: np.ndarray, top: float) -> None:
        x = np.arange(len(values))
        place(self.bars, strokes(np.transpose([[x, x], [0 * values, values]])))
        self.bars.set_linewidth(max(0.5, 0.55 * self.size[0] / len(values)))
        self.axes.set(xlim=(-0.8, len(values) - 0.2), ylim=(0, top))


class SharePanel(BarPanel):
    title = "Points won, %"

    def build(self) -> None:
        super().build()
        self.axes.set_xlabel("units, busiest first")
        self.dead = dots(self.axes, self.theme.ink, 4, "x", markeredgewidth=0.8, clip_on=False)
        self.live(self.dead)

    def update(self, state: Any) -> None:
        counts = np.sort(hits(self.scene))[::-1]
        shares = 100 * counts / counts.sum()
        self.show(shares, min(100, round_up(max(shares[0], 250 / len(shares)))))
        dead = np.flatnonzero(counts == 0)
        self.dead.set_data(dead, 0 * dead)


def layout(scene: Scene) -> Layout:
    error = CurvePanel(scene, "squared error", log=True)
    return Layout([CompetitionPanel(scene), error, SharePanel(scene)])
