"""The view of k-means: the centers with their cells and trails, and the error."""

from typing import Any

import numpy as np

from .curves import CurvePanel
from .marks import place, strokes
from .network import FEW_UNITS, NetworkPanel
from .panel import Layout
from .scene import Scene


class CenterPanel(NetworkPanel):
    """Centers among their points. On one feature, the cells' walls cut through the histogram."""

    def __init__(self, scene: Scene, *on: str) -> None:
        super().__init__(scene, "Voronoi cells", *on, noun="center")
        if len(self.names) == 1:
            self.layers = {**self.layers, "Cuts": True}

    def build(self) -> None:
        super().build()
        self.trails.set(linestyle=":", linewidth=1.3, alpha=0.9)  # Unlike the cells' walls.

    def draw_data(self) -> None:
        super().draw_data()
        for cluster in self._clusters if self.clustered else ():
            cluster.set_alpha(0.35)  # Pale points let a center of the same color stand out.

    def update(self, state: Any) -> None:
        super().update(state)
        self.units.set_linewidth(1.3 if len(self.spots) <= FEW_UNITS else 0.7)
        if self.scene.pixels:  # A center has the color of the points around it, so it needs a rim.
            dark = self.scene.pixels.to_color(state.prototypes).mean(axis=1) < 0.3
            self.units.set_edgecolor(np.where(dark, "white", "black").tolist())
        elif len(self.names) == 1:
            self.units.set_facecolor(self.theme.colors(np.arange(len(self.spots))))  # type: ignore[arg-type]
        if "Cuts" in self.shown:
            levels, (low, high) = np.unique(self.spots[:, 0]), self.axes.get_ylim()
            cuts = (levels[1:] + levels[:-1]) / 2
            place(self.walls, strokes([[(cut, low), (cut, high)] for cut in cuts]))


def layout(scene: Scene) -> Layout:
    curves = [CurvePanel(scene, name) for name in scene.algorithm.curve_names]
    curves[1].title = "Points that switched"
    return Layout([CenterPanel(scene, *["Trails"] * (not scene.pixels)), *curves], length=20)
