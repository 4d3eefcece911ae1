"""Any learner on any data."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as ipw

from .. import datasets
from ..algorithms.catalog import learners
from ..views.scene import Scene
from .app import App, button, on_change, styled
from .player import Player
from .recipe import Recipe, call, replay
from .sketchpad import Sketchpad
from .sliders import seed_box

DRAWN = "draw your own"


class Playground(App):
    """Choose an algorithm, data and a seed, or draw the data. ``options`` go to the player."""

    def __init__(
        self,
        algorithm: str = "GrowingNeuralGas",
        data: str = "rings",
        seed: int = 0,
        *,
        algorithms: Sequence[str] = (),
        **options: Any,
    ) -> None:
        algorithms = algorithms or list(learners())
        if algorithm not in algorithms or not set(algorithms) <= set(learners()):
            raise ValueError(
                f"algorithm must be among algorithms, out of: {', '.join(learners())}."
            )
        self.player = Player(learners()[algorithm](datasets.points(data), seed), **options)
        super().__init__()
        self.algorithm = ipw.Dropdown(description="Algorithm", options=algorithms, value=algorithm)
        names = [*datasets.DISTRIBUTIONS, DRAWN]
        self.data = ipw.Dropdown(description="Data", options=names, value=data)
        self.seed = seed_box(seed)
        self.algorithm.tooltip, self.data.tooltip = "The learner to run", "The points to learn"
        self.pad, self.recipe = Sketchpad(), Recipe()
        self._redraw = button("Draw more", "Go back to the pad", self.guarded(self._show_pad))
        self._redraw.layout.display = "none"
        use = button("Use these points", "Run the algorithm on them", self.guarded(self.start))
        clear = button("Clear", "Remove all points", self.guarded(self.pad.clear))
        self._easel = ipw.VBox([ipw.HBox([use, clear]), ipw.HBox([self.pad])])
        self._easel.layout.display = "none"
        for chooser in (self.algorithm, self.data, self.seed):
            on_change(styled(chooser, "choice"), self.guarded(self._chosen))
        row = styled(ipw.HBox([self.algorithm, self.data, self.seed, self._redraw]), "row")
        self.children = row, self.notice, self._easel, self.player, self.recipe
        self._data_code = call("gt.datasets.points", repr(data))
        self.player.on_rest = self._write_recipe
        self._write_recipe()

    def start(self) -> None:
        """Begin a new run with what is chosen."""
        if self.data.value != DRAWN:
            points = datasets.points(self.data.value)
            code = call("gt.datasets.points", repr(self.data.value))
        elif len(self.pad.points):
            points, code = self.pad.points, repr(self.pad.points.tolist())
        else:
            raise ValueError("The pad is empty. Drag across it to draw some points.")
        cls, old = learners()[self.algorithm.value], self.player.algorithms[0]
        kept = old.settings._asdict() if type(old) is cls else {}
        learner = cls(points, self.seed.value, **kept)
        self._data_code = code
        self.player.load([Scene(learner)])
        self._show(self.player)

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.player.still()

    def _chosen(self, value: Any) -> None:
        if self.data.value == DRAWN and (value == DRAWN or not len(self.pad.points)):
            self._show_pad()
        else:
            self.start()

    def _show_pad(self) -> None:
        self.player.pause()
        self._show(self._easel)

    def _show(self, part: Any) -> None:
        playing = part is self.player
        shown = {
            self._easel: not playing,
            self.player: playing,
            self.recipe: playing,
            self._redraw: playing and self.data.value == DRAWN,
        }
        for widget, visible in shown.items():
            widget.layout.display = None if visible else "none"

    def _write_recipe(self) -> None:
        runs = dict(zip(("run", "twin"), self.player.algorithms, strict=False))
        lines = [line for name, run in runs.items() for line in replay(run, name)]
        self.recipe.show(f"points = {self._data_code}", *lines, call("gt.Player", *runs))
