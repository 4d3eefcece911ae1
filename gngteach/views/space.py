"""The plane in which a learner's points are drawn."""

from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .marks import dots, place
from .panel import Panel, Point
from .projection import Projection, axis_choices
from .scene import Scene

MOST_POINTS = 2500
WIDEST_TICK = 4  # How many characters of a tick label fit beside the name of the y axis.
REACH = 12  # How many pixels from a mark a click may land.


class SpacePanel(Panel):
    """Axes that fit the data, and the data on them. Subclasses draw the model over it."""

    margins = (48, 24, 10, 52)
    algorithm: Any

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        features = self.algorithm.points.shape[1]
        plain = [f"feature {index}" for index in range(features)]
        self.names = list(scene.pixels.names) if scene.pixels else plain
        self.choices = axis_choices(self.names)
        self.layers = {"Data": True}
        if scene.pixels:
            self.margins = (48, 24, 10, 32)

    def build(self) -> None:
        everything = self.algorithm.inputs["points"]
        shown = [self.options[axis] for axis in axis_choices(self.names)] or self.names
        self.project = Projection(sample(everything), self.names, shown)
        self.center = sample(everything).mean(axis=0)
        self.axes.set(xlabel=shown[0], ylabel=shown[1] if len(shown) > 1 else "share of points")
        for axis in (self.axes.xaxis, self.axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        spots = self.project(everything)
        self.data = dots(self.axes, self.theme.data, 2.6, label="data")
        if len(shown) == 1:
            grown = len(self.algorithm.points) > len(everything)
            self._draw_histogram((self.project(self.algorithm.points) if grown else spots)[:, 0])
        else:
            stray = 0.002 if self.scene.pixels else 0  # A few glints must not set the scale.
            least, low, high, most = np.quantile(spots, [0, stray, 1 - stray, 1], axis=0)
            spare = (high - low) / 4
            self._fit(np.maximum(least, low - spare), np.minimum(most, high + spare))
            self._take_in(self.project(self.algorithm.points[len(everything) :]))
            self.drifting = len(everything) > len(self.algorithm.points)
            if self.options["Data"]:
                self.draw_data()
        self._fit_ticks()

    def draw_data(self) -> None:
        points = sample(self.algorithm.points)
        if self.scene.pixels:
            colors = self.scene.pixels.to_color(points)
            x, y = self.project(points).T
            self.axes.scatter(x, y, s=5, c=colors, linewidths=0, alpha=0.45)
        elif self.drifting:
            self.live(self.data)
        else:
            place(self.data, self.project(points))

    def update(self, state: object) -> None:
        if self.data in self.artists:
            place(self.data, self.project(sample(self.algorithm.points)))

    def nearest(self, spots: np.ndarray, point: Point) -> int | None:
        """Which of some (n, 2) spots a click hit, if any."""
        scale = np.divide(self.size, np.ptp(self.limits, axis=0))
        gaps = np.linalg.norm((spots - point) * scale, axis=1)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= REACH else None

    def _fit(self, low: np.ndarray, high: np.ndarray) -> None:
        """Equal scales, so that nearer looks nearer, unless the data would become a sliver."""
        middle = (low + high) / 2
        per_pixel = (high - low) * 1.1 / self.size
        if per_pixel.max() <= 1e-12 * np.abs(middle).max():
            per_pixel[:] = max(1, np.abs(middle).max()) / self.size[0]
        stretch = 1 if self.scene.pixels else 20  # The panel under a picture is low and wide.
        if not 0 < per_pixel.min() < per_pixel.max() / stretch:
            per_pixel[:] = per_pixel.max()
        half = per_pixel * self.size / 2
        xlim, ylim = np.transpose([middle - half, middle + half])
        self.axes.set(xlim=xlim, ylim=ylim)

    def _take_in(self, added: np.ndarray) -> None:
        """Points that were added in mid-run move the limits only if they lie outside."""
        corners = self.limits
        if ((added < corners[0]) | (added > corners[1])).any():
            both = np.vstack([corners, added])
            self._fit(both.min(axis=0), both.max(axis=0))

    def _fit_ticks(self) -> None:
        """Long numbers get fewer ticks, and run along the y axis to leave room for its name."""
        for axis, length in zip((self.axes.xaxis, self.axes.yaxis), self.size, strict=True):
            axis.set_major_formatter(FuncFormatter(lambda value, _: _plain(value)))
            longest = max(len(_plain(tick)) for tick in axis.get_majorticklocs())
            if longest > WIDEST_TICK:
                gaps = int(np.clip(length / (7 * longest + 10), 2, 5))
                axis.set_major_locator(MaxNLocator(gaps, steps=[1, 2, 3, 4, 5, 10]))
                if axis is self.axes.yaxis:
                    for label in axis.get_ticklabels():
                        label.set(rotation=90, verticalalignment="center")

    def _draw_histogram(self, values: np.ndarray) -> None:
        counts, edges = np.histogram(values, 48)
        shares, spare = counts / len(values), (edges[-1] - edges[0]) * 0.04
        if self.options["Data"]:
            self.axes.stairs(shares, edges, fill=True, color=self.theme.data)
        top = shares.max() * 1.05
        self.axes.set(xlim=(edges[0] - spare, edges[-1] + spare), ylim=(-0.08 * top, top))


def _plain(value: float) -> str:
    """A tick label with all its digits, so that no offset has to stand over the title."""
    return (
        f"{value:.12g}"
        if abs(value) < 1e6
        else np.format_float_scientific(value, 11, trim="-", exp_digits=1)
    )


def sample(rows: np.ndarray) -> np.ndarray:
    """At most ``MOST_POINTS`` rows: the same ones for every array of this length."""
    if len(rows) <= MOST_POINTS:
        return rows
    return rows[(np.arange(MOST_POINTS) * 0.6180339887498949 % 1 * len(rows)).astype(int)]
