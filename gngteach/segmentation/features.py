"""Pixels as points: their bands and, if it is to count, their position."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..algorithms.nearest import nearest_prototype
from .photo import Photo, strips
from .stage import PREVIEW_SIDE, Pixels


@dataclass(frozen=True, eq=False)
class Features:
    """The point of a pixel is its bands, then ``spatial_factor`` · (row / height, column / width).

    With a factor of 0 the position is left out.
    """

    photo: Photo
    spatial_factor: float = 0.0

    @property
    def names(self) -> tuple[str, ...]:
        return self.photo.names + ("row", "column") * (self.spatial_factor > 0)

    def of_rows(self, rows: slice = slice(None)) -> np.ndarray:
        """(rows, width, features)"""
        height, width = self.photo.shape
        return self._joined(
            self.photo.values(rows), np.arange(height)[rows, None], np.arange(width)
        )

    def sample(self, count: int, seed: int) -> np.ndarray:
        """(points, features) of ``count`` pixels with data, from all over; or of all, if fewer."""
        valid = self.photo.valid
        have = None if valid.all() else np.flatnonzero(valid)
        total = valid.size if have is None else len(have)
        # One pixel from each of ``count`` equal runs, so that no part of the image is missed.
        ends = np.linspace(0, total, min(count, total) + 1).astype(np.int64)
        chosen = np.random.default_rng(seed).integers(ends[:-1], ends[1:])
        where = np.divmod(chosen if have is None else have[chosen], valid.shape[1])
        return self._joined(self.photo.values(where), *where)

    def label(self, prototypes: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
        """The nearest prototype of every pixel, or that one's group; -1 where there is no data."""
        labels = np.empty(self.photo.shape, np.int32)
        for rows in strips(labels.shape):
            points = self.of_rows(rows)
            found = nearest_prototype(points.reshape(-1, points.shape[2]), prototypes)
            labels[rows] = (found if groups is None else groups[found]).reshape(points.shape[:2])
        labels[~self.photo.valid] = -1
        return labels

    def to_color(self, points: np.ndarray) -> np.ndarray:
        return self.photo.to_color(points)

    def pixels(self, groups: Callable[[Any], np.ndarray] | None = None) -> Pixels:
        """What the player needs to paint a reduced copy with a learner's prototypes."""
        small = replace(self, photo=self.photo.reduced(PREVIEW_SIDE))
        photo = small.photo
        return Pixels(
            photo.picture(), small.of_rows(), photo.valid, self.names, small.to_color, groups
        )

    def _joined(self, values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if not self.spatial_factor:
            return values
        points = np.empty((*values.shape[:-1], self.photo.bands + 2), np.float32)
        points[..., :-2] = values
        points[..., -2] = self.spatial_factor * (rows + 0.5) / self.photo.shape[0]
        points[..., -1] = self.spatial_factor * (columns + 0.5) / self.photo.shape[1]
        return points
