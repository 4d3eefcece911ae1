"""An image as the methods see it: the same numbers whatever its file, dtype or range."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..algorithms.compiled import kernel
from ..algorithms.levels import strips
from ..images import ImageSource, has_data, read_image, to_levels
from ..images.display import CLIPPED_PERCENT, NO_DATA_COLOR


@dataclass(frozen=True, eq=False)
class Photo:
    """An image on the common scale of :func:`gngteach.images.to_levels`.

    A pixel without data holds the values of a neighbor that has some, so that blurs and gradients
    meet no false edge.
    """

    levels: np.ndarray  #: (height, width, bands) uint8, or uint16 if the image is finer
    valid: np.ndarray  #: (height, width): False where there is no data
    shown: tuple[int, ...]  #: The bands that are shown as red, green and blue.
    limits: Any = (0.0, 1.0)  #: The values of those that are shown as black, and as white.

    @classmethod
    def of(cls, source: ImageSource) -> "Photo":
        """Read anything that :func:`gngteach.read_image` takes."""
        if isinstance(source, Photo):
            return source
        image = read_image(source)
        levels, valid = to_levels(image), has_data(image)
        if np.may_share_memory(levels, image):  # The caller may go on to change the image.
            levels = levels.copy()
        levels = np.ascontiguousarray(levels)
        if not valid.all():
            _fill_gaps(levels, valid)
        bands = levels.shape[2]
        photo = cls(levels, valid, {1: (0, 0, 0), 2: (0, 1, 1), 3: (0, 1, 2)}.get(bands, (2, 1, 0)))
        if bands in (1, 3):
            return photo
        sample = photo.values(photo.sample(50_000, 0))[:, photo.shown]
        low, high = np.percentile(sample, [CLIPPED_PERCENT, 100 - CLIPPED_PERCENT], axis=0)
        return replace(photo, limits=(np.where(high > low, low, 0), np.where(high > low, high, 1)))

    @property
    def shape(self) -> tuple[int, int]:
        """(height, width)"""
        return self.levels.shape[0], self.levels.shape[1]

    @property
    def bands(self) -> int:
        return self.levels.shape[2]

    @property
    def top(self) -> int:
        """The level of white: 255 or 65,535."""
        return int(np.iinfo(self.levels.dtype).max)

    @property
    def names(self) -> tuple[str, ...]:
        """A name for each band."""
        usual = {1: ("gray",), 3: ("red", "green", "blue")}
        return usual.get(self.bands, tuple(f"band {i + 1}" for i in range(self.bands)))

    def values(self, where: Any = slice(None)) -> np.ndarray:
        """(height, width, bands) float32 from 0 to 1, or only the part ``[where]`` of that."""
        return np.divide(self.levels[where], np.float32(self.top), dtype=np.float32)

    def sample(self, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of ``count`` pixels with data, or of all if there are fewer.

        One is drawn from each of ``count`` equal runs, so that no part of the image is missed.
        """
        have = None if self.valid.all() else np.flatnonzero(self.valid)
        total = self.valid.size if have is None else len(have)
        count = min(count, total)
        ends = np.arange(count + 1) * total // count
        chosen = np.random.default_rng(seed).integers(ends[:-1], ends[1:])
        return np.divmod(chosen if have is None else have[chosen], self.shape[1])

    def reduced(self, side: int) -> "Photo":
        """A copy, averaged down until neither side exceeds ``side``. A small photo is itself."""
        if max(self.shape) <= side:
            return self
        import cv2

        height, width = (max(1, round(length * side / max(self.shape))) for length in self.shape)

        def shrunk(array: np.ndarray) -> np.ndarray:
            small = cv2.resize(array, (width, height), interpolation=cv2.INTER_AREA)
            return small.reshape(height, width, -1)

        levels = np.dstack([shrunk(self.levels[..., i : i + 4]) for i in range(0, self.bands, 4)])
        if self.valid.all():
            return replace(self, levels=levels, valid=np.ones((height, width), bool))
        shares = shrunk(self.valid.astype(np.float32))[..., 0]
        return replace(self, levels=levels, valid=shares > 0)

    def to_color(self, values: np.ndarray) -> np.ndarray:
        """The (..., 3) colors from 0 to 1 that show (..., bands) values. Later ones are ignored."""
        black, white = self.limits
        return np.clip((np.asarray(values)[..., self.shown] - black) / (white - black), 0, 1)

    def picture(self) -> np.ndarray:
        """(height, width, 3) uint8, white where there is no data."""
        picture = np.empty((*self.shape, 3), np.uint8)
        for rows in strips(self.levels.shape):
            picture[rows] = self.to_color(self.values(rows)) * 255 + 0.5
        picture[~self.valid] = NO_DATA_COLOR
        return picture


@kernel
def _fill_gaps(levels: np.ndarray, valid: np.ndarray) -> None:
    """Copy into each pixel without data the nearest of its row; into an empty row, the nearest."""
    height, width, bands = levels.shape
    last_row = -1
    for row in range(height + 1):
        last = -1
        for column in range(width + 1 if row < height else 0):
            if valid[row, column] if column < width else last >= 0:
                for gap in range(last + 1, column):
                    source = _nearer(gap, last, column, width)
                    for band in range(bands):
                        levels[row, gap, band] = levels[row, source, band]
                last = column
        if last >= 0 or row == height:
            for gap in range(last_row + 1, row):
                source = _nearer(gap, last_row, row, height)
                for column in range(width):
                    for band in range(bands):
                        levels[gap, column, band] = levels[source, column, band]
            last_row = row


@kernel
def _nearer(gap: int, before: int, after: int, length: int) -> int:
    return before if after == length or (before >= 0 and gap - before <= after - gap) else after
