"""The player: step, rewind, change and compare any algorithm in a notebook."""

import html
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as ipw
from IPython import get_ipython

from ..algorithms.base import Algorithm
from ..algorithms.parameters import Parameter, whole_number
from ..views.export import captioned
from ..views.lockstep import Lockstep
from ..views.picture import NOTEBOOK_SCALE, encode, image_bundle
from ..views.scene import Scene, scenes_of
from ..views.view import WIDTH, Layers, View
from .app import App, on_change, replace_children, styled
from .clock import FRAME_SECONDS, SPEEDS, Clock, Speed, usual_speed
from .screen import Screen, page_look
from .side import TABS, Side
from .transport import Transport

CONTROLS = ("play", "step", "line", "event", "reset", "speed", "timeline", *TABS, "compare")
WORK_SECONDS = 0.012  # How long one frame may spend on running the algorithms.


class Player(App):
    """Play an algorithm, the result of ``segment``, or up to three of them on one timeline.

    The player moves the algorithm itself, so later cells see where it stopped. Later runs are
    first brought to the iteration of the first.

    ``controls`` names the controls to show, out of ``CONTROLS``. ``parameters`` names the
    parameters that get a slider. ``layers`` lists layers to turn on, or maps the names in the
    Explore tab to their values. ``speed`` is in iterations a second, or ``"line"``. ``tool`` is
    what a click does at first. ``theme`` is ``"light"`` or ``"dark"``; by default it follows
    JupyterLab's.
    """

    _shell: Any = None

    def __init__(
        self,
        *subjects: Any,
        controls: Collection[str] = CONTROLS,
        parameters: Collection[str] | None = None,
        layers: Layers = None,
        speed: float | str | None = None,
        tool: str | None = None,
        theme: str | None = None,
    ) -> None:
        if not subjects:
            raise TypeError("Player needs an algorithm, such as Player(GrowingNeuralGas(points)).")
        pipelines = [scenes_of(subject) for subject in subjects]
        self.stages = pipelines[0] if len(subjects) == 1 else []
        scenes = [pipeline[0] for pipeline in pipelines]
        known = [name for x in self.stages or scenes for name in x.algorithm.parameters()]
        self.controls = _among("controls", controls, CONTROLS)
        self._parameters = None if parameters is None else _among("parameters", parameters, known)
        pace, view = _speed(speed), View(scenes, layers, theme or "light")
        _among("tool", [tool] if tool else [], view.tools)

        super().__init__()
        self._follows_page, self._scale, self._owed = theme is None, 1.0, 0.0
        self.on_rest: Callable[[], Any] = lambda: None  #: Called after each frame while paused.
        self._by_line, self._drawn = False, None
        self._remark = self._said = ""  # What the next frame will say, and what the last one did.
        self.clock = Clock(self.guarded(self._tick), self._congested, self.guarded(self.pause))
        self.screen = Screen(self._hear, "The state of the algorithm, explained in the text below")
        self.words = styled(ipw.HTML(), "words")
        self.transport = Transport(self)
        self._stage = styled(ipw.HBox([self.screen]), "stage")
        self.children = (
            *self._stage_chooser(),
            self.transport,
            self._stage,
            self.words,
            self.notice,
        )
        self._present(view, pace)
        self.side.tool.value = tool or view.tools[0]
        if shell := get_ipython():
            shell.events.register("post_run_cell", self._catch_up)
            self._shell = shell

    @property
    def algorithms(self) -> list[Algorithm[Any]]:
        """The runs on the screen."""
        return list(self.runs.algorithms)

    @property
    def playing(self) -> bool:
        return self.clock.running

    def play(self) -> None:
        """Play up to the finish. A finished run goes on past its budget, or else starts over."""
        with self.lock:
            if not self.playing:
                if self.runs.converged:
                    self.runs.seek(0)
                # Half a frame in hand keeps the timer's jitter from dropping frames.
                spare = min(self.transport.speed.value.rate * FRAME_SECONDS, 1) / 2
                self._overtime, self._owed = self.runs.finished, 1 + spare
                self.screen.seen = self.screen.serial
                self.clock.start()

    def pause(self) -> None:
        self._move(lambda: None, self._by_line)

    def step(self) -> None:
        """Run to the end of the iteration."""
        self._move(self.runs.step)

    def back(self) -> None:
        """Undo one iteration."""
        self._move(self.runs.back)

    def substep(self) -> None:
        """Run one line."""
        self._move(self.runs.substep, by_line=True)

    def undo_line(self) -> None:
        self._move(self.runs.undo_line, by_line=True)

    def seek(self, iteration: int) -> None:
        self._move(lambda: self.runs.seek(whole_number("iteration", iteration)))

    def next_event(self) -> None:
        self._jump(self.runs.next_event, "ahead")

    def previous_event(self) -> None:
        self._jump(self.runs.previous_event, "before this point")

    def reset(self) -> None:
        """Start again with the present parameters, forgetting the timeline."""
        self._move(lambda: [algorithm.restart() for algorithm in self.algorithms])

    def change(self, algorithm: Algorithm[Any], name: str, value: Any) -> None:
        """Change a parameter from here on or, if it shapes the start of a run, start again."""
        with self.lock:
            if algorithm.parameters()[name].live:
                algorithm.set(**{name: value})
            else:
                algorithm.restart(**{name: value})
                self.runs.seek(0)
                self._present(View(self.view.scenes, theme=self.view.theme))
            self.refresh()

    def fork(self) -> None:
        """Put a twin beside the run, for its parameters to be changed."""
        scene = self.view.scenes[0]
        self.load([scene, Scene(scene.algorithm.fork(), scene.pixels)])

    def unfork(self) -> None:
        """Keep only the first run."""
        self.load(self.view.scenes[:1])

    def load(self, scenes: Sequence[Scene], speed: Speed | None = None) -> None:
        """Show other runs, keeping the layers and the open tab."""
        with self.lock:
            self.clock.stop()
            self._present(View(scenes, theme=self.view.theme), speed)

    def refresh(self, *, moving: bool = False) -> None:
        """Show the algorithms as they are now."""
        with self.lock, self.runs.locked():
            self.view.update()
            self.screen.show(self.view.render(self._scale), moving=moving or self.playing)
            self.side.show()
            self.transport.show()
            self.words.value = html.escape(self._remark) or self._explanation()
            self._drawn, self._said, self._remark = self._fingerprint(), self._remark, ""
            if not self.playing:
                self.on_rest()

    def say(self, text: str) -> None:
        """Refresh, with a text in the place of the explanation."""
        self._remark = text
        self.refresh()

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The present frame. Stored lessons set ``GNGTEACH_STILLS=end``, so that a reader who
        cannot press Play sees where a fresh run would lead."""
        with self.lock:
            view, runs = self.view, self.runs
            if os.environ.get("GNGTEACH_STILLS") == "end" and runs.lead.position == (0, 0):
                twins = [Scene(scene.algorithm.fork(), scene.pixels) for scene in view.scenes]
                runs = Lockstep([twin.algorithm for twin in twins])
                with suppress(Exception):  # A learner's faulty rule ends the run early.
                    runs.seek(runs.finish or self.runs.span)
                view = View(twins, view.options, view.theme)
            text = f"Iteration {runs.iteration:,}. Run this cell to get the controls."
            picture = captioned(view.render(NOTEBOOK_SCALE), text, view.theme)
        return image_bundle(encode(picture, "png"), WIDTH, repr(self))

    def failed(self, error: Exception) -> None:
        self.clock.stop()
        super().failed(error)
        with suppress(Exception):  # The fault may lie in the drawing itself.
            self.refresh()
        self.transport.show()
        self.side.sliders.show(self.side.scene.algorithm.settings._asdict())

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            self.clock.stop()
            if self._shell:
                self._shell.events.unregister("post_run_cell", self._catch_up)
            super().close()

    def __repr__(self) -> str:
        if self.comm is None:
            return "<Player, closed>"
        names = " and ".join(type(algorithm).__name__ for algorithm in self.algorithms)
        return f"<Player of {names}>"

    def _present(self, view: View, speed: Speed | None = None) -> None:
        old = getattr(self, "side", None)
        if old is not None:
            kept = {n: x for n, x in old.view.options.items() if x in view.choices.get(n, (0, 1))}
            view.configure({name: x for name, x in kept.items() if name in view.options})
        self.view = view
        # A line for each run and one to spare, so that the page below seldom shifts.
        self.words.layout.min_height = f"{28 + 20 * len(view.scenes)}px"
        self.runs = Lockstep([scene.algorithm for scene in view.scenes], view.layout.length)
        if speed or old is None or type(old.scene.algorithm) is not type(self.algorithms[0]):
            self.transport.speed.value = speed or usual_speed(self.runs.span)
        for name in ("◂ Event", "Event ▸"):
            self.transport.buttons[name].disabled = not self.runs.event_marks()
        self.side = Side(self, self._parameters)
        if old is not None:
            self.side.selected_index = old.selected_index
            self.side.tool.value = old.tool.value if old.tool.value in view.tools else view.tools[0]
        replace_children(self._stage, [self.screen, self.side])
        self.refresh()

    def _stage_chooser(self) -> list[Any]:
        if len(self.stages) < 2:
            return []
        names = [(f"{index + 1}. {scene.name}", index) for index, scene in enumerate(self.stages)]
        chooser = ipw.Dropdown(description="Stage", options=names, layout={"width": "max-content"})
        chooser.tooltip = "Each stage starts from what the earlier ones gave in segment()"
        return [on_change(chooser, self.guarded(lambda index: self.load([self.stages[index]])))]

    def _move(self, action: Callable[[], Any], by_line: bool = False) -> None:
        with self.lock, self.runs.locked():
            self.clock.stop()
            self._by_line = by_line
            action()
            self.refresh()

    def _jump(self, find: Callable[[Sequence[str]], bool], where: str) -> None:
        names = (
            self.side.event.options[1:] if not self.side.event.index else [self.side.event.value]
        )

        def jump() -> None:
            if not find(names):
                self._remark = f"There is no such event {where}."

        self._move(jump)

    def _congested(self) -> bool:
        return self.screen.congested

    def _tick(self, seconds: float) -> None:
        speed, runs = self.transport.speed.value, self.runs
        due, self._owed = divmod(self._owed + speed.rate * seconds, 1)
        if not due or not self.playing:
            return
        with runs.locked():
            self._by_line = speed.by_line
            if speed.by_line:
                runs.substep()
            else:
                target = runs.iteration + int(due)
                runs.seek(
                    target if self._overtime else min(target, runs.finish or target), WORK_SECONDS
                )
            if runs.converged or (runs.finished and not self._overtime):
                self.clock.stop()
            self.refresh()

    def _explanation(self) -> str:
        scenes = self.view.scenes
        texts = [x.state.explanation if self._by_line else x.algorithm.summary for x in scenes]
        if len(set(texts)) == 1:
            return html.escape(texts[0])
        return "<br>".join(
            f"<b>{x}</b> {html.escape(t)}" for x, t in zip("ABC", texts, strict=False)
        )

    def _hear(self, message: dict[str, Any]) -> None:
        if message["kind"] == "display":
            scale, theme = page_look(message, WIDTH)
            theme = theme if self._follows_page else self.view.theme
            if (scale, theme) != (self._scale, self.view.theme):
                self.guarded(self._fit)(scale, theme)
        elif message["kind"] == "key":
            self.guarded(self._press)(message["key"], message["shift"])
        else:
            self.guarded(self._point)(message)

    def _fit(self, scale: float, theme: str) -> None:
        self._scale = scale
        if theme != self.view.theme:
            self.view.configure({}, theme)
        self.say(self._said)

    def _press(self, key: str, shift: bool) -> None:
        if key == "Escape":
            self.view.unselect()
            return self.refresh()
        keys: dict[str, tuple[str, Callable[[], None]]] = {
            " ": ("play", self.pause if self.playing else self.play),
            "ArrowLeft": ("event", self.previous_event) if shift else ("step", self.back),
            "ArrowRight": ("event", self.next_event) if shift else ("step", self.step),
            "ArrowUp": ("line", self.undo_line),
            "ArrowDown": ("line", self.substep),
            "Home": ("timeline", lambda: self.seek(0)),
            "End": ("timeline", lambda: self.seek(self.runs.span)),
        }
        control, action = keys[key]
        if control in self.controls:
            action()

    def _point(self, message: dict[str, Any]) -> None:
        tool = self.side.tool.value
        with self.runs.locked():
            self.view.update()
            if message["kind"] == "click":
                self._remark = self.view.click(message["start"], tool) or ""
                if self._remark and self.view.has_selection:
                    self._remark += " Esc clears the selection."
            else:
                self.view.drag(message["start"], message["end"], message["done"], tool)
            if self._remark or message["kind"] == "drag":
                self.clock.stop()
            if self._fingerprint() != self._drawn:
                self._by_line = False
                if len({algorithm.iteration for algorithm in self.algorithms}) > 1:
                    self.runs.seek(self.runs.iteration)
            self.refresh(moving=not message["done"])

    def _fingerprint(self) -> Any:
        return [(algorithm.position, algorithm.revision) for algorithm in self.algorithms]

    def _catch_up(self, result: Any) -> None:
        """Follow a cell that has moved one of the algorithms."""
        if self._fingerprint() != self._drawn:
            self._by_line = False
            self.guarded(self.refresh)()


def _among(argument: str, given: Collection[str], known: Sequence[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"{argument} has no {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return names


def _speed(speed: float | str | None) -> Speed | None:
    if speed is None or speed == "line":
        return SPEEDS[0] if speed else None
    rate = Parameter("", 0.01, name='speed (iterations a second, or "line")').check(speed)
    return min(SPEEDS[2:], key=lambda known: max(known.rate / rate, rate / known.rate))
