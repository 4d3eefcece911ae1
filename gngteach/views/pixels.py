"""A learner at work on an image: the picture, and the segmentation as it forms."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..algorithms.labeling import nearest_prototype
from ..segmentation.labels import borders
from ..segmentation.painting import OUTLINE
from .curves import CurvePanel
from .inspection import select_winner
from .marks import Raster, pixel_at, place, selection
from .panel import Layout, Panel, Point
from .scene import Scene

UNITS, SEGMENTS, FALSE_COLORS = "units", "segments", "segments, false color"
BOXES = [(0.5, 0, 0.5, 0.52), (0, 0, 0.5, 0.52), (0, 0.52, 0.6, 0.48), (0.6, 0.52, 0.4, 0.48)]


def with_image(scene: Scene, plain: Layout) -> Layout:
    """The main panel and the first curve of a learner's own view, under the two pictures."""
    first, *rest = plain.panels
    curves = [panel for panel in rest if isinstance(panel, CurvePanel)]
    noun = getattr(first, "noun", "unit")
    panels = [PaintedPanel(scene, noun), PhotoPanel(scene), first, *(curves or rest)[:1]]
    return replace(plain, panels=panels, boxes=BOXES[: len(panels)])


class PixelPanel(Panel):
    """Clicking a pixel selects its unit, and a selected unit lights up its pixels."""

    margins = (10, 22, 6, 2)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        assert scene.pixels is not None
        self.pixels = scene.pixels

    def build(self) -> None:
        self.raster = self.live(Raster(self.axes, self.pixels.picture))
        self.probe = self.live(selection(self.axes, self.theme, 9))

    def winners(self, state: Any) -> np.ndarray:
        """The row of each pixel's unit, or -1 where there is no data."""

        def label() -> np.ndarray:
            features, valid = self.pixels.features, self.pixels.valid
            rows = nearest_prototype(features.reshape(valid.size, -1), state.prototypes)
            return np.where(valid, rows.reshape(valid.shape), -1)

        return self.scene.derived("winners", label)

    def groups(self, state: Any) -> np.ndarray:
        """The segment of each unit."""
        group = self.pixels.groups or (lambda state: np.arange(len(state.prototypes)))
        return self.scene.derived("groups", lambda: group(state))

    def show(self, image: np.ndarray, state: Any) -> None:
        if (row := self.scene.selected_row) is not None:
            image = np.where((self.winners(state) == row)[..., None], image, image // 4 + 20)
        self.raster.pixels = image
        place(self.probe, self.scene.probe[::-1] if self.scene.probe else [])

    def click(self, point: Point, tool: str) -> str | None:
        pixel = pixel_at(point, self.pixels.valid.shape)
        if not self.pixels.valid[pixel]:
            return "This pixel has no data."
        if tool == "Present a signal":
            self.algorithm.present(self.pixels.features[pixel]).step()  # type: ignore[attr-defined]
            return None
        self.scene.probe = pixel
        return select_winner(self.scene, self.pixels.features[pixel], "This pixel")


class PhotoPanel(PixelPanel):
    title = "The picture"
    layers = {"Borders": False}

    def update(self, state: Any) -> None:
        image = self.pixels.picture
        if self.options["Borders"]:
            image = image.copy()
            image[borders(np.append(self.groups(state), -1)[self.winners(state)])] = OUTLINE
        self.show(image, state)


class PaintedPanel(PixelPanel):
    def __init__(self, scene: Scene, noun: str = "unit") -> None:
        super().__init__(scene)
        self.noun = noun
        self.choices = {"Paint": [UNITS, *[SEGMENTS] * bool(self.pixels.groups), FALSE_COLORS]}

    def build(self) -> None:
        super().build()
        by_unit = self.options["Paint"] == UNITS
        self.title = "Each pixel as its " + (f"nearest {self.noun}" if by_unit else "segment")

    def update(self, state: Any) -> None:
        winners, colors = self.winners(state), self.pixels.to_color(state.prototypes)
        if self.options["Paint"] == SEGMENTS:
            groups = self.groups(state)
            together = groups[:, None] == groups
            colors = together @ colors / together.sum(axis=1, keepdims=True)
        elif self.options["Paint"] == FALSE_COLORS:
            groups = self.groups(state)
            darkening = 1 - 0.18 * (groups // len(self.theme.series) % 4)
            colors = self.theme.colors(groups)[:, :3] * darkening[:, None]
        table = np.vstack([np.clip(colors, 0, 1) * 255, (255, 255, 255)]).round().astype(np.uint8)
        self.show(table.take(winners, axis=0), state)
