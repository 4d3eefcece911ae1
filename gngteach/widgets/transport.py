"""The player's buttons, speed, readout and timeline."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import ipywidgets as ipw
import numpy as np

from . import markup
from .app import button, on_change, styled
from .clock import SPEEDS

if TYPE_CHECKING:
    from .player import Player

MARKS_EVERY_SECONDS = 0.3


class Transport(ipw.VBox):
    def __init__(self, player: "Player") -> None:
        self.player, self._showing, self._marked = player, False, 0.0
        actions: list[tuple[str, str, str, Callable[[], Any]]] = [
            ("play", "Play", "Play (space)", player.play),
            ("play", "Pause", "Pause (space)", player.pause),
            ("step", "Back", "Undo one iteration (←)", player.back),
            ("step", "Step", "Run to the end of the iteration (→)", player.step),
            ("line", "Undo line", "Undo one line of the pseudocode (↑)", player.undo_line),
            ("line", "Next line", "Run one line of the pseudocode (↓)", player.substep),
            ("event", "◂ Event", "To the previous event (Shift ←)", player.previous_event),
            ("event", "Event ▸", "To the next event (Shift →)", player.next_event),
            ("reset", "Reset", "Start again with these parameters, without edits", player.reset),
        ]
        self.buttons: dict[str, ipw.Button] = {}
        for index, (control, label, tooltip, action) in enumerate(actions):
            self.buttons[label] = widget = button(label, tooltip, player.guarded(action))
            self._offer(styled(widget, *["gap"] * (index > 0 and index % 2 == 0)), control)
        self.speed = ipw.Dropdown(options=[(str(x), x) for x in SPEEDS], description="Speed")
        self.speed.tooltip = "How fast Play goes"
        self.readout, self.status = styled(ipw.HTML(), "readout"), styled(ipw.HTML(), "status")
        self.timeline = ipw.IntSlider(description="Timeline", readout=False)
        self.timeline.tooltip = "Drag to any iteration, backward or forward"
        self.marks = styled(ipw.HTML(), "marks")
        on_change(styled(self.timeline, "timeline"), self._scrubbed)
        row = [*self.buttons.values(), self._offer(styled(self.speed, "gap"), "speed")]
        track = self._offer(styled(ipw.VBox([self.timeline, self.marks]), "track"), "timeline")
        counter = styled(ipw.VBox([self.readout, self.status]), "counter")
        super().__init__([styled(ipw.HBox(row), "transport"), ipw.HBox([track, counter])])

    def show(self) -> None:
        """Follow the runs."""
        runs, playing = self.player.runs, self.player.playing
        (iteration, cursor), span = runs.lead.position, runs.span
        self.readout.value = f"Iteration {iteration:,}"
        self.status.value = (
            f"and line {cursor} of the next" if cursor else "finished" * runs.finished
        )
        self.buttons["Play"].button_style = "" if playing else "primary"
        self.buttons["Pause"].button_style = "primary" if playing else ""
        self._showing = True
        try:
            self.timeline.max = span
            self.timeline.value = iteration
        finally:
            self._showing = False
        if not playing or time.perf_counter() - self._marked > MARKS_EVERY_SECONDS:
            self._marked = time.perf_counter()
            own = np.array([x.position[0] for run in runs.algorithms for x in run.actions])
            marks = runs.event_marks() | {"your changes": own[own > 0]}
            self.marks.value = markup.event_marks(marks, span)

    def _offer(self, widget: Any, control: str) -> Any:
        widget.layout.display = None if control in self.player.controls else "none"
        return widget

    def _scrubbed(self, iteration: int) -> None:
        if not self._showing:
            self.player.guarded(self.player.seek)(iteration)
