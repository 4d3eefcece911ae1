"""A run's curves, up to the present iteration."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from .marks import dots
from .panel import Panel
from .scene import Scene


class CurvePanel(Panel):
    """One of ``algorithm.curves``, for one run and any ``others`` that it is compared with.

    Long curves are shown as the means of equal stretches.
    """

    most_points = 128

    def __init__(
        self, scene: Scene, name: str, *, log: bool = False, others: Sequence[Scene] = ()
    ) -> None:
        super().__init__(scene)
        self.name, self.log, self.scenes = name, log, [scene, *others]
        self.title = name[0].upper() + name[1:]

    def build(self) -> None:
        axes = self.axes
        axes.set(xlabel="iteration", yscale="log" if self.log else "linear")
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))
        if not self.log:
            axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_minor_locator(NullLocator())
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
        axes.grid(axis="y", linewidth=0.4)
        self.marks = []
        for index, scene in enumerate(self.scenes):
            color, dashes = self.theme.series[index], ["-", "--", ":", "-."][index % 4]
            (line,) = axes.plot([], [], dashes, color=color, linewidth=1.4, label=scene.name[:1])
            self.marks.append((self.live(line), self.live(dots(axes, color, 4, clip_on=False))))
        if len(self.scenes) > 1:
            axes.legend(loc="lower right", bbox_to_anchor=(1, 0.96), ncols=4, borderaxespad=0)

    def update(self, state: Any) -> None:
        shown = []
        for scene, (line, head) in zip(self.scenes, self.marks, strict=True):
            curves = scene.derived("curves", lambda scene=scene: scene.algorithm.curves)  # type: ignore[misc]
            x, y = thinned(curves["iteration"], curves[self.name], self.most_points)
            line.set_data(x, y)
            head.set_data(x[-1:], y[-1:])
            shown.append(y)
        last = max(10, *(scene.state.iteration for scene in self.scenes))
        limits = (0, round_up(last)), self._range(np.concatenate(shown))
        if limits != (self.axes.get_xlim(), self.axes.get_ylim()):
            self.axes.set(xlim=limits[0], ylim=limits[1])

    def _range(self, values: np.ndarray) -> tuple[float, float]:
        values = values[np.isfinite(values) & ((values > 0) | (not self.log))]
        if not len(values):
            return 0.01 if self.log else 0, 1
        low, high = values.min(), values.max()
        if self.log:
            top = math.floor(math.log10(high)) + 1
            return 10.0 ** max(math.floor(math.log10(low)), top - 8), 10.0**top
        return -round_up(-low) if low < 0 else 0, round_up(high * 1.02) if high > 0 else 1


def thinned(x: np.ndarray, y: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """At most ``most`` means. A last, short stretch is averaged with what precedes it."""
    if len(x) <= most:
        return x, y
    width = 2 ** math.ceil(math.log2(len(x) / most))
    whole = len(x) // width * width
    means = y[:whole].reshape(-1, width).mean(axis=1)
    tail = y[-width:]
    last = tail[-1] if (tail == tail.round()).all() else tail.mean()  # A count ends as it stands.
    return np.append(x[width - 1 : whole : width], x[-1]), np.append(means, last)


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20, ... at or above a positive value."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 2, 5, 10, 20) if step * decade >= value)


def short(value: float) -> str:
    """A tick label of few characters: 0.01, 250, 20k, 1.5M, 2.5e-4."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e3 * size:
            return f"{value / size:g}{suffix}"
    if value and not 1e-3 <= abs(value) < 1e3:
        digits, power = f"{value:.2e}".split("e")
        return f"{float(digits):g}e{int(power)}"
    return f"{value:g}"
