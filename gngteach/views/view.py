"""The figure of one or several runs. Live frames, still figures and exports all come from it."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_rgba
from PIL import Image

from .arrange import contrasts, layout_of, side_by_side
from .marks import is_empty
from .panel import ARRANGEMENTS, INSPECT, Panel, Point
from .picture import DPI, Picture
from .scene import Scene
from .theme import theme_named

WIDTH, HEIGHT = 580, 380
MOST_BACKGROUNDS = 4  # Recent ones are kept, for going back and forth.
Layers = Iterable[str] | Mapping[str, Any] | None


class View:
    """Draws the background once, and then only the live artists for each frame.

    ``layers`` lists the layers to turn on besides the usual ones, or maps the names of layers
    and choices to their values.
    """

    def __init__(
        self, scenes: Sequence[Scene], layers: Layers = None, theme: str = "light"
    ) -> None:
        self.scenes, self.theme = scenes, theme
        for scene in scenes:
            scene.refresh()
        self.layout = layout_of(scenes[0]) if len(scenes) == 1 else side_by_side(scenes)
        self.panels = self.layout.panels
        self.layers: dict[str, bool] = {}
        for panel in self.panels:  # A shared layer starts on only if it suits every panel.
            self.layers |= {n: on and self.layers.get(n, True) for n, on in panel.layers.items()}
        self.choices = {name: x for panel in self.panels for name, x in panel.choices.items()}
        self.tools = [INSPECT, *dict.fromkeys(x for panel in self.panels for x in panel.tools)]
        self.options: dict[str, Any] = self.layers | {n: x[0] for n, x in self.choices.items()}
        self.figure = Picture(WIDTH, HEIGHT)
        self._backgrounds: dict[Any, Any] = {}
        self._scenery: Any = None  # What the cached background shows.
        if not isinstance(layers, Mapping):
            layers = dict.fromkeys([layers] if isinstance(layers, str) else layers or (), True)
        self._set_options(layers)
        self._build()

    def configure(self, options: Mapping[str, Any], theme: str | None = None) -> None:
        """Change layers, choices or the theme."""
        self._set_options(options)
        self.theme = theme or self.theme
        for scene in self.scenes:
            scene.refresh()
        self._build()

    def update(self) -> None:
        """Bring every artist to the algorithms' present states."""
        for scene in self.scenes:
            scene.refresh()
        if all(map(operator.is_, self._data, self._present_data())):
            self._draw_states()
        else:
            self._build()

    def render(self, scale: float = 1.0) -> Image.Image:
        """The artists as they stand, ``scale`` times as large as on an ordinary screen."""
        canvas: Any = self.figure.canvas
        artists = [x for panel in self.panels for x in panel.artists if x.get_visible()]
        scenery = scale, tuple(_scenery(panel) for panel in self.panels)
        if self._scenery and self._scenery[0] == scale and scenery in self._backgrounds:
            background = self._backgrounds.pop(scenery)
        else:
            for artist in artists:
                artist.set_visible(False)
            try:
                self._draw_background(*scenery)
            finally:
                for artist in artists:
                    artist.set_visible(True)
            background = canvas.copy_from_bbox(self.figure.bbox)
        recent = list(self._backgrounds.items())[1 - MOST_BACKGROUNDS :]
        self._scenery, self._backgrounds = scenery, dict([*recent, (scenery, background)])
        canvas.restore_region(background)
        renderer = canvas.get_renderer()
        for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
            if not is_empty(artist):
                artist.draw(renderer)
        size = int(renderer.width), int(renderer.height)
        return Image.frombytes("RGB", size, canvas.buffer_rgba(), "raw", "RGBX")

    def click(self, spot: Point, tool: str = INSPECT) -> str | None:
        """Pass on a click at shares of the figure's width and height, from its top left."""
        if panel := self._panel_at(spot):
            return panel.click(self._in_data(panel, spot), tool)
        self.unselect()
        return None

    @property
    def has_selection(self) -> bool:
        return any(x.selected is not None or x.probe is not None for x in self.scenes)

    def unselect(self) -> None:
        for scene in self.scenes:
            scene.selected = scene.probe = None

    def drag(self, start: Point, end: Point, done: bool, tool: str = INSPECT) -> None:
        """Pass on a drag to the panel in which it started."""
        if panel := self._panel_at(start):
            panel.drag(self._in_data(panel, start), self._in_data(panel, end), done, tool)

    def spot_of(self, panel: Panel, point: Point) -> Point:
        """Where a panel's data point lies, as :meth:`click` counts."""
        x, y = (panel.axes.transData - self.figure.transFigure).transform(point)
        return float(x), float(1 - y)

    def _set_options(self, options: Mapping[str, Any]) -> None:
        for name, value in options.items():
            if name not in self.options:
                known = ", ".join(map(repr, self.options)) or "none"
                raise ValueError(f"This view has no layer {name!r}. It has: {known}.")
            if name in self.choices and value not in self.choices[name]:
                raise ValueError(f"{name!r} must be one of {list(self.choices[name])}.")
        self.options.update(options)

    def _draw_background(self, scale: float, sceneries: Sequence[Any]) -> None:
        """Each panel keeps to its box, so only those whose limits or texts changed are redrawn."""
        canvas: Any = self.figure.canvas
        if self._scenery is None or self._scenery[0] != scale:
            self.figure.set_dpi(DPI * scale)
            canvas.draw()
            return
        canvas.restore_region(self._backgrounds[self._scenery])
        pixels = np.asarray(canvas.buffer_rgba())
        paper = np.rint(np.multiply(to_rgba(self.figure.get_facecolor()), 255))
        for panel, box, old, new in zip(
            self.panels, self._boxes, self._scenery[1], sceneries, strict=True
        ):
            if old != new:
                left, top, width, height = np.multiply(box, pixels.shape[1::-1] * 2)
                pixels[round(top) : round(top + height), round(left) : round(left + width)] = paper
                panel.axes.draw(canvas.get_renderer())

    def _in_data(self, panel: Panel, spot: Point) -> Point:
        x, y = (self.figure.transFigure - panel.axes.transData).transform((spot[0], 1 - spot[1]))
        return float(x), float(y)

    def _panel_at(self, spot: Point) -> Panel | None:
        hit = (x for x in self.panels if x.axes.get_position().contains(spot[0], 1 - spot[1]))
        return next(hit, None)

    def _present_data(self) -> list[Any]:
        """Each run's points, which the background shows and an edit may replace."""
        return [getattr(scene.algorithm.memory, "points", None) for scene in self.scenes]

    def _build(self) -> None:
        theme, self._data = theme_named(self.theme), self._present_data()
        self._boxes = boxes = self.layout.boxes or ARRANGEMENTS.get(len(self.panels), [])
        self.figure.clear()
        self.figure.set_facecolor(theme.paper)
        if len(self.scenes) > 1:
            for scene, title in zip(self.scenes, contrasts(self.scenes), strict=True):
                scene.name = title
        with matplotlib.rc_context(theme.rc):
            for panel, (x, y, width, height) in zip(self.panels, boxes, strict=True):
                left, top, right, bottom = panel.margins
                panel.size = width * WIDTH - left - right, height * HEIGHT - top - bottom
                corner = x + left / WIDTH, 1 - y - height + bottom / HEIGHT
                share = panel.size[0] / WIDTH, panel.size[1] / HEIGHT
                panel.axes = self.figure.add_axes((*corner, *share))
                panel.axes.tick_params(colors=theme.soft, labelsize=7.5, grid_color=theme.rule)
                panel.axes.set_title("", loc="left", y=1)
                panel.theme, panel.options, panel.artists = theme, self.options, []
                panel.build()
                panel.axes.set_autoscale_on(False)
        self._scenery, self._backgrounds = None, {}
        self._draw_states()

    def _draw_states(self) -> None:
        titles = contrasts(self.scenes) if len(self.scenes) > 1 else []
        for index, panel in enumerate(self.panels):
            panel.update(panel.scene.state)
            title = titles[index] if index < len(titles) else panel.title
            if title != panel.axes.get_title("left"):
                with matplotlib.rc_context(panel.theme.rc):
                    panel.axes.set_title(title, loc="left", y=1, parse_math=False)


def _scenery(panel: Panel) -> tuple[Any, ...]:
    axes = panel.axes
    texts = axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel()
    return axes.get_xlim(), axes.get_ylim(), texts
