"""The image of a perceptron or of region growing, at the size of a panel."""

import numpy as np

from ..algorithms.base import Algorithm
from .marks import pixel_at
from .panel import Point


class ImageMap:
    """Which pixel of the image each dot of a picture shows. The picture is about ``side`` long.

    Small images are enlarged, so that contours can run between their pixels.
    """

    def __init__(self, algorithm: Algorithm, side: int) -> None:
        levels, self.valid = algorithm.inputs["levels"], algorithm.inputs["valid"]
        longer = max(self.valid.shape)
        zoom = side // longer or side / longer
        sizes = [max(1, round(length * zoom)) for length in self.valid.shape]
        self.zoom = np.divide(sizes, self.valid.shape)
        self.rows, self.columns = (
            ((np.arange(size) + 0.5) / scale).astype(int)
            for size, scale in zip(sizes, self.zoom, strict=True)
        )
        self.picture = colors_of(self.sample(levels))
        self.picture[~self.sample(self.valid)] = 255

    def sample(self, array: np.ndarray) -> np.ndarray:
        """An array of the image's shape, at the picture's."""
        return array.take(self.rows, axis=0).take(self.columns, axis=1)

    def spots(self, pixels: object) -> np.ndarray:
        """The (x, y) in the picture of one (row, column), of many, or of None."""
        rows = np.reshape([] if pixels is None else np.asarray(pixels), (-1, 2))
        return ((rows + 0.5) * self.zoom - 0.5)[:, ::-1]

    def pixel(self, point: Point) -> tuple[int, int]:
        """The (row, column) of the image under a point of the picture."""
        row, column = pixel_at(point, self.picture.shape)
        return int(self.rows[row]), int(self.columns[column])


def colors_of(levels: np.ndarray) -> np.ndarray:
    """8-bit RGB for (..., bands) 16-bit levels: gray, or the first three bands."""
    return (levels[..., np.minimum(range(3), levels.shape[-1] - 1)] >> 8).astype(np.uint8)
