"""An image as the methods see it: the same numbers whatever its file, dtype or range."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

# Levels are rounded to this many steps, 16 for each of 8 bits. That is coarse enough to swallow
# the rounding errors of a float32 copy, so that it gives exactly the same regions.
TOP = 4080
STRIP = 65_536  # Large images are worked on this many pixels at a time.


@dataclass(frozen=True, eq=False)
class Photo:
    """An image stretched so that its lowest value is 0 and its highest 1.

    Gray stored as three equal bands has one band. A pixel without data holds the values of a
    neighbor that has some, so that blurs and gradients meet no false edge.
    """

    levels: np.ndarray  #: (height, width, bands) uint16, from 0 to ``TOP``
    valid: np.ndarray  #: (height, width): False where there is no data
    black: float = 0.0  #: The brightness, from 0 to 1, that level 0 had before the stretch.
    white: float = 1.0  #: The same for level ``TOP``.

    @classmethod
    def of(cls, source: Any) -> "Photo":
        """Read anything that :func:`gngteach.read_image` takes."""
        if isinstance(source, Photo):
            return source
        if isinstance(source, np.ndarray):
            image = source if source.ndim == 3 else source[..., None]
        else:
            from ..images import read_image

            image = read_image(source)
        valid = ~np.ma.getmaskarray(image).any(axis=2)
        data = np.ma.getdata(image)
        low, high = float(data[valid].min()), float(data[valid].max())
        levels = np.empty(data.shape, np.uint16)
        for rows in strips(valid.shape):
            part = np.where(valid[rows, :, None], data[rows], low).astype(float)
            levels[rows] = (part - low) * (TOP / (high - low or 1)) + 0.501
        return cls(levels, valid)

    @property
    def shape(self) -> tuple[int, int]:
        """(height, width)"""
        return self.levels.shape[0], self.levels.shape[1]

    @property
    def bands(self) -> int:
        return self.levels.shape[2]

    @property
    def names(self) -> tuple[str, ...]:
        """A name for each band."""
        usual = {1: ("gray",), 3: ("red", "green", "blue")}
        return usual.get(self.bands, tuple(f"band {i + 1}" for i in range(self.bands)))

    def values(self, where: Any = slice(None)) -> np.ndarray:
        """(height, width, bands) float32 from 0 to 1, or only the part ``[where]`` of that."""
        return np.divide(self.levels[where], np.float32(TOP), dtype=np.float32)

    def reduced(self, side: int) -> "Photo":
        """A copy, averaged down until neither side exceeds ``side``. A small photo is itself."""
        import cv2

        if max(self.shape) <= side:
            return self
        size = [max(1, round(length * side / max(self.shape))) for length in self.shape[::-1]]

        def shrunk(array: np.ndarray) -> np.ndarray:
            return cv2.resize(array, size, interpolation=cv2.INTER_AREA).reshape(*size[::-1], -1)

        levels = np.dstack([shrunk(self.levels[..., i : i + 4]) for i in range(0, self.bands, 4)])
        if self.valid.all():
            return replace(self, levels=levels, valid=np.ones(size[::-1], bool))
        return replace(
            self, levels=levels, valid=shrunk(self.valid * np.uint16(65_535))[..., 0] > 0
        )

    def to_color(self, values: np.ndarray) -> np.ndarray:
        """The (..., 3) colors from 0 to 1 that show (..., bands) values. Later ones are ignored."""
        shown = np.asarray(values)[..., np.minimum(range(3), self.bands - 1)]
        return np.clip(self.black + (self.white - self.black) * shown, 0, 1)

    def picture(self) -> np.ndarray:
        """(height, width, 3) uint8, white where there is no data."""
        picture = np.empty((*self.shape, 3), np.uint8)
        for rows in strips(self.shape):
            picture[rows] = self.to_color(self.values(rows)) * 255 + 0.5
        picture[~self.valid] = 255
        return picture


def strips(shape: tuple[int, ...]) -> Iterator[slice]:
    """Slices of rows that together cover an image, each small enough for the processor's cache."""
    step = max(1, STRIP // shape[1])
    return (slice(top, top + step) for top in range(0, shape[0], step))
