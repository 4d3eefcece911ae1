"""The region graph over the photo, and why the pair just picked was the cheapest."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from ..algorithms.merge_rule import FAMILIES
from ..algorithms.state import number
from ..segmentation.labels import borders, region_sums
from .curves import CurvePanel
from .marks import Labels, Names, Raster, dots, pixel_at, place, strokes
from .panel import Layout, Panel, Point
from .scene import Scene

PHOTO, MEANS = "photo", "mean colors"
MOST_NAMED = 25
LEAST_NAMED_AREA = 0.005
HALO: dict[str, Any] = {"markeredgecolor": "white", "markeredgewidth": 1.2}
REACH = 4  # Evidence is drawn up to this many log-odds.


def layout(scene: Scene) -> Layout:
    panels = [GraphPanel(scene), EvidencePanel(scene), CostPanel(scene, "cost")]
    return Layout(panels, length=max(1, len(scene.state.owners) - 1))


class GraphPanel(Panel):
    """Clicking a region lights it up, and tells what merging it would cost."""

    margins = (10, 24, 8, 28)
    layers = {"Borders": True, "Graph": True, "Region ids": True}
    choices = {"Paint": [PHOTO, MEANS]}

    def build(self) -> None:
        axes, theme, given = self.axes, self.theme, self.algorithm.inputs
        # Small pictures are enlarged, so that their borders are drawn thin.
        zoom = max(1, 360 // max(given["cells"].shape))
        self.cells, self.picture = (
            given[name].repeat(zoom, 0).repeat(zoom, 1) for name in ("cells", "picture")
        )
        deepest = _deepest(self.cells.ravel(), _depths(borders(self.cells)).ravel())
        self.hearts = np.column_stack(np.divmod(deepest, self.cells.shape[1])[::-1])
        count = len(given["regions"])
        self.sums = region_sums(given["cells"], given["picture"], count)
        self.raster = self.live(Raster(axes, self.picture, smooth=True))
        axes.set_anchor("C")
        self.cheap, self.costly = (
            self.live(axes.plot([], [], color=color, linewidth=0.7, label=label)[0])
            for color, label in [(theme.signal, "cheap: up to τ"), (theme.selected, "costly")]
        )
        self.nodes = self.live(dots(axes, "white", 3, markeredgewidth=0.5, markeredgecolor="k"))
        self.a = self.live(dots(axes, theme.winner, 8, label="a", **HALO))
        self.b = self.live(dots(axes, theme.runner_up, 7, "s", label="b", **HALO))
        self.names = self.live(Names(axes, "white", 7.5, halo="black"))
        self.count = self.live(axes.text(1, 1.015, "", ha="right", va="bottom"))
        self.count.set_transform(axes.transAxes)
        self.title = "Regions"
        axes.legend(
            handles=[self.a, self.b, self.cheap, self.costly],
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=4,
            markerscale=0.75,
            handlelength=1.2,
            handletextpad=0.4,
            columnspacing=1,
        )

    def update(self, state: Any) -> None:
        labels = np.append(state.owners, -1).astype(np.int32).take(self.cells)
        outlines = borders(labels)
        self.raster.pixels = self._painted(state, labels, outlines)
        spots = self._spots(state, outlines)
        graph, cheap = self.options["Graph"], state.costs <= self.algorithm.settings.threshold
        for line, chosen in ((self.cheap, cheap), (self.costly, ~cheap)):
            place(line, strokes(spots[state.edges[chosen & graph]]))
        for artist in (self.cheap, self.costly):
            artist.set_linewidth(0.6 if len(spots) > 60 else 1.2)
        place(self.nodes, spots if graph else [])
        picked = [state.ids == name for name in self._pair(state)]
        place(self.a, spots[picked[0]])
        place(self.b, spots[picked[1]])
        named = (
            picked[0] | picked[1] | (len(spots) <= MOST_NAMED) & (state.areas > LEAST_NAMED_AREA)
        )
        named &= self.options["Region ids"]
        self.names.show(state.ids[named], spots[named])
        self.count.set_text(f"{len(spots):,} left")

    def _pair(self, state: Any) -> tuple[int, int]:
        """The pair to mark. A run that has stopped shows its result plainly."""
        return state.pair if state.pair and not self.algorithm.converged else (-2, -2)

    def _spots(self, state: Any, outlines: np.ndarray) -> np.ndarray:
        """Each region's cell that lies deepest inside it. The mean of a ring would lie outside."""
        depths = _depths(outlines)[self.hearts[:, 1], self.hearts[:, 0]]
        return self.hearts[_deepest(state.owners, depths)]

    def _painted(self, state: Any, labels: np.ndarray, outlines: np.ndarray) -> np.ndarray:
        if self.options["Paint"] == MEANS:
            totals = np.zeros_like(self.sums)
            np.add.at(totals, state.owners, self.sums)
            means = totals[state.owners, :3] / totals[state.owners, 3:]
            image = np.vstack([means, [255] * 3]).astype(np.uint8).take(self.cells, axis=0)
        else:
            image = self.picture.copy()
        tints = zip(self._pair(state), (self.theme.winner, self.theme.runner_up), strict=True)
        for name, color in tints:
            inside = labels == name
            image[inside] = image[inside] // 2 + (127 * np.array(to_rgb(color))).astype(np.uint8)
        if self.scene.probe:
            outside = labels != labels[self.scene.probe]
            image = np.where(outside[..., None], image // 4 + 20, image)
        if self.options["Borders"]:
            image[outlines] = (255, 255, 255)
        return image

    def click(self, point: Point, tool: str) -> str | None:
        pixel, state = pixel_at(point, self.cells.shape), self.scene.state
        if self.cells[pixel] < 0:
            return "This pixel has no data."
        self.scene.probe, name = pixel, state.owners[self.cells[pixel]]
        row = np.searchsorted(state.ids, name)
        text = f"Region {name} covers {number(100 * state.areas[row])}% of the image."
        own = np.flatnonzero((state.edges == row).any(axis=1))
        if not len(own):
            return text
        best = own[state.costs[own].argmin()]
        return (
            f"{text} Its cheapest merge is with region "
            f"{state.ids[state.edges[best].sum() - row]}, at {number(state.costs[best])}."
        )


class EvidencePanel(Panel):
    title = "Why a and b"
    margins = (52, 24, 12, 34)

    def build(self) -> None:
        axes, rows = self.axes, range(len(FAMILIES))
        axes.set(xlim=(-REACH, REACH), ylim=(len(rows) - 0.4, -0.6), xlabel="push on the cost")
        axes.set_yticks(rows, FAMILIES)
        axes.set_xticks([-REACH * 0.6, 0, REACH * 0.6], ["← merge", "0", "keep apart →"])
        axes.axvline(0, color=self.theme.rule, linewidth=0.8)
        self.bars = [
            self.live(axes.plot([], [], color=color, linewidth=9, solid_capstyle="butt")[0])
            for color in (self.theme.signal, self.theme.selected)
        ]
        self.values = self.live(Labels(axes, self.theme.ink, 7.5))

    def update(self, state: Any) -> None:
        values = np.empty(0) if state.evidence is None else state.evidence
        ends = np.column_stack([values.clip(-REACH, REACH), np.arange(len(values))])
        bars = np.stack([ends * (0, 1), ends], axis=1)
        place(self.bars[0], strokes(bars[values < 0]))
        place(self.bars[1], strokes(bars[values > 0]))
        spots = ends * (0, 1) + np.column_stack([-2.1 * (values > 0), np.full(len(values), 0.4)])
        self.values.show([f"{x:+z.1f}".replace("-", "−") for x in values], spots)


class CostPanel(CurvePanel):
    most_points = 2048  # The last costs rise steeply, and a mean would hide where τ is crossed.

    def build(self) -> None:
        super().build()
        self.title = "Cost of each merge"
        style: dict[str, Any] = {"color": self.theme.soft, "linestyle": "--", "linewidth": 0.9}
        self.limit = self.live(self.axes.axhline(0, label="τ", **style))
        self.legend(self.limit)

    def update(self, state: Any) -> None:
        super().update(state)
        self.limit.set_ydata([self.algorithm.settings.threshold] * 2)
        self.limit.set_visible(not self.algorithm.settings.n_regions)

    def _range(self, values: np.ndarray) -> tuple[float, float]:
        return 0, 1


def _depths(outlines: np.ndarray) -> np.ndarray:
    """How far each pixel is from the nearest outline, or from the frame."""
    import cv2

    inside = np.pad(~outlines, 1).astype(np.uint8)
    return cv2.distanceTransform(inside, cv2.DIST_L2, 3)[1:-1, 1:-1]


def _deepest(labels: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """The index of the deepest item of each label from 0 up, in the order of the labels."""
    order = np.lexsort((-depths, labels))
    names, firsts = np.unique(labels[order], return_index=True)
    return order[firsts[names >= 0]]
