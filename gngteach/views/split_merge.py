"""The view of split and merge: the clusters, and both of its tests against their threshold."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .curves import CurvePanel, round_up, short
from .kmeans import CenterPanel
from .marks import Labels, dots, place, ring
from .panel import Layout, Panel
from .scene import Scene

BOXES = [(0, 0, 0.6, 1), (0.6, 0, 0.4, 0.31), (0.6, 0.31, 0.4, 0.31), (0.6, 0.62, 0.4, 0.38)]
MOST_NAMES = 14


def too_wide(state: Any) -> np.ndarray:
    """The measured row of the widest cluster, if it is past the threshold."""
    worst = state.extents == state.extents.max(initial=0)
    return np.flatnonzero(worst & (state.extents > state.threshold))[:1]


def too_near(state: Any) -> np.ndarray:
    """The measured rows of the nearest pair, if it is within the threshold and may merge."""
    worst = state.gaps == state.gaps.min(initial=np.inf)
    return np.flatnonzero(worst & (state.gaps < state.threshold) & (len(worst) > 2))[:2]


class ClusterPanel(CenterPanel):
    """Singles out the cluster that is too wide, and the pair that is too near."""

    def build(self) -> None:
        super().build()
        axes, theme = self.axes, self.theme
        self.wide = self.live(ring(axes, theme.ink, 13, "s", zorder=4))
        (link,) = axes.plot([], [], color=theme.ink, linewidth=2.5, label="too near")
        self.near = self.live(link)
        if not self.scene.pixels:
            center = dots(axes, theme.unit, 8, label="center")
            self.legend(center, ring(axes, theme.ink, 8, "s", label="too wide"), self.near)

    def update(self, state: Any) -> None:
        super().update(state)
        current = np.array_equal(state.measured, state.ids)
        place(self.wide, self.spots[too_wide(state)] if current else [])
        place(self.near, self.spots[too_near(state)] if current else [])


class RulePanel(Panel):
    """A bar for each cluster's extent or gap. Those that the rule would pick are marked."""

    margins = (42, 24, 12, 18)

    def __init__(self, scene: Scene, title: str, field: str, culprits: Any) -> None:
        super().__init__(scene)
        self.title, self.field, self.culprits = title, field, culprits

    def build(self) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(0, 1), xticks=[])
        axes.yaxis.set_major_locator(MaxNLocator(2, steps=[1, 2.5, 5, 10]))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
        axes.text(
            -0.02,
            -0.1,
            "cluster",
            color=theme.soft,
            size=7.5,
            ha="right",
            va="top",
            transform=axes.transAxes,
        )
        self.bars = self.live(PolyCollection([], linewidths=0))
        axes.add_collection(self.bars, autolim=False)
        (line,) = axes.plot([], [], "--", color=theme.ink, linewidth=1, label="f·d")
        self.line, self.marks = (
            self.live(line),
            self.live(dots(axes, theme.ink, 5, "v", clip_on=False)),
        )
        self.names = self.live(Labels(axes, theme.soft, 7))
        self.names.set_clip_on(False)
        self.legend(line)

    def update(self, state: Any) -> None:
        values = np.nan_to_num(getattr(state, self.field), posinf=0)
        top = round_up(max(values.max(initial=0), state.threshold) * 1.05 or 1)
        if top != self.axes.get_ylim()[1]:
            self.axes.set_ylim(0, top)
        step = 1 / max(len(values), 6)
        middles = (np.arange(len(values)) + 0.5) * step
        across = middles[:, None] + np.array([-0.4, -0.4, 0.4, 0.4]) * step
        self.bars.set_verts(list(np.dstack([across, values[:, None] * [0, 1, 1, 0]])))
        self.bars.set_facecolor(self.theme.colors(np.arange(len(values))))  # type: ignore[arg-type]
        place(self.line, [(0, state.threshold), (1, state.threshold)] if len(values) else [])
        rows, pixel = self.culprits(state), np.array([1, top]) / self.size
        place(self.marks, np.column_stack([middles[rows], values[rows] + 5 * pixel[1]]))
        names = state.measured[:: -(-len(values) // MOST_NAMES) or 1]
        rows = np.isin(state.measured, names)
        shifts = [(-7 - 3 * len(str(name)), -18) for name in names]
        spots = np.column_stack([middles[rows], np.zeros(len(names))])
        self.names.show(names, spots + np.reshape(shifts, (-1, 2)) * pixel)


def layout(scene: Scene) -> Layout:
    panels = [
        ClusterPanel(scene),
        RulePanel(scene, "Extent: split if above", "extents", too_wide),
        RulePanel(scene, "Gap: merge if below", "gaps", too_near),
        CurvePanel(scene, "Davies-Bouldin index"),
    ]
    return Layout(panels, BOXES, length=20)
