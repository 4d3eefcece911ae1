"""What ``segment`` returns."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms.parameters import whole_number
from ..algorithms.state import counted
from ..files import FilePath
from ..images import write_image, write_labels
from ..shown import Shown
from .labels import enlarged, renumbered
from .method import Outcome, method_named
from .painting import color_error, mean_colors, outlined, painted, pseudo_colors
from .photo import Photo
from .stage import Stage

STYLES = ("colors", "pseudo", "boundaries")


class Segmentation(Shown):
    """An image divided into segments, and how that was done."""

    figure_module = "gngteach.views.segmentation"

    labels: np.ndarray  #: (height, width) int32, from 0 without gaps; -1 where there is no data
    n_segments: int
    method: str
    parameters: dict[str, Any]  #: All of the method's, defaults included.
    seed: int
    details: dict[str, Any]  #: What else the method found, such as how many edges it deleted.
    photo: Photo

    def __init__(
        self, photo: Photo, outcome: Outcome, method: str, parameters: Mapping[str, Any], seed: int
    ) -> None:
        self.photo, self.method, self.parameters, self.seed = photo, method, dict(parameters), seed
        self.labels, self.n_segments = renumbered(outcome.labels, photo.valid)
        self.details = dict(outcome.details)
        self._stages: Callable[[], Sequence[Stage]] | None = outcome.stages

    @cached_property
    def colors(self) -> np.ndarray:
        """(segments, bands) from 0 to 1: the prototype of each segment, which is its mean color."""
        return mean_colors(self.photo, self.labels)

    @cached_property
    def mse(self) -> float:
        """The mean squared difference between the image's values, from 0 to 1, and ``colors``."""
        return color_error(self.photo, self.labels, self.colors)

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """The finished runs of the pipeline, for ``Player(result)`` and ``plot(result)``."""
        if self._stages is None:  # Unpickled. The same seed gives the same runs again.
            method = method_named(self.method)
            self._stages = method.run(
                self.photo, method.settings(self.parameters), self.seed
            ).stages
        return tuple(self._stages())

    def picture(self, style: str = "colors", side: int | None = None) -> np.ndarray:
        """(height, width, 3) uint8, white where there is no data; no longer than ``side``.

        ``"colors"`` paints each segment in its prototype color, and ``"pseudo"`` in one that sets
        it apart. ``"boundaries"`` outlines the segments on the image.
        """
        if style not in STYLES:
            raise ValueError(f"style must be one of {', '.join(map(repr, STYLES))}, not {style!r}.")
        photo = self.photo if side is None else self.photo.reduced(whole_number("side", side, 1))
        labels = self.labels if photo is self.photo else enlarged(self.labels, photo.shape)
        if style == "boundaries":
            return outlined(photo.picture(), labels)
        if style == "pseudo":
            return painted(labels, pseudo_colors(self.n_segments))
        return painted(labels, photo.to_color(self.colors))

    def save(self, path: FilePath, style: str = "colors") -> None:
        """Write ``picture(style)`` as PNG, JPEG, WebP, BMP or TIFF, as the name's ending says."""
        write_image(path, self.picture(style))

    def save_labels(self, path: FilePath) -> None:
        """Write ``labels`` exactly, as PNG, TIFF or ``.npy``. ``images.read_labels`` reads them."""
        write_labels(path, self.labels)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k != "stages"} | {"_stages": None}

    def __repr__(self) -> str:
        height, width = self.labels.shape
        segments = counted(self.n_segments, "segment")
        return f"<Segmentation by {self.method} of {width:,} x {height:,} pixels: {segments}>"
