"""Pixels as points: their bands and, if it is to count, their position."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..algorithms.labeling import nearest_prototype
from ..algorithms.levels import strips
from .photo import Photo
from .stage import PREVIEW_SIDE, Pixels


@dataclass(frozen=True, eq=False)
class Features:
    """The point of a pixel is its bands, then ``spatial_factor`` · (row / height, column / width).

    With a factor of 0 the position is left out.
    """

    photo: Photo
    spatial_factor: float = 0.0
    axes: np.ndarray | None = None  #: If given, points are projected onto its columns.

    @property
    def names(self) -> tuple[str, ...]:
        if self.axes is not None:
            return tuple(f"axis {i + 1}" for i in range(self.axes.shape[1]))
        return self.photo.names + ("row", "column") * (self.spatial_factor > 0)

    def points(self, values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(..., features) of pixels that have (..., bands) values at these places."""
        points = values
        if self.spatial_factor:
            points = np.empty((*values.shape[:-1], self.photo.bands + 2), np.float32)
            for band in range(self.photo.bands):
                points[..., band] = values[..., band]
            points[..., -2] = self.spatial_factor * (rows + 0.5) / self.photo.shape[0]
            points[..., -1] = self.spatial_factor * (columns + 0.5) / self.photo.shape[1]
        return points if self.axes is None else points @ self.axes

    def of_rows(self, rows: slice = slice(None)) -> np.ndarray:
        """(rows, width, features)"""
        height, width = self.photo.shape
        return self.points(self.photo.values(rows), np.arange(height)[rows, None], np.arange(width))

    def sample(self, count: int, seed: int) -> np.ndarray:
        """(points, features) of ``count`` pixels with data, from all over; or of all, if fewer."""
        where = self.photo.sample(count, seed)
        return self.points(self.photo.values(where), *where)

    def label(self, prototypes: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
        """The nearest prototype of every pixel, or that one's group; -1 where there is no data."""
        labels = np.empty(self.photo.shape, np.int32)
        for rows in strips(self.photo.levels.shape):
            points = self.of_rows(rows)
            found = nearest_prototype(points.reshape(-1, points.shape[2]), prototypes)
            found = found if groups is None else groups.take(found)
            labels[rows] = found.reshape(points.shape[:2])
        labels[~self.photo.valid] = -1
        return labels

    def to_color(self, points: np.ndarray) -> np.ndarray:
        """The colors that show points. A projection is undone by least squares."""
        if self.axes is None:
            return self.photo.to_color(points)
        plain = replace(self, axes=None).sample(1000, 0)
        mean = plain.mean(axis=0)
        back = np.linalg.lstsq((plain - mean) @ self.axes, plain - mean)[0]
        return self.photo.to_color(mean + (points - mean @ self.axes) @ back)

    def pixels(self, groups: Callable[[Any], np.ndarray] | None = None) -> Pixels:
        """What the player needs to paint a reduced copy with a learner's prototypes."""
        photo = self.photo.reduced(PREVIEW_SIDE)
        small = replace(self, photo=photo)
        return Pixels(
            photo.picture(), small.of_rows(), photo.valid, self.names, small.to_color, groups
        )
