"""Marks that are quick to redraw, for use in any panel."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform
from PIL import Image


def dots(axes: Axes, color: Any, size: float, marker: str = "o", **style: Any) -> Line2D:
    """Markers of one color, to be placed with :func:`place`."""
    style = {"markeredgewidth": 0, **style}
    return axes.plot([], [], marker, color=color, markersize=size, **style)[0]


def ring(axes: Axes, color: Any, size: float, marker: str = "o", **style: Any) -> Line2D:
    """Hollow markers, to single out a point."""
    return dots(axes, color, size, marker, markerfacecolor="none", markeredgewidth=1.6, **style)


def place(line: Line2D, points: Any) -> None:
    """Put markers, or the corners of a line, at one point, (n, 2) points or none."""
    line.set_data(*np.reshape(points, (-1, 2)).T)


def strokes(paths: Any) -> np.ndarray:
    """(paths, corners, 2) as one line with gaps, which draws much faster than a collection."""
    paths = np.asarray(paths, float)
    if not paths.size:
        return np.empty((0, 2))
    return np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1).reshape(-1, 2)


class Labels(PathCollection):
    """Short texts beside points. Unlike ``Text``, dozens cost well under a millisecond."""

    def __init__(self, axes: Axes, color: Any, size: float = 8) -> None:
        super().__init__([], [1], facecolors=color, linewidths=0, zorder=9)
        self.set_offset_transform(axes.transData)
        self.set_transform(IdentityTransform())
        self.size = size
        axes.add_collection(self, autolim=False)

    def show(self, texts: Iterable[Any], points: Any) -> None:
        self.set_paths([_outline(str(text), self.size) for text in texts])
        self.set_offsets(np.reshape(points, (-1, 2)))


@lru_cache(2048)
def _outline(text: str, size: float) -> Path:
    return TextPath((5, 4), text, size=size)


class Raster(Artist):
    """An 8-bit RGB or RGBA image with its pixel centers on whole data coordinates.

    It takes a fifth of the time of ``imshow``, because Pillow does the scaling.
    """

    def __init__(self, axes: Axes, pixels: np.ndarray, *, smooth: bool = False) -> None:
        super().__init__()
        self.pixels, self.smooth = pixels, smooth
        height, width = pixels.shape[:2]
        axes.add_artist(self)
        axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal", anchor="NW")
        axes.set_axis_off()

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        height, width = self.pixels.shape[:2]
        corners = [(-0.5, height - 0.5), (width - 0.5, -0.5)]
        lower, upper = np.rint(self.get_transform().transform(corners))
        size = np.maximum((upper - lower) * renderer.get_image_magnification(), 1).astype(int)
        smooth = self.smooth or size[0] < width
        how = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        image = Image.fromarray(self.pixels[::-1]).resize(tuple(size), how).convert("RGBA")
        context = renderer.new_gc()
        renderer.draw_image(context, *lower, np.array(image))
        context.restore()


def pixel_at(point: tuple[float, float], shape: tuple[int, ...]) -> tuple[int, int]:
    """The row and column of a :class:`Raster` under a point."""
    x, y = point
    return min(max(round(y), 0), shape[0] - 1), min(max(round(x), 0), shape[1] - 1)


def voronoi_walls(sites: np.ndarray, center: np.ndarray, reach: float) -> np.ndarray:
    """The (walls, 2, 2) between the cells of sites in the plane, within ``reach`` of a center."""
    from scipy.spatial import Voronoi

    scaled = (sites - center) / reach
    far = 20 * max(1, np.abs(scaled).max()) * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    diagram = Voronoi(np.vstack([scaled, far]))
    inner = (diagram.ridge_points < len(sites)).all(axis=1)
    return diagram.vertices[np.array(diagram.ridge_vertices)[inner]] * reach + center
