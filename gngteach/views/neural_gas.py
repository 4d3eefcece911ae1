"""The neural gas: the network, and how hard the signal pulls on each rank."""

from typing import Any

import numpy as np

from .curves import CurvePanel
from .hebbian import BarPanel, CompetitionPanel
from .panel import Layout
from .scene import Scene


class GasPanel(CompetitionPanel):
    """A halo around each unit shows its h."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.layers = {**self.layers, "Pull": True}

    def build(self) -> None:
        super().build()
        halos = self.axes.scatter([], [], color=self.theme.signal, alpha=0.25, linewidths=0)
        self.halos = self.live(halos)

    def update(self, state: Any) -> None:
        super().update(state)
        pulled = (state.neighborhood > 0.02) & self.options["Pull"]
        self.halos.set_offsets(self.spots[pulled])
        self.halos.set_sizes(6 * self.units.get_sizes()[0] * (0.2 + state.neighborhood[pulled]))


class RankPanel(BarPanel):
    title = "Pull h on each rank"

    def build(self) -> None:
        super().build()
        self.axes.set_xlabel("rank (0 is the winner)")
        self.bars.set_color(self.theme.signal)

    def update(self, state: Any) -> None:
        self.show(np.exp(-np.arange(len(state.ranks)) / state.sigma), 1)


def layout(scene: Scene) -> Layout:
    return Layout([GasPanel(scene), CurvePanel(scene, "squared error", log=True), RankPanel(scene)])
