"""The view of an algorithm written in plain Python."""

from typing import Any

from ..algorithms.custom import Workspace
from ..algorithms.memory import copy_of
from .curves import CurvePanel
from .network import NetworkPanel
from .panel import Layout
from .scene import Scene
from .space import SpacePanel


class FreehandPanel(SpacePanel):
    """The data, and over it whatever the algorithm's ``draw(self, axes)`` adds."""

    title = "The data"

    def build(self) -> None:
        super().build()
        self.axes.set_autoscale_on(False)
        self._drawn: list[Any] = []

    def update(self, state: Any) -> None:
        super().update(state)
        for artist in self._drawn:
            self.artists.remove(artist)
            artist.remove()
        self._drawn, cls = [], type(self.algorithm)
        if hasattr(cls, "draw") and not hasattr(cls.draw, "pseudocode"):
            before = set(self.axes.get_children())
            self.axes.set_prop_cycle(color=self.theme.series)
            memory = copy_of(self.algorithm.memory)  # Drawing cannot disturb the run.
            try:
                cls.draw(Workspace(cls, memory, self.algorithm.settings, 0), self.axes)
            finally:
                self._drawn = [self.live(x) for x in self.axes.get_children() if x not in before]


class FreehandNetworkPanel(FreehandPanel, NetworkPanel):
    pass


def layout(scene: Scene) -> Layout:
    main = FreehandNetworkPanel if hasattr(scene.state, "prototypes") else FreehandPanel
    curves = [CurvePanel(scene, name) for name in scene.algorithm.curve_names[:2]]
    return Layout([main(scene), *curves])
