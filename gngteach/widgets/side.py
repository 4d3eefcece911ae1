"""The tabs beside the player's picture: pseudocode, source, parameters, and ways to explore."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as ipw

from . import markup
from .app import button, close_all, on_change, replace_children, styled
from .sliders import Sliders

if TYPE_CHECKING:
    from .player import Player

TABS = ("pseudocode", "source", "parameters", "explore")
KEYS = (
    "Keys, after a click on the picture: space plays and pauses, ← and → move by an iteration, "
    "↑ and ↓ by a line, and Shift with ← or → by an event. Esc clears a selection."
)


class Side(ipw.Tab):
    """Built for one view. Among several runs, the tabs are about the last unless one is chosen."""

    def __init__(self, player: "Player", parameters: Collection[str] | None) -> None:
        self.player, self.view, self._wanted = player, player.view, parameters
        self.scene = self.view.scenes[-1]
        self.code, self.source, self._holder = ipw.HTML(), ipw.HTML(), ipw.VBox()
        self.tool = ipw.Dropdown(
            description="A click will", options=self.view.tools, tooltip="What a click does"
        )
        self.event = ipw.Dropdown(
            description="Jump between",
            options=["all events", *player.runs.event_marks()],
            tooltip="Which events the event buttons stop at",
        )
        pages = self.code, self.source, self._parameters_page(), self._explore_page()
        self._hidden = [
            page for n, page in zip(TABS, pages, strict=True) if n not in player.controls
        ]
        super().__init__(
            [page for page in pages if page not in self._hidden],
            titles=[name.capitalize() for name in TABS if name in player.controls],
        )
        styled(self, "side")
        self.layout.display = None if self.children else "none"
        self._choose(len(self.view.scenes) - 1)

    def show(self) -> None:
        """Follow the scene's latest snapshot."""
        algorithm, line = self.scene.algorithm, self.scene.state.line
        self.code.value = markup.pseudocode(algorithm, line) + self._whose
        self.source.value = markup.source(algorithm, line)
        self.sliders.show(algorithm.settings._asdict())

    def close(self) -> None:
        while getattr(self, "_hidden", None):
            close_all(self._hidden.pop())
        super().close()

    def _choose(self, index: int) -> None:
        self.scene = self.view.scenes[index]
        whose = f'<p class="gng-help">Run {"ABC"[index]}. Choose another under Parameters.</p>'
        several = len(self.view.scenes) > 1 and "parameters" in self.player.controls
        self._whose = whose * several
        algorithm, wanted = self.scene.algorithm, self._wanted
        shown = [
            p for name, p in algorithm.parameters().items() if wanted is None or name in wanted
        ]
        change = self.player.guarded(partial(self.player.change, algorithm))
        self.sliders = Sliders(shown, algorithm.settings._asdict(), change)
        replace_children(self._holder, [self.sliders])
        self.show()

    def _parameters_page(self) -> ipw.VBox:
        player, count = self.player, len(self.view.scenes)
        row: list[Any] = []
        if count > 1:
            runs = [(f"run {'ABC'[index]}", index) for index in range(count)]
            chooser = ipw.Dropdown(description="Change", options=runs, value=count - 1)
            chooser.tooltip = "The run that these tabs are about"
            row.append(on_change(chooser, player.guarded(self._choose)))
        if "compare" in player.controls and count > 1:
            row.append(button("Keep only A", "Close the other runs", player.guarded(player.unfork)))
        elif "compare" in player.controls:
            tip = "Add a twin with the same past and the same samples. Then change its parameters."
            row.append(button("Fork and compare", tip, player.guarded(player.fork)))
        return ipw.VBox([styled(ipw.HBox(row), "row"), self._holder])

    def _explore_page(self) -> ipw.VBox:
        view = self.view
        boxes = [ipw.Checkbox(description=name, indent=False) for name in view.layers]
        lists = [ipw.Dropdown(description=name, options=x) for name, x in view.choices.items()]
        for control in boxes + lists:
            name = control.description
            control.value, control.tooltip = view.options[name], f"What the picture shows: {name}"
            on_change(control, self.player.guarded(partial(self._set_option, name)))
        self.options = {control.description: control for control in boxes + lists}
        drags = any(hasattr(scene.algorithm, "move_unit") for scene in view.scenes)
        hint = f'<p class="gng-help">{"Drag a unit to move it. " * drags}{KEYS}</p>'
        menus = styled(ipw.VBox([self.tool, self.event, *lists]), "sliders")
        return ipw.VBox([menus, styled(ipw.Box(boxes), "layers"), ipw.HTML(hint)])

    def _set_option(self, name: str, value: Any) -> None:
        self.view.configure({name: value})
        self.player.refresh()
